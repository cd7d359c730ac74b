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
FLOORS = [
    ("fox", "--min-right 3"),
    ("gap", "--min-right 54"),
    ("none", "--min-right 6"),
    ("fresh/gap", "--min-right 28"),
    ("fresh/sudoku", "--min-right 3"),
    ("fresh/none", "--min-right 6"),
    ("wild/gap", "--min-right 27"),
    ("wild/sudoku", "--min-right 13"),
    ("wild/entries", "--min-right 8"),
    ("wild/none", "--min-right 4"),
    ("fresh/wordsearch", "--min-right 14 --no-words"),
    ("fresh/entries", "--min-right 33 --min-entries 0.97"),
    pytest.param("variants", "--min-right 37", marks=pytest.mark.slow),
    pytest.param("sudoku", "--min-right 159", marks=pytest.mark.slow),
    pytest.param("wordsearch", "--min-right 35 --min-words 0.9", marks=pytest.mark.slow),
    pytest.param("wild/wordsearch", "--min-right 16", marks=pytest.mark.slow),
    pytest.param("wild/reports", "--min-right 7", marks=pytest.mark.slow),
    pytest.param("fresh/alphabets", "--min-right 18 --min-words 0.85", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("folder", "floors"), FLOORS)
def test_enough_are_right_and_none_is_wrong(folder, floors):
    command = [sys.executable, SHARED / "tools" / "score.py", SHARED / "corpus" / folder]
    command += [*floors.split(), "--exact-words"]
    command += ["--command", f'"{sys.executable}" -m puzzlelens']
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_real_fox():
    report = puzzlelens.hunt(sorted((SHARED / "corpus" / "fox").glob("page-*.jpg")), cache=False)
    assert [(hit["printed_page"], hit["start"], hit["end"]) for hit in report.hits] == [
        (157, [4, 18], [6, 18])
    ]
    assert (report.possible, report.missing_pages) == ([], list(range(2, 157)))
