#!/usr/bin/env python3
"""Time and peak memory on large sets, within a budget of 8 GB, as Markdown tables.

Usage: scale.py sizes DATA        the challenge's training images, shifted to make more of them
       scale.py fashion FOLDER    what fashion_mnist.py wrote, against LIBSVM and oneDAL
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from workbench import BUILD, THREADS, Array, shifted  # isort: split

import numpy as np
import polars
import sklearn.svm
import sklearnex.svm

SIZES = (500, 5_000, 50_000)
FISHER = "dsift | pca(components=64) | fisher(k=16)"
LAPLACIAN, GAUSSIAN = "laplacian", "gaussian"


def mercer(*arguments: str | Path) -> str:
    """The seconds and peak memory of the whole process."""
    line = [BUILD / "mercer", *arguments, "--memory", "8G", "--no-cache", "--quiet"]
    run = subprocess.run(["time", "-f", "%e %M", *line], capture_output=True, text=True)
    seconds, kilobytes = run.stderr.split()[-2:]
    if run.returncode != 0 and "memory budget" not in run.stderr:
        sys.exit(run.stderr)
    outcome = "refused in " if run.returncode != 0 else ""
    return f"{outcome}{float(seconds):.2f} s, {int(kilobytes) / 1e6:.2f} GB"


def gram_once(folder: Path, recipe: str) -> str:
    line = [str(BUILD / "experiments/library_jobs"), "gram", str(folder / "hog.npy"), ".", recipe]
    return f"{float(subprocess.check_output(line).split()[0]):.2f} s"


def read_labels(path: Path) -> Array:
    return polars.read_csv(path)["Prediction"].to_numpy()


def write_training_set(data: Path, size: int, folder: Path) -> None:
    mercer("features", "--data", data, "--recipe", "resize", "--out", folder / "x.npy")
    np.save(folder / "x.npy", shifted(np.load(folder / "x.npy"), size))
    mercer(
        "features", "--input", folder / "x.npy", "--recipe", "pixels", "--out", folder / "Xtr.csv"
    )
    labels: Array = np.resize(read_labels(data / "Ytr.csv"), size)
    polars.DataFrame({"Id": range(1, size + 1), "Prediction": labels}).write_csv(folder / "Ytr.csv")


def cost_of(command: str, recipe: str, folder: Path) -> str:
    if command == "Gram":
        return gram_once(folder, recipe)
    out = folder / ("out.csv" if command == "submit" else "out.npy")
    out.unlink(missing_ok=True)
    if command != "train":
        return mercer(command, "--data", folder, "--recipe", recipe, "--out", out)
    rows = "--input", folder / "hog.npy", "--labels", folder / "Ytr.csv"
    return mercer(command, *rows, "--recipe", recipe, "--model", folder / "model")


def sizes(data: Path, folder: Path) -> None:
    jobs = [("features", "hog"), ("features", FISHER), ("submit", "fast")]
    for kernel, solver in ((LAPLACIAN, "svm(c=10)"), (GAUSSIAN, "ridge(penalty=0.3)")):
        jobs += [
            ("Gram", kernel),
            ("train", f"{kernel} | {solver}"),
            ("submit", f"hog | {kernel} | {solver}"),
        ]
    rows = {job: [job[0], "`" + job[1].replace("|", "\\|") + "`"] for job in jobs}
    (folder / "Xte.csv").symlink_to(data / "Xte.csv")
    for size in SIZES:
        write_training_set(data, size, folder)
        mercer("features", "--data", folder, "--recipe", "hog", "--out", folder / "hog.npy")
        for command, recipe in jobs:
            rows[command, recipe].append(cost_of(command, recipe, folder))
    print(f"| Command | Recipe | {' | '.join(f'{size:,} images' for size in SIZES)} |")
    print("| --- " * (2 + len(SIZES)) + "|")
    for cells in rows.values():
        print(f"| {' | '.join(cells)} |")


def fashion(data: Path, folder: Path) -> None:
    x, unseen = (
        np.ascontiguousarray(polars.read_csv(data / name, has_header=False).to_numpy() / 255, "f")
        for name in ("Xtr.csv", "Xte.csv")
    )
    y, truth = read_labels(data / "Ytr.csv"), read_labels(data / "Ytrue.csv")
    model, out = folder / "model", folder / "out.csv"

    def report(name: str, cost: str, predicted: Array) -> None:
        print(f"| {name} | {cost} | {np.mean(predicted == truth):.2%} |", flush=True)

    def peer(name: str, svm: Any) -> None:
        start = time.perf_counter()
        svm.fit(x, y)
        cost = f"{time.perf_counter() - start:.2f} s"
        with ThreadPoolExecutor(THREADS) as pool:
            parts = list(pool.map(svm.predict, np.array_split(unseen, THREADS)))
        report(name, cost, np.concatenate(parts))

    print("| Classifier | Training | Accuracy |\n| --- | --- | --- |")
    svm = "pixels | gaussian(sigma=7) | svm(c=10)"
    for name, recipe, threads in (
        ("`fast`", "fast", THREADS),
        ("Gaussian SVM", svm, THREADS),
        ("Gaussian SVM, one thread", svm, 1),
    ):
        options = ["--shape", "28x28x1", "--recipe", recipe, "--threads", str(threads)]
        cost = mercer("train", "--data", data, "--model", model, *options)
        mercer("predict", "--model", model, "--input", data / "Xte.csv", "--out", out)
        report(name, cost, read_labels(out))
    settings = {"C": 10, "gamma": 1 / 98, "cache_size": 4000}
    peer("oneDAL", sklearnex.svm.SVC(**settings))
    peer("LIBSVM, which has one thread", sklearn.svm.SVC(**settings))


def main(table: str, data: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        {"sizes": sizes, "fashion": fashion}[table](Path(data).resolve(), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
