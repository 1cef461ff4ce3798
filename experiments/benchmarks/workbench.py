"""The files and processes that the comparisons share."""

import os
import subprocess
import tempfile
import time
from functools import cached_property
from pathlib import Path
from typing import Any

# These settings, which some machines preset, make OpenBLAS slower than it should be.
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)

import numpy as np  # noqa: E402

Array = Any
THREADS = len(os.sched_getaffinity(0))
BUILD = Path(os.environ.get("MERCER_BUILD", Path(__file__).resolve().parents[2] / "build"))


def shifted(images: Array, rows: int) -> Array:
    """So many images: these, and then the same moved by a pixel or two."""
    moves = [(0, 0), (0, 1), (1, 0), (1, 1), (0, -1), (-1, 0), (-1, -1), (1, -1), (-1, 1), (0, 2)]
    needed = [*moves, (2, 0), (0, -2)][: -(-rows // len(images))]
    return np.concatenate([np.roll(images, move, axis=(1, 2)) for move in needed])[:rows]


class Workbench:
    """Makes its inputs from the challenge's training files, in a temporary folder."""

    def __init__(self, data: str) -> None:
        self.temporary = tempfile.TemporaryDirectory()
        self.folder = Path(self.temporary.name)
        self.csv = Path(data).resolve() / "Xtr.csv"
        self.labels = self.csv.with_name("Ytr.csv")
        self.y = np.loadtxt(self.labels, delimiter=",", skiprows=1, dtype=int)[:, 1]
        self.hog = self.features("hog", "hog.npy")

    @cached_property
    def sets(self) -> Array:
        dense = self.features("dsift(cell=2, step=4) | pca(components=64)", "sets.npy")
        return self.saved("sets.npy", dense.reshape(-1, 64)[:200_000].reshape(-1, 100, 64))

    def saved(self, name: str, values: Array) -> Array:
        np.save(self.folder / name, values)
        return values

    def features(self, recipe: str, name: str) -> Array:
        self.command("features", "--input", str(self.csv), "--recipe", recipe, "--out", name)
        return np.load(self.folder / name)

    def command(self, *arguments: str) -> float:
        """The seconds of mercer's whole process."""
        line = [str(BUILD / "mercer"), *arguments, "--no-cache", "--quiet"]
        start = time.perf_counter()
        subprocess.run(line, check=True, cwd=self.folder, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    def library(self, *arguments: str) -> tuple[float, float]:
        """The seconds and the quality of a job of library_jobs.cpp."""
        line = [str(BUILD / "experiments/library_jobs"), *arguments]
        seconds, quality = subprocess.check_output(line, cwd=self.folder).split()
        return float(seconds), float(quality)
