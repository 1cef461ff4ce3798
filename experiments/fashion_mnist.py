#!/usr/bin/env python3
"""Converts Debian's dataset-fashion-mnist (Xiao, Rasul and Vollgraf, Zalando Research) to the
challenge's layout. Read the result with --shape 28x28x1; Ytrue.csv labels the test images.

Usage: fashion_mnist.py FOLDER [SOURCE]
"""

import gzip
import sys
from pathlib import Path

AREA = 28 * 28


def convert(source: Path, prefix: str, images: Path, labels: Path) -> None:
    pixels = gzip.decompress((source / f"{prefix}-images-idx3-ubyte.gz").read_bytes())[16:]
    classes = gzip.decompress((source / f"{prefix}-labels-idx1-ubyte.gz").read_bytes())[8:]
    rows = (",".join(map(str, pixels[i : i + AREA])) for i in range(0, len(pixels), AREA))
    images.write_text("\n".join(rows) + "\n")
    labels.write_text("Id,Prediction\n" + "".join(f"{i},{k}\n" for i, k in enumerate(classes, 1)))


def main(folder: str, source: str = "/usr/share/datasets/fashion-mnist") -> None:
    out = Path(folder)
    out.mkdir(parents=True, exist_ok=True)
    convert(Path(source), "train", out / "Xtr.csv", out / "Ytr.csv")
    convert(Path(source), "t10k", out / "Xte.csv", out / "Ytrue.csv")


if __name__ == "__main__":
    main(*sys.argv[1:])
