"""The peers' side of the jobs that take more than one call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from workbench import THREADS, Array  # isort: split

import cv2
import faiss
import numpy as np
import sklearn.cluster
import sklearnex.cluster
import vlfeat
from inputs import Sample
from skimage.feature import fisher_vector, learn_gmm
from sklearn.metrics.pairwise import euclidean_distances, laplacian_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

Work = Callable[[Sample], Any]

cv2.setNumThreads(1)  # A thread to each image is quicker.


def in_threads(work: Callable[[Array], Any]) -> Work:
    def run(sample: Sample) -> list[Any]:
        with ThreadPoolExecutor(THREADS) as pool:
            return list(pool.map(work, np.array_split(sample.x, THREADS)))

    return run


def each(change: Callable[[Array], Any]) -> Work:
    return in_threads(lambda items: [change(item) for item in items])


def fitted(make: Callable[[], Any]) -> Work:
    return lambda sample: make().fit(sample.x, sample.y)


def transformed(make: Callable[[], Any]) -> Work:
    return lambda sample: make().fit_transform(sample.x)


def shrunk(path: str) -> Array:
    return cv2.resize(cv2.imread(path), (32, 32), interpolation=cv2.INTER_AREA)


def sift(images: Array) -> int:
    detector = cv2.SIFT_create(contrastThreshold=0.01)
    return sum(len(detector.detectAndCompute(image, None)[0]) for image in images)


def hog(images: Array) -> None:
    vlfeat.hog(np.ascontiguousarray(images.transpose(0, 3, 1, 2)))


def dense_sift(images: Array) -> int:
    return vlfeat.dense_sift(images.astype(np.float32))


def kmeans(k: int) -> dict[str, Work]:
    """Each gives the centres."""

    def scikit(library: Any) -> Work:
        model = library.cluster.KMeans(k, init="random", max_iter=20, n_init=1, tol=0)
        return lambda sample: model.fit(sample.x.reshape(-1, 64)).cluster_centers_

    def with_faiss(sample: Sample) -> Array:
        points = sample.x.reshape(-1, 64)
        model = faiss.Kmeans(64, k, niter=20, max_points_per_centroid=len(points))
        model.train(points)
        model.assign(points)
        return model.centroids

    return {"oneDAL": scikit(sklearnex), "Faiss": with_faiss, "scikit-learn": scikit(sklearn)}


def vlad(sample: Sample) -> list[Array]:
    centres = kmeans(64)["oneDAL"](sample)
    nearest = euclidean_distances(sample.x.reshape(-1, 64), centres).argmin(axis=1)
    members = np.eye(64, dtype=np.float32)[nearest].reshape(len(sample.x), -1, 64)
    return [vlfeat.vlad(x, centres, member) for x, member in zip(sample.x, members, strict=True)]


def mixture_and_fisher(sample: Sample) -> Any:
    options = {"covariance_type": "diag", "max_iter": 10, "tol": 0, "random_state": 0}
    mixture = learn_gmm(sample.x.reshape(-1, 64), n_modes=64, gm_args=options)
    for descriptors in sample.x:
        fisher_vector(descriptors, mixture)
    return mixture


class LaplacianSvm:
    def fit(self, x: Array, y: Array) -> "LaplacianSvm":
        self.x = x
        self.svm = SVC(C=10, kernel="precomputed").fit(laplacian_kernel(x, gamma=1 / 36), y)
        return self

    def predict(self, x: Array) -> Array:
        return self.svm.predict(laplacian_kernel(x, self.x, gamma=1 / 36))


def grid_search(sample: Sample) -> float:
    distances = euclidean_distances(sample.x, squared=True).astype(float)
    search = GridSearchCV(SVC(kernel="precomputed"), {"C": [1, 3, 10]}, n_jobs=THREADS, refit=False)
    grams = (np.exp(distances / (-2 * sigma**2)) for sigma in (1.5, 2, 3))
    return float(max(search.fit(gram, sample.y).best_score_ for gram in grams))
