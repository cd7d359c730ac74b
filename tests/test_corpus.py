"""Real pictures, which may not be kept in this repository. They lie in ../shared, if anywhere."""

import subprocess
import sys
from pathlib import Path

import pytest

import puzzlelens

SHARED = Path(__file__).resolve().parents[2] / "shared"
pytestmark = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir(), reason="there is no ../shared/corpus"
)
FLOORS = {"fox": 3, "gap": 52, "wordsearch": 31, "sudoku": 158, "none": 5}


@pytest.mark.parametrize("folder", FLOORS)
def test_enough_are_right_and_none_is_wrong(folder):
    command = [sys.executable, SHARED / "tools" / "score.py", SHARED / "corpus" / folder]
    command += ["--min-right", str(FLOORS[folder]), "--min-words", "0.9"]
    command += ["--command", f'"{sys.executable}" -m puzzlelens']
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_real_fox():
    report = puzzlelens.hunt(SHARED / "corpus" / "fox" / "page-*.jpg", cache=False)
    assert [(hit["printed_page"], hit["start"], hit["end"]) for hit in report.hits] == [
        (157, [4, 18], [6, 18])
    ]
    assert (report.possible, report.missing_pages) == ([], list(range(2, 157)))
