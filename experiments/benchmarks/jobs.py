"""Every job that has a peer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from inputs import Sample  # isort: split

import cv2
import numpy as np
import peers
import polars
import scipy.linalg
import sklearnex.decomposition
import sklearnex.svm
from peers import Work, each, fitted, in_threads, transformed
from sklearn import decomposition, kernel_approximation, linear_model, preprocessing, svm
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise, pairwise_distances_argmin_min

Rows = tuple[int, int, int]


@dataclass
class Job:
    recipe: str  # or, if it has no command, a title
    kind: str  # a method of Inputs
    rows: Rows  # small, usual and tenfold
    peers: dict[str, Work]
    judge: Callable[[Any, Sample], float] | None = None
    command: str = "features"
    gives_kernel: bool = False
    special: str = ""  # a job of library_jobs.cpp, which then judges mercer's result


def accuracy(model: Any, sample: Sample) -> float:
    return float(np.mean(model.predict(sample.unseen[0]) == sample.unseen[1]))


def energy(features: Any, _: Sample) -> float:
    """The mean squared length of a row."""
    return float(np.square(features).sum(dtype=float) / len(features))


def mean_value(gram: Any, _: Sample) -> float:
    return float(gram.mean(dtype=float))


def descriptors_each(counts: Any, sample: Sample) -> float:
    return float(sum(counts) / len(sample.x))


def distortion(centres: Any, sample: Sample) -> float:
    return float(np.mean(pairwise_distances_argmin_min(sample.x.reshape(-1, 64), centres)[1] ** 2))


def eigen_residual(pairs: Any, sample: Sample) -> float:
    values, vectors = pairs
    return float(abs(sample.x @ vectors - vectors * values).max() / abs(values).max())


class RidgeOnIndicators:
    def fit(self, x: Any, y: Any) -> "RidgeOnIndicators":
        self.ridge = KernelRidge(0.3, kernel="rbf", gamma=1 / 8).fit(x, np.eye(10, dtype="f")[y])
        return self

    def predict(self, x: Any) -> Any:
        return self.ridge.predict(x).argmax(axis=1)


# Where the time grows with the square or the cube of the rows, it is the work that grows tenfold.
IMAGES, SETS, PHOTOS = (200, 5000, 50_000), (20, 2000, 20_000), (4, 50, 500)
LINEAR: dict[str, Rows] = {"tall": (200, 20_000, 200_000), "hog": IMAGES, "wide": (50, 1000, 3200)}
SQUARED, CUBED = (200, 5000, 16_000), (200, 5000, 10_800)
GAUSSIAN, RBF = "gaussian(sigma=2)", {"kernel": "rbf", "gamma": 1 / 8}


def scikit(work: Work) -> dict[str, Work]:
    return {"scikit-learn": work}


def kernel_job(recipe: str, function: Any, rows: Rows = SQUARED, **options: Any) -> Job:
    return Job(
        recipe,
        "hog",
        rows,
        scikit(lambda s: function(s.x, **options)),
        mean_value,
        gives_kernel=True,
    )


def classifier_job(recipe: str, kind: str, rows: Rows, **makers: Any) -> Job:
    works = {name.replace("_", "-"): fitted(make) for name, make in makers.items()}
    return Job(recipe, kind, rows, works, accuracy, "train")


# fmt: off
def linear_jobs(kind: str, rows: Rows) -> list[Job]:
    return [
        Job("standardize", kind, rows, scikit(transformed(preprocessing.StandardScaler)), energy),
        Job("normalize", kind, rows, scikit(transformed(preprocessing.Normalizer)), energy),
        Job("pca(components=32)", kind, rows,
            {"scikit-learn": transformed(partial(decomposition.PCA, 32)),
             "oneDAL": transformed(partial(sklearnex.decomposition.PCA, 32))}, energy),
        Job("fourier(components=1024, sigma=4)", kind, rows, scikit(transformed(
            partial(kernel_approximation.RBFSampler, gamma=1 / 32, n_components=1024))), energy),
        classifier_job("linear | svm", kind, rows, LIBLINEAR=partial(svm.LinearSVC, loss="hinge")),
        classifier_job("linear | svm(loss=squared, multiclass=ova)", kind, rows,
                       LIBLINEAR=svm.LinearSVC),
        classifier_job("linear | ridge(penalty=0.3)", kind, rows,
                       scikit_learn=linear_model.RidgeClassifier),
        classifier_job("linear | ridge", kind, rows, scikit_learn=linear_model.RidgeClassifierCV),
        classifier_job("softmax(holdout=0)", kind, rows,
                       scikit_learn=linear_model.LogisticRegression),
    ]


JOBS = [
    Job("float product", "square", (200, 2048, 4400), {"OpenBLAS": lambda s: s.x @ s.x},
        command="", special="product"),
    Job("eigensolver", "square", (200, 2000, 4300),
        {"LAPACK": lambda s: scipy.linalg.eigh(s.x.astype(float), driver="evd")}, eigen_residual,
        command="", special="eigen"),
    Job("pixels", "csv", (200, 5000, 20_000),
        {"polars": lambda s: polars.read_csv(s.x, has_header=False)}),
    Job("resize(height=32, width=32)", "jpegs", (60, 600, 6000), {"OpenCV": each(peers.shrunk)}),
    Job("resize(height=48, width=48)", "images", IMAGES,
        {"OpenCV": each(lambda x: cv2.resize(x, (48, 48), interpolation=cv2.INTER_CUBIC))}),
    Job("grey", "images", IMAGES, {"OpenCV": each(lambda x: cv2.cvtColor(x, cv2.COLOR_RGB2GRAY))}),
    Job("hog", "images", IMAGES, {"VLFeat": in_threads(peers.hog)}),
    *(Job("sift(contrast=0.01) | pool", kind, rows, {"OpenCV": in_threads(peers.sift)},
          descriptors_each, special="sift")
      for kind, rows in [("grey", IMAGES), ("photos", PHOTOS)]),
    Job("sift(contrast=0.01) | bow(k=2)", "grey", IMAGES, {"OpenCV": in_threads(peers.sift)}),
    *(Job(f"dsift | {encoder}", "grey", IMAGES, {"VLFeat": in_threads(peers.dense_sift)})
      for encoder in ("pool", "bow(k=2)")),
    Job("bow(k=512, samples=2000000)", "sets", SETS, peers.kmeans(512), distortion,
        special="kmeans"),
    Job("vlad(samples=256000)", "sets", (20, 250, 2500), {"oneDAL and VLFeat": peers.vlad}),
    Job("fisher(start=100, samples=256000)", "sets", (20, 250, 2500),
        {"scikit-image": peers.mixture_and_fisher},
        lambda mixture, s: mixture.score(s.x.reshape(-1, 64)), special="fisher"),
    *(job for kind, rows in LINEAR.items() for job in linear_jobs(kind, rows)),
    Job("linear", "wide", (50, 3000, 9500), {"OpenBLAS": lambda s: s.x @ s.x.T}, mean_value,
        gives_kernel=True),
    kernel_job("cosine", pairwise.cosine_similarity),
    kernel_job("polynomial(gamma=0.1)", pairwise.polynomial_kernel, gamma=0.1),
    kernel_job("sigmoid(gamma=0.05)", pairwise.sigmoid_kernel, gamma=0.05, coef0=-1),
    kernel_job(GAUSSIAN, pairwise.rbf_kernel, gamma=1 / 8),
    kernel_job("laplacian(sigma=6)", pairwise.laplacian_kernel, (200, 2000, 6300), gamma=1 / 36),
    kernel_job("expchi2(sigma=4)", pairwise.chi2_kernel, (200, 2000, 6300), gamma=1 / 16),
    Job(f"{GAUSSIAN} | kpca(components=500)", "hog", (600, 5000, 16_000), scikit(transformed(
        partial(decomposition.KernelPCA, 500, eigen_solver="randomized", **RBF))), energy),
    Job(f"{GAUSSIAN} | nystrom(components=200)", "hog", IMAGES, scikit(transformed(
        partial(kernel_approximation.Nystroem, n_components=200, **RBF))), energy),
    classifier_job(f"{GAUSSIAN} | svm(c=10)", "hog", SQUARED,
                   oneDAL=partial(sklearnex.svm.SVC, C=10, **RBF),
                   LIBSVM=partial(svm.SVC, C=10, **RBF)),
    classifier_job("gaussian(sigma=5) | svm", "tall", SQUARED,
                   oneDAL=partial(sklearnex.svm.SVC, gamma=1 / 50),
                   LIBSVM=partial(svm.SVC, gamma=1 / 50)),
    classifier_job("laplacian(sigma=6) | svm(c=10)", "hog", SQUARED,
                   scikit_learn=peers.LaplacianSvm),
    classifier_job(f"{GAUSSIAN} | ridge(penalty=0.35)", "hog", CUBED,
                   scikit_learn=RidgeOnIndicators),
    Job("gaussian(sigma={1.5,2,3}) | svm(c={1,3,10})", "hog", SQUARED, scikit(peers.grid_search),
        command="tune"),
]
# fmt: on
