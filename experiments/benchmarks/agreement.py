#!/usr/bin/env python3
"""Checks that mercer and its peers give the same answers to the same inputs.

Usage: agreement.py DATA
"""

import re
import subprocess
import sys

from workbench import Array, Workbench  # isort: split

import numpy as np
import vlfeat
from sklearn.decomposition import KernelPCA
from sklearn.mixture import GaussianMixture


def report(what: str, difference: float, limit: float) -> bool:
    print(f"| {what} | {difference:.2g} | {limit:g} |", flush=True)
    return difference <= limit


def relative(ours: Array, theirs: Array) -> float:
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


def libsvm(bench: Workbench) -> list[bool]:
    """LIBSVM's own programs read the features that mercer writes."""
    test, hog = str(bench.csv.with_name("Xte.csv")), ["--recipe", "hog"]
    bench.command("features", "--data", str(bench.csv.parent), *hog, "--out", "train.libsvm")
    bench.command("features", "--input", test, *hog, "--out", "test.libsvm")
    theirs = "svm-train -g 0.125 -c 10 train.libsvm m && svm-predict test.libsvm m theirs.txt"
    log = subprocess.check_output(theirs, shell=True, cwd=bench.folder, text=True)
    objective = -sum(map(float, re.findall(r"obj = (\S+),", log)))
    recipe = ["--recipe", "gaussian(sigma=2) | svm(c=10)"]
    bench.command("train", "--input", "train.libsvm", *recipe, "--model", "model")
    bench.command("predict", "--input", "test.libsvm", "--model", "model", "--out", "ours.csv")
    ours = np.loadtxt(bench.folder / "ours.csv", delimiter=",", skiprows=1)[:, 1]
    differing = (ours != np.loadtxt(bench.folder / "theirs.txt")).mean()
    ratio = bench.library("gaussian", "hog.npy", str(bench.labels))[1] / objective
    return [
        report("SVM dual objective, against LIBSVM", abs(ratio - 1), 1e-3),
        report("share of predictions that differ from LIBSVM's", differing, 0.02),
    ]


def kernel_pca(bench: Workbench) -> list[bool]:
    seen, unseen = bench.saved("a.npy", bench.hog[:2000]), bench.saved("b.npy", bench.hog[2000:])
    recipe = ["--recipe", "gaussian(sigma=2) | kpca(components=20)"]
    bench.command("features", "--fit-on", "a.npy", "--input", "b.npy", *recipe, "--out", "c.npy")
    theirs = KernelPCA(20, kernel="rbf", gamma=1 / 8).fit(seen.astype(float)).transform(unseen)
    difference = relative(np.load(bench.folder / "c.npy"), theirs)
    return [report("kernel PCA of unseen rows, against scikit-learn", difference, 1e-3)]


def fisher(bench: Workbench) -> list[bool]:
    likelihood = bench.library("fisher", "sets.npy", ".")[1]
    names = "weights", "means", "variances", "fisher"
    weights, means, variances, ours = (np.load(bench.folder / f"{name}.npy") for name in names)
    mixture = GaussianMixture(len(means), covariance_type="diag")
    mixture.weights_, mixture.means_ = weights[0], means
    mixture.precisions_cholesky_ = variances**-0.5
    score = mixture.score(bench.sets.reshape(-1, 64).astype(float))
    theirs = np.array([vlfeat.fisher(x, weights, means, variances) for x in bench.sets[:50]])
    difference = relative(ours, theirs.transpose(0, 2, 1, 3).reshape(ours.shape))
    return [
        report("mixture's log-likelihood, against scikit-learn", abs(likelihood / score - 1), 1e-4),
        report("Fisher vectors, against VLFeat", difference, 1e-3),
    ]


def main(data: str) -> int:
    bench = Workbench(data)
    print("| Quantity | Relative difference | Limit |\n| --- | --- | --- |")
    return 0 if all(libsvm(bench) + kernel_pca(bench) + fisher(bench)) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
