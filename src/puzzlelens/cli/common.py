"""What the commands share: exit codes, options and safe printing."""

from __future__ import annotations

import re
from pathlib import Path

import click

DONE, UNSETTLED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

inputs = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON for scripts.")
kind = click.option(
    "--kind", type=click.Choice(["wordsearch", "gap", "sudoku"]), help="Look for this kind only."
)
model = click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder written by `puzzlelens train`.",
)


def examples(*calls: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  puzzlelens {call}" for call in calls)


def plain(text: str) -> str:
    """File names and words may hold characters that a terminal would act on."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(text: str, colour: str | None = None, bold: bool = False) -> None:
    click.secho(plain(text), fg=colour, bold=bold or None)


def warn(text: str) -> None:
    click.secho(plain(text), fg="yellow", err=True)
