#!/usr/bin/env python3
"""The usual Python entry, as a yardstick for time: pandas, scikit-image's HOG and an RBF SVC.

Usage: yardstick.py DATA OUT.csv
"""

import sys
import time

from workbench import Array  # isort: split

import pandas
from skimage.feature import hog
from sklearn.svm import SVC


def features(path: str) -> list[Array]:
    images = pandas.read_csv(path, header=None, usecols=range(3072)).to_numpy()
    planes = images.reshape(-1, 3, 32, 32)
    return [[v for plane in image for v in hog(plane, cells_per_block=(2, 2))] for image in planes]


def main(data: str, out: str) -> None:
    start = time.perf_counter()
    labels = pandas.read_csv(f"{data}/Ytr.csv")["Prediction"]
    predicted = (
        SVC(C=10).fit(features(f"{data}/Xtr.csv"), labels).predict(features(f"{data}/Xte.csv"))
    )
    ids = range(1, len(predicted) + 1)
    pandas.DataFrame({"Id": ids, "Prediction": predicted}).to_csv(out, index=False)
    print(f"{time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
