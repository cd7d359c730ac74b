"""Letter crops -> the chance of each symbol in each cell, with the whole page as context."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from puzzlelens.core.geometry import Array, Lattice
from puzzlelens.vision import cut
from puzzlelens.vision.models.runtime import logit, normalised
from puzzlelens.vision.read import Job
from puzzlelens.vision.read.letters import spelling
from puzzlelens.vision.read.letters.framing import RESIZED, SAMPLE, Cutter
from puzzlelens.vision.read.letters.spelling import (
    BLANK_AT,
    FOREIGN_AT,
    JUNK_AT,
    PAIR_AT,
    PLAIN,
    SYMBOLS,
    Style,
)
from puzzlelens.vision.read.twins import Likeness, glyph_descriptors

FAINTEST, BOLD = 0.2, 0.6  # shares of full ink: of a crop that is not blank, and of a plain letter
SMALL_ALPHABET, WIDE_ALPHABET = 6, 18  # letters
CLEAR, FAIR = 0.98, 0.8  # chances, from which a letter may show what its twins look like
MOST_SHAKY = 100  # cells, beyond which a second look would not save the page
TOUCHING = 1.2  # letter sizes between rows
ASCENDS = 0.87  # share of the height of a small b
UNMET = 0.002, 0.7  # the least and most weight of a letter that the page shows nowhere else
_MIDDLES = np.s_[:, 9:23, 9:23]


@dataclass(frozen=True, eq=False)
class Letters:
    style: Style
    chances: Array  # (n, SYMBOLS)
    lettered: Array  # (n,) bool: a letter that stands alone
    bare: Array  # (n,) bool: no ink at all
    clarity: Array  # (n,): the network's own chance for the chosen symbol, without the page's help
    evidence: dict[str, Array]  # (n,) each, for the model of error


def read_cells(cutter: Cutter, lattice: Lattice, crops: Array) -> Letters:
    """The lattice's seen cells are those that are surely part of the grid."""
    job, inside = cutter.job, lattice.seen.ravel()
    # Where rows touch, the next one would pass for accents.
    accented = lattice.pitches[1] > TOUCHING * lattice.content

    def forms_of(some: Array) -> Array:
        seen = cutter.network(some)
        plain = np.eye(1, seen.accent.shape[1]).repeat(len(some), axis=0)
        return spelling.form_chances(seen if accented else replace(seen, accent=plain))

    vectors = glyph_descriptors(crops)
    alone, style = _first_look(job, forms_of, crops, vectors, inside)
    bare = alone[:, BLANK_AT] == 1
    shaky = np.flatnonzero(inside & ~bare & (alone[:, :FOREIGN_AT].max(axis=1) < CLEAR))
    if 0 < len(shaky) <= min(MOST_SHAKY, inside.sum() * BOLD):
        views = np.array(cutter.recut(lattice, shaky))
        again = spelling.symbol_chances(forms_of(np.concatenate(views[1:])), style)
        chances = np.concatenate([alone[shaky], again]).reshape(len(views), len(shaky), -1)
        # The more legible views count for more, and the best is the one compared with its twins.
        legible = chances[..., : PAIR_AT + 1].max(axis=2, keepdims=True) ** 8 + UNMET[0]
        alone[shaky] = normalised((chances * legible).sum(axis=0))
        agreement = np.einsum("vns,ns->vn", chances, alone[shaky] ** 4)
        # Its twins were cut as it first was, so another view must earn its place.
        agreement[0], agreement[RESIZED] = agreement[0] / FAIR, 0
        best = agreement.argmax(axis=0)
        vectors[shaky] = glyph_descriptors(views[best, np.arange(len(shaky))])
    if style.small and "İ" in style.language.letters:
        _sort_stems(alone, crops)
    chances = alone
    # The first round trusts only the clearest letters, so that a G cannot teach what C looks like.
    for least in (CLEAR, FAIR) if len(shaky) else (FAIR,):
        labels = np.where(inside, _trusted(chances, least), -1)
        likeness = Likeness.among(vectors, labels)
        chances = normalised(alone * _weights(labels, inside, likeness))
    best = chances.argmax(axis=1)
    # In a line of text a letter has neighbours close on both sides; in most grids it has none.
    flanks = crops[:, 11:-11, 1:8], crops[:, 11:-11, -8:-1]
    hemmed = np.minimum(*map(_most, flanks)) > FAINTEST + BOLD / 2
    lettered = (best <= PAIR_AT) & (chances.max(axis=1) > BOLD)
    apart = (best != PAIR_AT) & (~hemmed | (hemmed[inside].mean() > FAINTEST))
    lettered &= apart | inside & (alone.max(axis=1) > CLEAR)
    clarity, counts = (
        alone[np.arange(len(best)), best],
        np.bincount(best[inside], minlength=len(SYMBOLS)),
    )
    misfit, odd_part = likeness.misfits(best)
    evidence = {
        "unaided": logit(clarity),
        "misfit": misfit,
        "odd_part": odd_part,
        "twins": np.log1p(counts[best]),
        "confusable": _confusable(chances, inside),
        "accent": ~PLAIN[best] / np.sqrt(counts[~PLAIN].sum() + 1),
        "stain": _stains(crops, inside),
        "glint": _most(-crops[_MIDDLES]).clip(0),
        "alphabet": np.full(len(best), np.log1p(len(likeness.symbols))),
    }
    return Letters(style, chances, lettered, bare, clarity, evidence)


