"""Retrain the shipped models. This is what `make weights` runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from puzzlelens.synth.fonts import fonts_in
from puzzlelens.training import (
    clues,
    doubt,
    entries,
    finder,
    fitting,
    glyphs,
    judges,
    likeness,
    rules,
    symbols,
)
from puzzlelens.training.models import Card, train, write_model
from puzzlelens.vision.models import (
    BOARD_FILE,
    CLUE_FILE,
    DOUBT_FILE,
    ENTRY_FILE,
    FINDER_FILE,
    GLYPH_FILE,
    LIKENESS_FILE,
    RULE_FILE,
    SYMBOL_FILE,
    shipped,
)

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
MODELS = [
    "finder",
    "boards",
    "symbols",
    "glyphs",
    "rules",
    "clues",
    "entries",
    "shapes",
    "likeness",
    "doubt",
]


@click.command()
@click.argument("fonts", type=FOLDER)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--handwriting", type=FOLDER, help="Photos of filled Sudoku, with their labels.")
@click.option("--only", type=click.Choice(MODELS))
@click.option("--share", default=1.0, help="Of the usual data and steps: 0.01 tries it all out.")
def main(fonts: Path, out: Path, handwriting: Path | None, only: str | None, share: float) -> None:
    """A run that is stopped goes on from its last checkpoint, which is in OUT."""
    networks: list[tuple[str, Callable[..., tuple[bytes, Card]], int, float]] = [
        (FINDER_FILE, partial(finder.train, ruled=0.05), finder.STEPS, finder.RATE),
        (BOARD_FILE, partial(finder.train, ruled=0.22), finder.STEPS, finder.RATE),
        (SYMBOL_FILE, symbols.train, symbols.STEPS, symbols.RATE),
        (GLYPH_FILE, partial(glyphs.train, handwriting=handwriting), glyphs.STEPS, glyphs.RATE),
        (RULE_FILE, rules.train, rules.STEPS, rules.RATE),
        (CLUE_FILE, clues.train, clues.STEPS, clues.RATE),
        (ENTRY_FILE, partial(entries.train, handwriting=handwriting), entries.STEPS, entries.RATE),
    ]
    for name, trainer, steps, rate in networks:
        if only in (None, Path(name).stem):
            checkpoint = out / f".{name}.checkpoint"
            schedule = fitting.Schedule(
                round(share * steps), rate, 1, click.echo, checkpoint, share
            )
            # The last three are small enough to start from nothing.
            start = {} if name in (RULE_FILE, CLUE_FILE, ENTRY_FILE) else {"start": shipped(name)}
            onwards = partial(trainer, **start)
            write_model(out / name, *fitting.carded(onwards, fonts_in([fonts]), schedule))
            checkpoint.unlink()
            shipped.cache_clear()  # each later model weighs the word of those before it
    if only in (None, "shapes"):
        train(None, out, fonts=fonts, only="shapes", report=click.echo)
    for name, fit in ((LIKENESS_FILE, likeness.train), (DOUBT_FILE, doubt.train)):
        if only in (None, Path(name).stem):
            schedule = fitting.Schedule(judges.STEPS, judges.RATE, 1, click.echo, data_share=share)
            write_model(out / name, *fitting.carded(fit, fonts_in([fonts]), schedule))
            shipped.cache_clear()


if __name__ == "__main__":
    main()
