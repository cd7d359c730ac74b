"""Hunt through generated films: is every page right, and what does it cost?

Usage: python -m benchmarks.films [--keep FOLDER] [--pages 200] [--seeds 1 2 3] [--minutes 1 10]

For `--minutes`, the first seed's film is cut or repeated to that length, which needs ffmpeg. Cost
is the CPU time of the whole command with one job, against that of reading every frame with OpenCV.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2

import puzzlelens

MOST_RATIO, MOST_MEGABYTES = 1.5, 400


def film_of(folder, pages, seed):
    """A film is made only if the folder does not hold it."""
    path = folder / f"book-{pages}-{seed}.mp4"
    if not path.with_suffix(".json").exists():
        truth = puzzlelens.generate(path, pages, seed, force=True)
        path.with_suffix(".json").write_text(json.dumps(truth))
    return path, json.loads(path.with_suffix(".json").read_text())


def decoding_seconds(path):
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    started, (more, buffer) = time.process_time(), capture.read()
    while more:
        more, _ = capture.read(buffer)
    return time.process_time() - started


def hunted(path):
    """The report, with the seconds of CPU and the megabytes at the peak."""
    command = [sys.executable, "-m", "puzzlelens", "hunt", path, "--json", "--jobs=1", "--no-cache"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        report = json.load(child.stdout)
        _, _, used = os.wait4(child.pid, 0)
    return report, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def is_the_one_hit(report, truth):
    place = {name: truth[name] for name in ("printed_page", "start", "end")}
    return [{name: hit[name] for name in place} for hit in report["hits"]] == [place]


def costed(path):
    """The report, a line on its cost, and whether that is within the limits."""
    report, seconds, megabytes = hunted(path)
    ratio = seconds / decoding_seconds(path)
    cost = f"{seconds:.0f} s of CPU, {ratio:.2f} times decoding, {megabytes:.0f} MB"
    return report, cost, ratio <= MOST_RATIO and megabytes < MOST_MEGABYTES


def check(path, truth):
    report, cost, cheap = costed(path)
    shown = len(truth["grids"]) - len(truth["skipped"])
    exact = set()
    for page in report["pages"]:
        number, rows = page["printed_page"], ["".join(row) for row in page["grid"]]
        if number and [rows] == truth["grids"][number - 1 : number]:
            exact.add(number)
        else:
            print(f"  misread at {page['time']} s, with number {number}: {page['message']}")
    one_hit = is_the_one_hit(report, truth)
    skipped = [page for gap in report["gaps"] for page in gap["pages"]]
    accounts = report["missing_pages"] == skipped == truth["skipped"]
    accounts &= len(report["pages"]) == shown and len(report["advice"]) == len(report["gaps"])
    print(
        f"{path.name}: {len(exact)} of {shown} pages exact and numbered, one right hit: {one_hit},"
        f" possible: {len(report['possible'])}, accounts right: {accounts}; {cost}",
        flush=True,
    )
    return len(exact) == shown and one_hit and accounts and not report["possible"] and cheap


def check_length(path, minutes):
    with tempfile.TemporaryDirectory() as folder:
        looped = Path(folder, "looped.mp4")
        loop = ["-stream_loop", "-1", "-i", path, "-t", str(60 * minutes), "-c", "copy", looped]
        subprocess.run(["ffmpeg", "-v", "error", *loop], check=True)
        report, cost, cheap = costed(looped)
    print(f"{minutes} min: {len(report['pages'])} pages; {cost}", flush=True)
    return cheap


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the films for the next run")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--minutes", type=int, nargs="*", default=[1, 10])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        outcomes = [check(*film_of(folder, options.pages, seed)) for seed in options.seeds]
        for minutes in options.minutes:
            path, _ = film_of(folder, options.pages, [*options.seeds, 1][0])
            outcomes.append(check_length(path, minutes))
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
