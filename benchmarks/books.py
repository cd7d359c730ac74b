"""Hunt through generated 200-page books, each with one page missing, one twice and one upside down.

Usage: python -m benchmarks.books [SEED...]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import puzzlelens


def check(seed):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = puzzlelens.generate(folder, 200, seed)
        others = [number for number in range(2, 200) if number != truth["printed_page"]]
        lost, twice, turned = np.random.default_rng(seed).choice(others, 3, replace=False).tolist()
        photo = {number: folder / f"page-{number:03}.jpg" for number in (lost, twice, turned)}
        photo[lost].unlink()
        Image.open(photo[twice]).rotate(2).save(folder / "retake.jpg", quality=88)
        Image.open(photo[turned]).rotate(180).save(photo[turned], quality=88)
        started = time.perf_counter()
        report = puzzlelens.hunt(folder, cache=False)
        seconds = time.perf_counter() - started
    exact = 0
    for page in report.pages:
        number = twice if page.source.endswith("retake.jpg") else int(page.source[-7:-4])
        rows = ["".join(row) for row in page.grid]
        right = page.printed_page == number and rows == truth["grids"][number - 1]
        exact += right
        if not right:
            print(f"  page {number} was misread, with number {page.printed_page}: {page.message}")
    place = {name: truth[name] for name in ("printed_page", "start", "end")}
    one_hit = [{name: hit[name] for name in place} for hit in report.hits] == [place]
    accounts = (report.missing_pages, report.duplicate_pages, report.unread) == (
        [lost],
        [twice],
        [],
    )
    print(
        f"seed {seed}: {exact} of 200 pages exact, one right hit: {one_hit},"
        f" possible: {len(report.possible)}, accounts right: {accounts}, {seconds:.1f} s"
    )
    return exact == 200 and one_hit and accounts and not report.possible


if __name__ == "__main__":
    outcomes = [check(int(seed)) for seed in sys.argv[1:] or range(1, 5)]
    sys.exit(not all(outcomes))
