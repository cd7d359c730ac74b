"""Read text with our own glyph network, in the alphabets that RapidOCR lacks.

Letters that touch make cutting a word unsure, so each way to join its pieces becomes a span.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from puzzlelens.core.alphabet import unaccented
from puzzlelens.core.geometry import Array
from puzzlelens.core.languages import Language
from puzzlelens.core.text import MARK, Span, likeliest
from puzzlelens.vision.models import Models
from puzzlelens.vision.read.letters.spelling import letter_chances
from puzzlelens.vision.wordlist import pieces
from puzzlelens.vision.wordlist.ocr import LEAST_CHANCE

MOST_PIECES = 4  # in one letter
# The network reads a letter with a scrap beside it as that letter, so shape alone joins too much.
WIDEST, WIDEST_PLAIN = 1.9, 1.3  # letter heights: of any letter, and of those that are not `_WIDE`
MISSHAPEN = 0.06  # odds of a plain letter that is wider, or is in two parts
_WIDE, _IN_PARTS = "ДЖМФЦШЩЫЮЉЊЋЂΜΦΨΩ", "ЫΞ"
LEGIBLE = 0.3  # mean chance of a word's letters: less is a number, a tick box or a picture


def spans(picture: Array, language: Language, models: Models, faint: bool) -> Iterator[Span]:
    """In shares of the strip's width. With `faint`, paler ink counts, as hairlines need."""
    strip = pieces.cut_up(picture, unaccented(language.letters) != language.letters, faint)
    if strip is None:
        return
    end, width = 0.0, strip.ink.shape[1]
    for before, parts in strip.words:
        # Pieces may overlap, but their middles are in order.
        middles = [(p.left + p.right) / 2 + index / width for index, p in enumerate(parts)]
        stops = [parts[0].left, *(sum(pair) / 2 for pair in pairwise(middles)), parts[-1].right]
        stops = np.maximum.accumulate(np.maximum(np.array(stops) / width, end)).tolist()
        stops = [stop + (1 + index) * LEAST_CHANCE for index, stop in enumerate(stops)]
        word = [Span(stops[a], stops[b], c) for a, b, c in _letters(strip, parts, language, models)]
        sure = np.mean([max(span.chances.values()) for span in likeliest(word)])
        yield Span(end, stops[0], {before: 1})
        yield from word if sure > LEGIBLE else [Span(stops[0], stops[-1], {MARK: 1})]
        end = stops[-1]
    yield Span(end, end + LEAST_CHANCE, {strip.ending: 1})


def _letters(
    strip: pieces.Strip, parts: Sequence[pieces.Piece], language: Language, models: Models
) -> Iterator[tuple[int, int, dict[str, float]]]:
    """Each run of pieces that may be a letter, as a start and a stop, with its chances."""
    runs = [
        (start, stop)
        for start in range(len(parts))
        for stop in range(start + 1, min(start + MOST_PIECES, len(parts)) + 1)
        if stop == start + 1 or parts[stop - 1].right - parts[start].left < WIDEST * strip.size
    ]
    scores = models.glyphs()(np.array([strip.crop(parts[a:b]) for a, b in runs]))
    for (a, b), each in zip(runs, letter_chances(scores, language), strict=True):
        wide = parts[b - 1].right - parts[a].left > WIDEST_PLAIN * strip.size
        gaps = len({part.blob for part in parts[a:b]}) - 1
        odds = {
            letter: (chance + LEAST_CHANCE)
            * MISSHAPEN ** (wide * (letter not in _WIDE) + gaps * (letter not in _IN_PARTS))
            for letter, chance in zip(language.letters, each.tolist(), strict=True)
        }
        best = max(odds.values())
        yield a, b, {letter: p for letter, p in odds.items() if p > 2 * LEAST_CHANCE * best}
