#!/usr/bin/env python3
"""Times mercer and its peers on the same files and threads, and prints a Markdown table.

Usage: speed.py DATA [JOB...]
A time is the best of three runs, or of one if that took over four seconds.
"""

import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from workbench import THREADS, Array, Workbench  # isort: split

import cv2
import numpy as np
import polars
import scipy.linalg
import sklearnex.svm
import vlfeat
from skimage.feature import fisher_vector, learn_gmm
from sklearn.cluster import KMeans
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import euclidean_distances, laplacian_kernel, rbf_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC


@dataclass
class Job:
    title: str
    source: str
    command: str  # "" if the job exists only in the library
    recipe: str
    peer: str
    work: Callable[[], Any]
    quality: Callable[[Any], float] | None = None


def in_threads(work: Callable[[Array], Any], items: Array) -> list[Any]:
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, np.array_split(items, THREADS)))


def opencv_sift(images: Array) -> int:
    detector = cv2.SIFT_create(contrastThreshold=0.01)
    return sum(len(detector.detectAndCompute(image, None)[0]) for image in images)


def dual_objective(svm: Any, gram: Array, y: Array) -> float:
    """Summed over the pairs of classes."""
    total, classes = 0.0, y[svm.support_]
    for a in range(10):
        for b in range(a + 1, 10):
            pair = (classes == a) | (classes == b)
            beta = np.where(classes == a, svm.dual_coef_[b - 1], svm.dual_coef_[a])[pair]
            rows = svm.support_[pair]
            total += np.abs(beta).sum() - beta @ gram[np.ix_(rows, rows)] @ beta / 2
    return total


def grid_search(x: Array, y: Array, folds: Any) -> float:
    distances = euclidean_distances(x, squared=True).astype(float)
    svm = SVC(kernel="precomputed")
    search = GridSearchCV(svm, {"C": [1, 3, 10]}, cv=folds, n_jobs=THREADS, refit=False)
    scores = [search.fit(np.exp(distances / (-2 * s * s)), y).best_score_ for s in (1.5, 2, 3)]
    return float(max(scores))


def mixture_and_fisher(sets: Array) -> Any:
    options = {"covariance_type": "diag", "max_iter": 10, "tol": 0, "random_state": 0}
    mixture = learn_gmm(sets.reshape(-1, 64), n_modes=64, gm_args=options)
    for descriptors in sets:
        fisher_vector(descriptors, mixture)
    return mixture


def kernel_pca(x: Array) -> Any:
    pca = KernelPCA(500, kernel="rbf", gamma=1 / 8, eigen_solver="randomized", random_state=0)
    pca.fit_transform(x)
    return pca


