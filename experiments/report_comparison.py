#!/usr/bin/env python3
"""Prints the challenge report's comparison, by 5-fold cross-validation, as a Markdown table.

Usage: report_comparison.py DATA [MERCER]
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

SIFT = "sift(neighbours=6, cells=2, keypoints=10)"
FISHER = "pca(components=32) | fisher(k=128)"
# Each name has a recipe, and says whether its values are non-negative.
FEATURES = {
    "pixels": ("pixels", False),
    "HOG": ("hog", True),
    "HOG, words": ("hog | bow", True),
    "HOG, Fisher": (f"hog | {FISHER}", False),
    "SIFT, Fisher": (f"{SIFT} | {FISHER}", False),
    "KDES": ("kdes(size=8, step=8, components=60)", False),
}
ANY_INPUT = ["linear", "gaussian", "angular", "laplacian", "sublinear"]
NON_NEGATIVE = ["intersection", "hellinger"]
SCHEMES = {"ovo": "one versus one", "ova": "one versus all"}


def trials(mercer: str, data: str, recipe: str) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.csv"
        command = [mercer, "tune", "--data", data, "--recipe", recipe, "--out", str(results)]
        subprocess.run([*command, "--quiet"], check=True, stdout=subprocess.DEVNULL)
        return list(csv.DictReader(results.read_text().splitlines()))


def best(rows: list[dict[str, str]]) -> str:
    return f"{100 * max(float(row['accuracy']) for row in rows):.1f}" if rows else ""


def main(data: str, mercer: str = "build/mercer") -> None:
    print(f"| Features | Classifier | {' | '.join(ANY_INPUT + NON_NEGATIVE)} |")
    print("| --- " * 9 + "|")
    for name, (features, non_negative) in FEATURES.items():
        kernels = ",".join(ANY_INPUT + (NON_NEGATIVE if non_negative else []))
        svm = "svm(multiclass={ovo,ova}, c={1,10})"
        rows = trials(mercer, data, f"{features} | {{{kernels}}} | {svm}")
        for scheme, title in SCHEMES.items():
            ours = [row for row in rows if row["svm.multiclass"] == scheme]
            cells = [best([r for r in ours if r["stage"] == k]) for k in ANY_INPUT + NON_NEGATIVE]
            print(f"| {name} | {title} | {' | '.join(cells)} |")
        softmax = best(trials(mercer, data, f"{features} | softmax"))
        print(f"| {name} | cross-entropy | {softmax}{' |' * 7}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
