"""What a list of words says about the letters of a grid that was read from a picture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from puzzlelens.core.alphabet import EMPTY, unaccented
from puzzlelens.core.answer import Correction, overruled
from puzzlelens.core.causes import Cause
from puzzlelens.core.reading import Cell, Reading, Word
from puzzlelens.core.trust import is_illegible
from puzzlelens.puzzles.words import Finder, Run, letters_of
from puzzlelens.puzzles.words.spelling import bare

NO_ACCIDENT = 0.25  # expected chance occurrences, below which a match vouches for its letters
LEAST_ODDS = 0.002  # against the reading: a less likely place is not even possible
MOST_DOUBTS = 0.2  # share of a grid's cells: with more, any word can be made to fit somewhere
SAME_LETTER, LIKELY_ACCENT = 0.95, 2 / 3  # chances
LOOK_ALIKES = ("OQD", "CG", "EF", "PR", "IJL", "UV", "ΑΛΔ", "ΟΘ", "ЛПД", "ШЩ", "ЬЪБ", "ЗЭ")


def is_legible(reading: Reading) -> bool:
    return len(reading.doubts) < MOST_DOUBTS * reading.shape[0] * reading.shape[1]


def possible_runs(finder: Finder, text: str) -> list[Run]:
    return [run for run in finder.runs(text) if run.odds(finder.reading) > LEAST_ODDS]


def reconciled(finder: Finder, words: Sequence[Word]) -> tuple[Finder, list[Correction]]:
    """Let the words that cannot be there by accident settle the doubtful cells under them."""
    reading = first = finder.reading
    corrections: list[Correction] = []
    texts = [finder.speller.capitals(word.text) for word in words if not word.rival]
    places = [(t, finder.runs(t)) for t in texts] if first.doubts and is_legible(first) else []
    best = [(text, max(runs, key=lambda run: run.odds(first))) for text, runs in places if runs]
    for text, run in sorted(best, key=lambda pair: -pair[1].odds(first)):
        changes = run.differences(reading)
        inked = all(reading[cell] != EMPTY for cell in changes)
        if inked and finder.by_chance(run.letters) < NO_ACCIDENT * run.odds(reading):
            accented = zip(run.cells, run.letters, letters_of(text), strict=False)
            changes |= {
                cell: char
                for cell, letter, char in accented
                if char != letter == unaccented(char) and char in reading.rivals(cell)
            }
            corrections += overruled(reading, changes, f"{text} is in the word list")
            # A word's accents may have been taken from the grid, so they vouch for none of its own.
            plain = (cell for cell in run.cells if reading[cell] == unaccented(reading[cell]))
            reading = reading.changed(changes).settled([*changes, *plain])
    return finder.on(reading), corrections


def accents_in_doubt(reading: Reading) -> dict[Cell, Cause]:
    """Cells whose letter is plain and whose accent is likely. No word's place hangs on those."""
    found = {}
    for cell in () if is_illegible(reading) else reading.doubts:
        chances, read, letter = reading.rivals(cell), reading[cell], unaccented(reading[cell])
        same = sum(chance for each, chance in chances.items() if unaccented(each) == letter)
        if read != letter and same > SAME_LETTER and chances[read] > LIKELY_ACCENT:
            found[cell] = reading.doubts[cell]
    return found


def look_alike_slip(finder: Finder, text: str) -> dict[Cell, str]:
    """The one cell of a picture by which a word misses, if the two letters look alike."""
    reading = finder.reading
    near = finder.nearest(text) if reading.from_picture else None
    if not near or len(changes := near.differences(reading)) != 1:
        return {}
    ((cell, letter),) = changes.items()
    pair = {bare(letter), bare(reading[cell])}
    alike = any(pair <= set(map(bare, group)) for group in LOOK_ALIKES)
    others = (reading[at] for at in near.cells if at != cell)
    unlikely = finder.by_chance(others) < NO_ACCIDENT
    return changes if alike and unlikely and cell not in reading.checked else {}


def with_slips_doubted(finder: Finder, texts: Sequence[str]) -> Finder:
    """QUEEN over OUEEN is more likely our misreading than the setter's mistake."""
    reading = finder.reading
    absent = (text for text in texts if not possible_runs(finder, text))
    for cell, letter in (slip for t in absent for slip in look_alike_slip(finder, t).items()):
        chances = {**reading.rivals(cell), reading[cell]: 0.5, letter: 0.5}
        doubts = {cell: Cause.UNCLEAR, **reading.doubts}
        reading = replace(reading, chances={**reading.chances, cell: chances}, doubts=doubts)
    return finder.on(reading)
