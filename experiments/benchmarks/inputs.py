"""The sweep's inputs, in any number of rows."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench import Array, Workbench, shifted  # isort: split

import cv2
import mercer
import numpy as np

UNSEEN = 500  # rows that judge a classifier


@dataclass
class Sample:
    path: Path
    x: Array  # or the files' paths, if reading is part of the job
    y: Array = None
    unseen: tuple[Array, Array] = (None, None)


class Inputs:
    """Each method is a kind of input. Past the challenge's rows, images recur, shifted."""

    def __init__(self, bench: Workbench, photographs: Path) -> None:
        self.bench = bench
        self.files = sorted(photographs.resolve().rglob("*.jpg"))
        np.random.default_rng(0).shuffle(self.files)

    def __call__(self, kind: str, rows: int) -> Sample:
        made = getattr(self, kind)(rows)
        if isinstance(made, Sample):
            return made
        x, y, *unseen = made if isinstance(made, tuple) else (made, np.zeros(len(made), int))
        self.bench.saved("y.npy", y)
        return Sample(self.bench.folder / "x.npy", self.bench.saved("x.npy", x), y, tuple(unseen))

    @cached_property
    def challenge(self) -> Array:
        return mercer.read(self.bench.csv)

    def images(self, rows: int) -> Array:
        return shifted(self.challenge, rows)

    def grey(self, rows: int) -> Array:
        grey = mercer.Features("restore | grey").fit_transform(self.challenge)[..., 0]
        grey = 128 + 50 * grey / grey.std(axis=(1, 2), keepdims=True)
        return shifted(grey.clip(0, 255).astype(np.uint8), rows)

    def photos(self, rows: int) -> Array:
        return np.array([cv2.resize(cv2.imread(str(f), 0), (300, 225)) for f in self.files[:rows]])

    def jpegs(self, rows: int) -> Sample:
        folder = self.bench.folder / f"jpegs-{rows}"
        folder.mkdir(exist_ok=True)
        links = np.array([str(folder / f"{i}.jpg") for i in range(rows)])
        for i, link in enumerate(map(Path, links)):
            if not link.exists():
                link.symlink_to(self.files[i % len(self.files)])
        return Sample(folder, links)

    def csv(self, rows: int) -> Sample:
        lines, path = self.bench.csv.read_bytes().splitlines(True), self.bench.folder / "x.csv"
        with path.open("wb") as file:
            file.writelines(lines[i % len(lines)] for i in range(rows))
        return Sample(path, path)

    def hog(self, rows: int) -> tuple[Array, ...]:
        x = mercer.Features("hog").fit_transform(shifted(self.challenge[:-UNSEEN], rows))
        y = self.bench.y
        return x, np.resize(y[:-UNSEEN], rows), self.bench.hog[-UNSEEN:], y[-UNSEEN:]

    def sets(self, rows: int) -> Array:
        """Of a hundred descriptors with 64 values."""
        recipe = "dsift(cell=2, step=4) | pca(components=64)"
        dense = mercer.Features(recipe).fit_transform(self.images(rows * 3))
        return dense.reshape(-1, 64)[: 100 * rows].reshape(rows, 100, 64)

    def tall(self, rows: int) -> tuple[Array, ...]:
        return _clouds(rows, 50)

    def wide(self, rows: int) -> tuple[Array, ...]:
        return _clouds(rows, 16_384)

    def square(self, rows: int) -> Array:
        values = np.random.default_rng(0).standard_normal((rows, rows), np.float32)
        return values + values.T


def _clouds(rows: int, width: int) -> tuple[Array, ...]:
    """Three normal clouds that overlap."""
    random = np.random.default_rng(0)
    y: Array = np.arange(rows + UNSEEN) % 3
    x = random.standard_normal((len(y), width), np.float32)
    x += (random.standard_normal((3, width), np.float32) * 0.6 / width**0.25)[y]
    return x[:rows], y[:rows], x[rows:], y[rows:]
