"""puzzlelens hunt"""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import puzzlelens
from puzzlelens.cli import common
from puzzlelens.cli.outputs import Outputs

if TYPE_CHECKING:
    from puzzlelens import HuntReport

QUESTIONS = {
    "quarter": "Tell which quarter of the book?",
    "direction": "Tell the direction?",
    "page": "Tell the page?",
    "cell": "Tell exactly where?",
}


@click.command(
    epilog=common.examples(
        "hunt book/",
        "hunt book.pdf --reveal quarter",
        "hunt book/ retakes/ --pages 200 --report fox.html",
    )
)
@common.inputs
@click.option("--word", default="FOX", show_default=True, help="The word to hunt.")
@click.option(
    "--reveal",
    type=click.Choice(["quarter", "direction", "page", "all"]),
    help="Tell this much and no more. By default a terminal asks before each hint.",
)
@click.option(
    "--pages", type=click.IntRange(1), help="The book's length, to notice missing last pages."
)
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML report."
)
@click.option(
    "--jobs", type=click.IntRange(1), help="Worker processes; by default one for each core."
)
@click.option("--no-cache", is_flag=True, help="Neither use nor store earlier readings.")
@common.model
@common.as_json
def hunt(
    inputs: Sequence[str],
    word: str,
    reveal: str | None,
    pages: int | None,
    report: Path | None,
    jobs: int | None,
    no_cache: bool,
    model: Path | None,
    as_json: bool,
) -> int:
    """Find one word in a whole book of word searches.

    An INPUT is a photo, PDF, folder or zip.
    """
    outputs = Outputs(inputs if report else ())
    if report:
        outputs.check(report)
    with ExitStack() as stack:
        bars: list[Any] = []

        def progress(done: int, total: int) -> None:
            if not bars:
                bar = click.progressbar(
                    length=total, label="Reading", show_pos=True, file=sys.stderr
                )
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].pos)

        found = puzzlelens.hunt(
            inputs,
            word,
            pages=pages,
            jobs=jobs,
            cache=not no_cache,
            model=model,
            progress=progress if sys.stderr.isatty() else None,
        )
    for line in found.advice:
        common.warn(line)
    try:
        if report:
            outputs.write(report, found.to_html().encode())
    finally:  # a report that cannot be written does not cost the answer
        if as_json:
            click.echo(json.dumps(found.to_dict()))
        else:
            _tell(found, reveal)
    return common.DONE if found.verdict == "found" else common.UNSETTLED


def _tell(found: HuntReport, reveal: str | None) -> None:
    common.say(found.message, "green" if found.hits else "yellow", bold=True)
    asking = reveal is None and sys.stdin.isatty() and sys.stdout.isatty()
    for stage, hint in found.hints().items():
        if asking and not click.confirm(QUESTIONS[stage]):
            return
        common.say(hint)
        if stage == reveal:
            return
