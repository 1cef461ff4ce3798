#!/usr/bin/env python3
"""Times every job against its fastest peer, and prints a Markdown table, worst ratio first.

A time is the best of the runs that fit in half a second, or of one. A peer is timed on its work
alone, with its data in memory, and is stopped once it has taken PATIENCE times as long as mercer.
"""

import argparse
import multiprocessing
import os
import re
import signal
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

from workbench import Workbench  # isort: split

import mercer
from inputs import Inputs, Sample
from jobs import JOBS, Job
from peers import Work

SIZES = ["small", "usual", "tenfold"]
WAYS = ["command", "C++", "Python"]
HEADS = [
    "Job",
    "Input",
    "Rows",
    "Peer",
    "Peer (s)",
    "Command",
    "C++",
    "Python",
    "Its quality",
    "Ours",
]
Timed = tuple[float, Any]


def timed(work: Callable[[], Any]) -> Timed:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def best_of(run: Callable[[], Timed]) -> Timed:
    start, best = time.perf_counter(), run()
    for _ in range(9):
        if time.perf_counter() - start < 0.5:
            best = min(best, run(), key=lambda one: one[0])
    return best


def by_command(bench: Workbench, job: Job, sample: Sample) -> Timed:
    (bench.folder / "out.npy").unlink(missing_ok=True)
    rest = {
        "features": "--out out.npy",
        "train": "--labels y.npy --model m",
        "tune": "--labels y.npy",
    }
    given = "--input", str(sample.path), "--recipe", job.recipe
    return bench.command(job.command, *given, *rest[job.command].split()), None


def by_library(bench: Workbench, job: Job, sample: Sample) -> Timed:
    if job.special:
        return bench.library(job.special, str(sample.path))
    return bench.library(job.command, str(sample.path), "y.npy", job.recipe)[0], None


def in_python(job: Job, sample: Sample) -> Any:
    x = sample.x if sample.path.suffix == ".npy" else sample.path
    if job.command == "tune":
        return mercer.tune(job.recipe, x, sample.y)
    if job.command == "train":
        return mercer.Classifier(job.recipe, calibrate=False).fit(x, sample.y)
    if job.gives_kernel:
        return mercer.Kernel(job.recipe).fit(x)(x)
    return mercer.Features(job.recipe).fit_transform(x)


def by_peer(job: Job, work: Work, sample: Sample, limit: float) -> Timed:
    """In a process of its own, so that it can be stopped."""
    ours, theirs = multiprocessing.Pipe()

    def child() -> None:
        os.setpgrp()  # Its own workers are stopped with it.
        seconds, result = best_of(lambda: timed(lambda: work(sample)))
        theirs.send(seconds)
        theirs.send(job.judge(result, sample) if job.judge else None)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    theirs.close()
    answer = (ours.recv(), ours.recv()) if ours.poll(limit + 1) else (limit, "stopped")
    os.killpg(cast(int, process.pid), signal.SIGKILL)
    process.join()
    return answer


def measure(
    bench: Workbench, job: Job, sample: Sample, ways: list[str], patience: float
) -> list[Any]:
    """The worst ratio, and the cells of a row."""
    runs: dict[str, Callable[[], Timed]] = {
        "command": partial(by_command, bench, job, sample),
        "C++": partial(by_library, bench, job, sample),
        "Python": partial(timed, partial(in_python, job, sample)),
    }
    ours = {way: best_of(runs[way]) for way in ways if job.command} or {"C++": best_of(runs["C++"])}
    quality = ours["C++"][1] if "C++" in ours else None
    if job.judge and not job.special and "Python" in ours:
        quality = job.judge(ours["Python"][1], sample)
    slowest = max(seconds for seconds, _ in ours.values())
    found: list[tuple[float, bool, str, Any]] = []
    for name, work in job.peers.items():
        seconds, judged = by_peer(
            job, work, sample, min([patience * slowest, *(f[0] for f in found)])
        )
        found.append((seconds, judged == "stopped", name, judged))
    seconds, stopped, name, judged = min(found)
    over = "> " if stopped else ""
    ratios = [f"{over}{seconds / ours[way][0]:.3g}" if way in ours else "" for way in WAYS]
    qualities = [
        f"{q:.4g}" if job.judge and isinstance(q, float) else "-" for q in (judged, quality)
    ]
    return [seconds / slowest, name, f"{over}{seconds:.3g}", *ratios, *qualities]


def table_of(rows: list[tuple[float, str, str, list[str]]]) -> str:
    """Each row has a ratio, a title, a kind and cells. A job's sizes share a line."""
    jobs: dict[tuple[str, str], list[list[str]]] = {}
    worst: dict[tuple[str, str], float] = {}
    for ratio, title, kind, cells in rows:
        jobs.setdefault((title, kind), []).append(cells)
        worst[title, kind] = min(ratio, worst.get((title, kind), ratio))
    lines = [HEADS, ["---"] * len(HEADS)]
    for job in sorted(jobs, key=worst.__getitem__):
        columns = zip(*jobs[job], strict=True)
        lines.append([*job, *(" / ".join(c) if len(set(c)) > 1 else c[0] for c in columns)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the challenge's folder")
    parser.add_argument(
        "photographs", type=Path, help="a folder of JPEG files, such as Caltech 101"
    )
    parser.add_argument("--only", default="", help="a pattern for 'RECIPE on KIND'")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--patience", type=float, default=10)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    bench = Workbench(given.data)
    inputs = Inputs(bench, given.photographs)
    wanted = [
        (job.kind, job.rows[SIZES.index(size)], job)
        for job in JOBS
        for size in given.sizes
        if re.search(given.only, f"{job.recipe} on {job.kind}")
    ]
    table, made = [], None
    for kind, rows, job in sorted(wanted, key=lambda one: one[:2]):
        if made != (kind, rows):
            made, sample = (kind, rows), inputs(kind, rows)
        ratio, *cells = measure(bench, job, sample, given.ways, given.patience)
        title = "`" + job.recipe.replace("|", "\\|") + "`" if job.command else job.recipe
        table.append((ratio, title, kind, [f"{rows:,}", *cells]))
        print(table[-1], file=sys.stderr, flush=True)
    print(table_of(table))


if __name__ == "__main__":
    main()