def _first_look(
    job: Job, forms_of: Callable[[Array], Array], crops: Array, vectors: Array, inside: Array
) -> tuple[Array, Style]:
    network, chances = job.models.glyphs(), np.zeros((len(crops), len(SYMBOLS)), np.float32)
    middles = crops[_MIDDLES]
    # A narrow letter may stand well to one side of its cell.
    unread = (
        np.where(inside, _most(np.abs(crops[:, 9:23, 4:28])), _most(np.abs(middles))) > FAINTEST
    )
    chances[~unread, BLANK_AT] = 1
    sample = cut.spread(np.flatnonzero(unread & inside), SAMPLE)
    unread[sample] = False
    forms = forms_of(crops[sample])
    style = spelling.likeliest_style(forms, network, job.language)
    chances[sample] = spelling.symbol_chances(forms, style)
    labels = _trusted(chances, FAIR)
    few = 0 < len(set(labels[labels >= 0])) <= SMALL_ALPHABET
    if few and not job.thorough and np.mean(labels[sample] >= 0) > FAIR:
        # With so few letters, plain twins of what the network has read need not go through it.
        twins = Likeness.among(vectors, labels).twins()
        plain = unread & (twins >= 0) & (_most(middles) > BOLD)
        chances[plain, twins[plain]] = 1
        unread &= ~plain
    read = np.append(sample, np.flatnonzero(unread))
    forms = np.vstack([forms, forms_of(crops[unread])])
    style = spelling.likeliest_style(forms[inside[read]], network, job.language)
    chances[read] = spelling.symbol_chances(forms, style)
    return chances, style


def _most(parts: Array) -> Array:
    """The greatest value in each. NumPy is slow to find it along short rows."""
    return np.asarray(parts.reshape(len(parts), -1).max(axis=1))


def _sort_stems(chances: Array, crops: Array) -> None:
    """A dotless i differs from an l only in height, which the page's other letters show."""
    best, stems = chances.argmax(axis=1), [SYMBOLS.index(letter) for letter in "IL"]
    tall = [cut.ink_height(crop) for crop in crops[np.isin(best, [*map(SYMBOLS.index, "BDHK")])]]
    for cell in np.flatnonzero(np.isin(best, stems)) if tall else ():
        is_tall = cut.ink_height(crops[cell]) > ASCENDS * np.median(tall)
        chances[cell, stems] = np.sort(chances[cell, stems])[:: 1 if is_tall else -1]


def _trusted(chances: Array, least: float) -> Array:
    best = chances.argmax(axis=1)
    return np.where((chances.max(axis=1) > least) & (best < FOREIGN_AT), best, -1)


def _weights(labels: Array, inside: Array, likeness: Likeness) -> Array:
    """(n, symbols): the page backs a letter that it shows elsewhere and that this one is like."""
    known = np.flatnonzero(labels >= 0)
    counts = np.bincount(labels[known], minlength=len(SYMBOLS))
    distinct, total = len(likeness.symbols), max(len(known), 1)
    # Good-Turing: letters met once tell how often a new one turns up.
    novel = (np.count_nonzero(counts == 1) + 1 / 3) * distinct / total / max(26 - distinct, 1)
    # In a wide alphabet, a letter that seems absent may be passing for another.
    unmet = np.clip(novel + (distinct > WIDE_ALPHABET), *UNMET)
    rare = np.where(PLAIN, 1, min(1, (counts[~PLAIN].sum() + 1 / 2) / 8))
    usual = np.where(PLAIN, counts * distinct / total, 1).clip(max=1)  # a rare letter is unlikelier
    weights = np.where(counts > 0, usual, unmet * rare).astype(np.float32)
    weights = np.tile(weights, (len(labels), 1))
    lone = known[counts[labels[known]] == 1]
    weights[lone, labels[lone]] *= unmet * rare[labels[lone]]
    weights[:, :FOREIGN_AT] *= (support := likeness.support(FOREIGN_AT))
    weights[:, FOREIGN_AT:BLANK_AT], weights[:, BLANK_AT] = 1 / 3, 1
    if 0 < distinct <= SMALL_ALPHABET and total > FAIR * inside.sum():
        # Among so few letters a foreign one is as unlikely as any new one, and a mark on a letter
        # makes it unlike its twins, which is no sign that it is junk.
        weights[:, FOREIGN_AT:JUNK_AT] = UNMET[0]
        weights[inside, JUNK_AT:] *= support[inside][:, likeness.symbols].max(axis=1)[:, None]
    return weights


def _confusable(chances: Array, inside: Array) -> Array:
    """If this font's G can pass for a C, then any C whose runner-up is a G is in some doubt."""
    best, others = chances.argmax(axis=1), chances[:, :FOREIGN_AT].copy()
    others[np.arange(len(best)), best.clip(max=FOREIGN_AT - 1)] = 0
    _, pairs = np.unique(best * FOREIGN_AT + others.argmax(axis=1), return_inverse=True)
    closest = np.zeros(len(best), np.float32)
    np.maximum.at(closest, pairs, others.max(axis=1) * inside)
    return np.asarray(np.sqrt(closest[pairs]))


def _stains(crops: Array, inside: Array) -> Array:
    """Shares of full ink, by which a letter is faded or its paper is more uneven than is usual."""
    bands = reduce(np.minimum, (crops[:, row::8] for row in range(0, 8, 2)))
    papers = reduce(np.minimum, (bands[..., col::8] for col in range(0, 8, 2)))  # of each block
    uneven = np.ptp(papers.reshape(len(crops), -1), axis=1)
    faded = 1 - _most(np.abs(crops[_MIDDLES]))
    return np.asarray(np.maximum(faded, uneven - np.median(uneven[inside])).clip(0, 1))
