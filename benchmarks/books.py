"""Hunt through generated books, each with one page missing, one twice and one upside down.

Usage: python -m benchmarks.books [--keep FOLDER] [--pages 200] [--seeds 1 2 3 4]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import puzzlelens
from benchmarks.films import MOST_MEGABYTES, hunted, is_the_one_hit


def book_of(folder, pages, seed):
    """A book is made only if the folder does not hold it."""
    path = folder / f"photos-{pages}-{seed}"
    if not path.with_suffix(".json").exists():
        truth = puzzlelens.generate(path, pages, seed, force=True)
        others = [number for number in range(2, pages) if number != truth["printed_page"]]
        lost, twice, turned = np.random.default_rng(seed).choice(others, 3, replace=False).tolist()
        photo = {number: path / f"page-{number:03}.jpg" for number in (lost, twice, turned)}
        photo[lost].unlink()
        Image.open(photo[twice]).rotate(2).save(path / f"retake-{twice:03}.jpg", quality=88)
        Image.open(photo[turned]).rotate(180).save(photo[turned], quality=88)
        path.with_suffix(".json").write_text(json.dumps(truth | {"lost": lost, "twice": twice}))
    return path, json.loads(path.with_suffix(".json").read_text())


def check(path, truth):
    report, seconds, megabytes = hunted(path)
    exact, pages = 0, len(truth["grids"])
    for page in report["pages"]:
        number, rows = int(page["source"][-7:-4]), ["".join(row) for row in page["grid"]]
        if page["printed_page"] == number and rows == truth["grids"][number - 1]:
            exact += 1
        else:
            print(f"  page {number} was misread, as {page['printed_page']}: {page['message']}")
    one_hit = is_the_one_hit(report, truth)
    told = [report[name] for name in ("missing_pages", "duplicate_pages", "unread")]
    accounts = told == [[truth["lost"]], [truth["twice"]], []]
    print(
        f"{path.name}: {exact} of {pages} pages exact and numbered, one right hit: {one_hit},"
        f" possible: {len(report['possible'])}, accounts right: {accounts};"
        f" {seconds:.0f} s of CPU, {megabytes:.0f} MB",
        flush=True,
    )
    right = exact == pages and one_hit and accounts and not report["possible"]
    return right and megabytes < MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the books for the next run")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3, 4])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        outcomes = [check(*book_of(folder, options.pages, seed)) for seed in options.seeds]
    return not all(outcomes)


if __name__ == "__main__":
    sys.exit(main())
