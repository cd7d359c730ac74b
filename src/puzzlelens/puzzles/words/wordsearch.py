"""Word searches, and boards whose words bend."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from puzzlelens.core import limits
from puzzlelens.core.alphabet import EMPTY
from puzzlelens.core.answer import Answer, Correction
from puzzlelens.core.causes import Cause
from puzzlelens.core.errors import InputError
from puzzlelens.core.kind import Kind
from puzzlelens.core.languages import Language
from puzzlelens.core.reading import Reading, Word, counted
from puzzlelens.core.remedy import Remedy
from puzzlelens.puzzles.words import Finder, Run, bent, letters_of, unlisted
from puzzlelens.puzzles.words.dictionary import Dictionary
from puzzlelens.puzzles.words.harvest import LIKELY_SET, harvest
from puzzlelens.puzzles.words.mending import (
    accents_in_doubt,
    possible_runs,
    reconciled,
    with_slips_doubted,
)
from puzzlelens.puzzles.words.places import Placed, some
from puzzlelens.puzzles.words.spelling import in_language

BENT_ANYWHERE = 20  # expected chance paths, above which a bent one is not worth a mention
FEWEST_SHOWN = 5  # straight dictionary words that are spelt out and drawn
NO_LIST = "There is no word list. Give the words, or look for every word of a dictionary."


@dataclass(frozen=True)
class Search:
    """How words are looked for."""

    language: Language | None = None  # in place of the one that the page shows
    bend: bool = False
    all_words: bool = False
    dictionary: Dictionary | None = None  # in place of the built-in one
    min_length: int = 3  # of a dictionary's words
    retrace: bool = False  # a bent word may come back to a cell

    def __post_init__(self) -> None:
        if self.min_length < 1:
            raise InputError("The least length of a word is 1 or more.")


@dataclass
class _Findings:
    words: list[str] = field(default_factory=list)
    shown: list[Placed] = field(default_factory=list)
    by_chance: list[Placed] = field(default_factory=list)  # dictionary words that seem not set
    missing: list[str] = field(default_factory=list)
    turning: list[str] = field(default_factory=list)  # of those, the ones on a bent path
    unfinished: list[str] = field(default_factory=list)  # searches that reached a limit
    warnings: list[str] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)

    def scores(self) -> list[int]:
        return [each.score for each in self.shown if each.sure and each.score is not None]


def _fits(reading: Reading) -> bool:
    symbols = [symbol for row in reading.grid for symbol in row if symbol != EMPTY]
    tiles = [symbol for symbol in symbols if len(symbol) > 1]
    return (
        min(reading.shape) > 1
        and 2 * len(tiles) < len(symbols)
        and all(symbol.isalnum() for symbol in set(symbols))
        and all(len(tile) == 2 and tile.isalpha() for tile in tiles)
    )


def _spelt(words: Sequence[Word], finder: Finder) -> tuple[list[str], list[Correction]]:
    """The words to look for, each once, and what the grid corrected in them."""
    spelt: dict[str, str] = {}
    corrections = []
    for word in words:
        text, misread = map(finder.speller.capitals, (word.text, word.misread))
        if misread:
            corrections.append(Correction(None, misread, text, "the grid spells it so"))
        spelt.setdefault(letters_of(text), text)
    texts = list(spelt.values())
    # A lone line with a space in it may be a phrase, or a list. The grid tells which.
    parts = texts[0].split() if len(texts) == 1 else []
    if len(parts) > 1 and not finder.runs(texts[0]) and all(map(finder.runs, parts)):
        return parts, [Correction(None, texts[0], ", ".join(parts), "the grid holds them apart")]
    return texts, corrections


def _find_listed(texts: Sequence[str], finder: Finder) -> _Findings:
    found, reading = _Findings(list(texts)), finder.reading
    places: dict[str, list[Run]] = {}
    for text in texts:
        if runs := possible_runs(finder, text):
            places[text] = runs
        if finder.matches.spent or (finder.steps.spent and not runs):
            found.unfinished.append(text)
        elif not runs:
            found.missing.append(text)
    if finder.bend:  # one path for each word, since a word that bends may have thousands
        choices = (
            [run for run in runs if not run.is_doubtful(reading)]
            or [max(runs, key=lambda run: run.odds(reading))]
            for runs in places.values()
        )
        places = {text: [run] for text, run in zip(places, bent.apart([*choices]), strict=True)}
    shown = (Placed(t, run, not run.is_doubtful(reading)) for t in places for run in places[t])
    found.shown = sorted(shown, key=lambda each: not each.sure)
    return found


def _add_unlisted(found: _Findings, finder: Finder, search: Search) -> None:
    if search.dictionary is not None:
        finds = harvest(finder, search.dictionary, search.min_length)
    elif (
        own := unlisted.found_in_own_language(finder, search.min_length, bool(search.language))
    ) is None:
        language = finder.speller.language
        alphabet = f"the language {language.code}" if language else "these letters"
        found.warnings.append(f"No dictionary for {alphabet} is built in; give one.")
        found.remedies.append("dictionary")
        return
    else:
        finds = own
    listed = set(found.words)
    finds = [find for find in finds if find.word not in listed]
    placed = [Placed(f.word, f.run, not f.run.is_doubtful(finder.reading)) for f in finds]
    found.words += dict.fromkeys(find.word for find in finds)
    if finder.bend:
        found.shown += (replace(each, score=bent.boggle_score(each.run)) for each in placed)
    else:
        count = max(FEWEST_SHOWN, sum(find.odds > LIKELY_SET for find in finds))
        found.shown += placed[:count]
        found.by_chance += placed[count:]
    if finder.steps.spent or finder.matches.spent:
        found.unfinished.append("the dictionary's words")


def _misses(found: _Findings, finder: Finder) -> tuple[list[Placed], list[str], str]:
    """The near misses, a line for each missing word, and the message for them all."""
    reading, missing, bending = finder.reading, found.missing, Finder(finder.reading, bend=True)
    near_misses, lines, turning = [], [], found.turning
    for text in missing:
        line = f"{text}: not found"
        worth_trying = not finder.bend and bending.by_chance(letters_of(text)) < BENT_ANYWHERE
        paths = bending.runs(text) if worth_trying else []
        if path := next((run for run in paths if not run.differences(reading)), None):
            turning.append(text)
            line += f" in a straight line; it lies on a bent path from {Placed(text, path).where()}"
        if run := finder.nearest(text):
            near_misses.append(near := Placed(text, run))
            line += "" if path else f"; nearest is {near.reads(reading)} at {near.where()}"
        lines.append(line)
    sentences = []
    if turning:
        verb = "lies" if len(turning) == 1 else "lie"
        sentences.append(f"{some(turning)} {verb} on a bent path, not a straight one.")
        found.remedies.append("bend")
    if absent := [text for text in missing if text not in turning]:
        sentences.append(f"The grid does not hold {some(absent)}; check the spelling and the page.")
    return near_misses, lines, " ".join(sentences)


def _summary(found: _Findings, missing_lines: Sequence[str], leftover: str) -> list[str]:
    lines = [*(each.sentence() for each in found.shown), *missing_lines]
    if others := dict.fromkeys(each.word for each in found.by_chance):
        lines.append(f"{counted(len(others), 'more word')}, perhaps by chance: {' '.join(others)}")
    if scores := found.scores():
        lines.append(f"{counted(len(scores), 'word')} for {counted(sum(scores), 'point')}.")
    if leftover:
        lines.append(f"{counted(len(leftover), 'leftover letter')}: {leftover}")
    return lines


def _limit_reached(unfinished: Sequence[str], finder: Finder) -> str:
    limit = (
        f"{limits.MAX_MATCHES:,} matches; this grid has too many"
        if finder.matches.spent
        else f"{limits.MAX_BENT_STEPS:,} steps; this board has too many paths"
    )
    return f"The search for {some(unfinished)} stopped at the limit of {limit}."


def _with_edge_shown(reading: Reading) -> Reading:
    """A grid that holds every listed word has lost no line at the picture's edge."""
    flaws, notices = (
        tuple(cause for cause in causes if cause != Cause.NO_MARGIN)
        for causes in (reading.flaws, reading.notices)
    )
    return replace(reading, flaws=flaws, notices=notices)


