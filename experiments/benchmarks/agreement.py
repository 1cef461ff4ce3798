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
    """LIBSVM's own programs read the files that mercer writes."""
    data, test = str(bench.csv.parent), str(bench.csv.with_name("Xte.csv"))
    passed = []
    for kernel, written, flags in [
        ("gaussian(sigma=2)", "hog", "-g 0.125"),
        ("laplacian(sigma=6)", "hog | laplacian(sigma=6)", "-t 4"),
    ]:
        recipe = ["--recipe", written]
        bench.command("features", "--data", data, *recipe, "--out", "a.libsvm")
        bench.command(
            "features", "--fit-on", str(bench.csv), "--input", test, *recipe, "--out", "b.libsvm"
        )
        line = f"svm-train {flags} -c 10 a.libsvm m && svm-predict b.libsvm m theirs.txt"
        log = subprocess.check_output(line, shell=True, cwd=bench.folder, text=True)
        objective = -sum(map(float, re.findall(r"obj = (\S+),", log)))
        bench.command(
            "submit", "--data", data, "--recipe", f"hog | {kernel} | svm(c=10)", "--scores", "s.csv"
        )
        ours = np.loadtxt(bench.folder / "s.csv", delimiter=",", skiprows=1)
        differs = ours[:, 1] != np.loadtxt(bench.folder / "theirs.txt")
        # LIBSVM gives tied votes to the earlier class, mercer to the larger margin.
        outright = ours[:, 2:].max(axis=1) > 0
        name = kernel.split("(")[0]
        ratio = bench.library(name, "hog.npy", str(bench.labels))[1] / objective
        passed.append(report(f"{name} SVM: dual objective, against LIBSVM", abs(ratio - 1), 1e-3))
        passed.append(
            report("predictions, where a class wins all its pairs", differs[outright].mean(), 0.02)
        )
        print(f"| predictions, tied votes included | {differs.mean():.2g} | |")
    return passed


def kernel_pca(bench: Workbench) -> list[bool]:
    seen, unseen = bench.saved("a.npy", bench.hog[:2000]), bench.saved("b.npy", bench.hog[2000:])
    recipe = ["--recipe", "gaussian(sigma=2) | kpca(components=20)"]
    bench.command("features", "--fit-on", "a.npy", "--input", "b.npy", *recipe, "--out", "c.npy")
    theirs = KernelPCA(20, kernel="rbf", gamma=1 / 8).fit(seen.astype(float)).transform(unseen)
    difference = relative(np.load(bench.folder / "c.npy"), theirs)
    return [report("kernel PCA of unseen rows, against scikit-learn", difference, 1e-3)]


def fisher(bench: Workbench) -> list[bool]:
    sets = bench.sets
    likelihood = bench.library("fisher", "sets.npy", ".")[1]
    names = "weights", "means", "variances", "fisher"
    weights, means, variances, ours = (np.load(bench.folder / f"{name}.npy") for name in names)
    mixture = GaussianMixture(len(means), covariance_type="diag")
    mixture.weights_, mixture.means_ = weights[0], means
    mixture.precisions_cholesky_ = variances**-0.5
    score = mixture.score(sets.reshape(-1, 64).astype(float))
    theirs = np.array([vlfeat.fisher(x, weights, means, variances) for x in sets[:50]])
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
