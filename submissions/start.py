#!/usr/bin/env python3
"""Reproduces a recorded submission as Yte.csv, building mercer first if need be."""

import argparse
import filecmp
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", nargs="?", default="best", help="a name here, or a record's path")
    parser.add_argument("--data", default=".", help="holds Xtr.csv, Ytr.csv and Xte.csv")
    parser.add_argument("--out", default="Yte.csv")
    arguments = parser.parse_args()

    path = HERE / f"{arguments.record}.json"
    if not path.is_file():
        path = Path(arguments.record)
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        settings = ["--recipe", record["recipe"], "--seed", str(record["seed"])]
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{path} is not a record of `mercer submit --record`: {error}")

    files = ["--data", arguments.data, "--out", arguments.out]
    command = ["bash", str(HERE.parent / "run"), "submit", *settings, *files]
    status = subprocess.run(command, check=False).returncode
    recorded = path.with_suffix(".csv")
    if status == 0 and recorded.is_file():
        if filecmp.cmp(recorded, arguments.out, shallow=False):
            print(f"It equals {recorded.name}.")
        else:
            print(f"It differs from {recorded.name}: the inputs or the processor are not the same.")
    return status


if __name__ == "__main__":
    sys.exit(main())