def _solve(reading: Reading, words: Sequence[Word], search: Search) -> Answer:
    reading = in_language(reading, search.language) if search.language else reading
    finder, corrections = reconciled(Finder(reading, search.bend, search.retrace), words)
    texts, respellings = _spelt(words, finder)
    finder = with_slips_doubted(finder, texts)
    capitals = finder.speller.capitals
    rivals = [f"{capitals(word.text)} or {capitals(word.rival)}" for word in words if word.rival]
    accents = {} if rivals else accents_in_doubt(finder.reading)
    finder = finder.on(reading := finder.reading.settled(accents))
    found = _find_listed(texts, finder)
    hanging = list(dict.fromkeys(each.word for each in found.shown if not each.sure))
    used = {cell for each in found.shown if each.sure for cell in each.run.cells}
    leftover = "".join(s for at, s in reading.filled().items() if at not in used) if used else ""
    if search.all_words:
        _add_unlisted(found, finder, search)
    near_misses, missing_lines, message = _misses(found, finder)
    summary = _summary(found, missing_lines, leftover if len(texts) > 1 else "")
    if not found.words and not found.warnings:
        summary.append("The dictionary has no word of this grid." if search.all_words else NO_LIST)
        found.remedies += [] if search.all_words else ["words", "all_words"]
        found.remedies += [] if search.bend else ["bend"]
    hangs = f"{some(hanging)} may be here, but some letters are unclear." if hanging else ""
    if rivals:
        hangs = f"The list may say {', and '.join(rivals)}. {hangs}".strip()
        found.remedies.append("words")
    everywhere = [*found.shown, *found.by_chance]
    sure = [each for each in everywhere if each.sure]
    first = {each.word: each for each in reversed(sure)}
    fields = {
        "language": reading.language,
        "words": found.words,
        "matches": [each.record() for each in sure],
        "missing": found.missing,
        "possible": [each.record() for each in everywhere if not each.sure],
        "near_misses": [each.near_miss(reading) for each in near_misses],
        "leftover": leftover,
    }
    return Answer(
        "not_found" if found.missing else "solved" if found.words else "read",
        _with_edge_shown(reading) if texts and found.missing == found.turning else reading,
        message,
        _limit_reached(found.unfinished, finder) if found.unfinished else hangs,
        harmless=accents,
        warnings=found.warnings,
        remedies=tuple(found.remedies),
        summary=summary,
        fields=fields | ({"score": sum(found.scores())} if found.scores() else {}),
        corrections=[*corrections, *respellings],
        strokes=[each.stroke() for each in found.shown],
        hints=lambda: [n for w in found.words if w in first for n in first[w].hints(reading)],
    )


def word_search(search: Search) -> Kind:
    needs = "a letter or digit in each cell, and two letters in a few at most"
    return Kind("wordsearch", "letters", needs, _fits, partial(_solve, search=search))


WORD_SEARCH = word_search(Search())