def jobs(bench: Workbench) -> dict[str, Job]:
    random = np.random.default_rng(0)
    square = bench.saved("square.npy", random.standard_normal((2048, 2048), np.float32))
    wide = bench.saved("wide.npy", random.standard_normal((3000, 16384), np.float32))
    symmetric = bench.saved("symmetric.npy", (square + square.T)[:2000, :2000]).astype(float)
    planes = np.ascontiguousarray(bench.images.transpose(0, 3, 1, 2))
    grey, x, y = bench.grey.astype(np.float32) / 255, bench.hog, bench.y
    points = bench.sets.reshape(-1, 64)
    bench.library("folds", "hog.npy", str(bench.labels))
    folds = PredefinedSplit(np.load(bench.folder / "folds.npy").ravel())
    # fmt: off
    return {
        "product": Job("float product, 2,048", "square.npy", "", "", "OpenBLAS",
                       lambda: square @ square),
        "eigen": Job("eigensolver, 2,000", "symmetric.npy", "", "", "LAPACK dsyevd",
                     lambda: scipy.linalg.eigh(symmetric, driver="evd", check_finite=False),
                     lambda e: abs(symmetric @ e[1] - e[1] * e[0]).max() / abs(e[0]).max()),
        "read": Job("read Xtr.csv", str(bench.csv), "features", "pixels", "polars",
                    lambda: polars.read_csv(bench.csv, has_header=False)),
        "gram": Job("linear Gram, 3,000 x 16,384", "wide.npy", "features", "linear", "OpenBLAS",
                    lambda: wide @ wide.T),
        "hog": Job("HOG, 5,000 images", "images.npy", "features", "hog", "VLFeat",
                   lambda: in_threads(vlfeat.hog, planes)),
        "sift": Job("SIFT, 5,000 images", "grey.npy", "features", "sift(contrast=0.01) | pool",
                    "OpenCV", lambda: in_threads(opencv_sift, bench.grey),
                    lambda counts: sum(counts) / len(grey)),
        "dsift": Job("dense SIFT, 5,000 images", "grey.npy", "features", "dsift | pool", "VLFeat",
                     lambda: in_threads(vlfeat.dense_sift, grey), lambda counts: counts[0]),
        "kmeans": Job("k-means, 200,000 x 64, k 512", "sets.npy", "features",
                      "bow(k=512, iterations=20, samples=200000)", "scikit-learn",
                      lambda: KMeans(512, init="random", max_iter=20, n_init=1, tol=0).fit(points),
                      lambda model: model.inertia_ / len(points)),
        "fisher": Job("mixture and Fisher, k 64", "sets.npy", "features",
                      "fisher(k=64, iterations=10, start=100, samples=200000)", "scikit-image",
                      lambda: mixture_and_fisher(bench.sets), lambda model: model.score(points)),
        "kpca": Job("kernel PCA, 500 components", "hog.npy", "features",
                    "gaussian(sigma=2) | kpca(components=500)", "scikit-learn",
                    lambda: kernel_pca(x), lambda pca: pca.eigenvalues_.sum() / len(x)),
        "gaussian": Job("Gaussian SVM, 5,000 x 972", "hog.npy", "train",
                        "gaussian(sigma=2) | svm(c=10)", "oneDAL",
                        lambda: sklearnex.svm.SVC(C=10, gamma=1 / 8).fit(x, y),
                        lambda svm: dual_objective(svm, rbf_kernel(x, gamma=1 / 8), y)),
        "laplacian": Job("Laplacian SVM, the same", "hog.npy", "train",
                         "laplacian(sigma=6) | svm(c=10)", "scikit-learn",
                         lambda: (SVC(C=10, kernel="precomputed")
                                  .fit(k := laplacian_kernel(x, gamma=1 / 36), y), k),
                         lambda fitted: dual_objective(fitted[0], fitted[1], y)),
        "grid": Job("3 x 3 grid, 5 folds, the same", "hog.npy", "tune",
                    "gaussian(sigma={1.5,2,3}) | svm(c={1,3,10})", "scikit-learn",
                    lambda: grid_search(x, y, folds), float),
    }
    # fmt: on


def best_of(run: Callable[[], tuple[float, Any]]) -> tuple[float, Any]:
    first = run()
    return first if first[0] > 4 else min(first, run(), run(), key=lambda result: result[0])


def measure(bench: Workbench, name: str, job: Job) -> str:
    def peer() -> tuple[float, Any]:
        start = time.perf_counter()
        result = job.work()
        return time.perf_counter() - start, result

    def command() -> tuple[float, None]:
        for output in bench.folder.glob("out.*"):
            output.unlink()
        labels = ["--labels", str(bench.labels)]
        rest = {"features": ["--out", "out.npy"], "train": [*labels, "--model", "out.model"]}
        arguments = ["--input", job.source, "--recipe", job.recipe, *rest.get(job.command, labels)]
        return bench.command(job.command, *arguments), None

    theirs, result = best_of(peer)
    time.sleep(0.5)  # The peers' idle threads spin for a while.
    extra = str(bench.labels) if job.command in ("train", "tune") else "."
    library, quality = best_of(lambda: bench.library(name, job.source, extra))
    whole = best_of(command)[0] if job.command else None
    cells = [job.title, job.peer, f"{theirs:.2f}", f"{library:.2f}"]
    cells += [f"{whole:.2f}" if whole else "", f"{theirs / (whole or library):.1f}"]
    cells += [f"{job.quality(result):.5g}", f"{quality:.5g}"] if job.quality else ["", ""]
    return f"| {' | '.join(cells)} |"


def main(data: str, *names: str) -> None:
    warnings.simplefilter("ignore")
    cv2.setNumThreads(1)
    bench = Workbench(data)
    times = "Peer (s) | Library (s) | Command (s)"
    print(f"| Job | Peer | {times} | Ratio | Peer's quality | mercer's |\n{'| --- ' * 8}|")
    for name, job in jobs(bench).items():
        if name in names or not names:
            print(measure(bench, name, job), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
