"""Solve: a picture in, the answer out."""

from __future__ import annotations

import base64
import json
import re
from functools import partial

import streamlit as st

import puzzlelens
from puzzlelens.app import editor, state, widgets
from puzzlelens.app.state import Desk, File, Puzzle

MOST_PASTED = 200 * 2**20  # bytes: what one message from the browser can carry
SHOWN = 1600  # pixels
OFFERS = {
    "gap": "A screenshot in any style. Get the shape under the ?, and the reasoning.",
    "wordsearch": "A photo of the whole page. The list is read too, and every word is ringed.",
    "sudoku": "A photo or a screenshot. The solution is written into the empty cells.",
}


def take_paste() -> bool:
    with st.container(key="paste"):
        pasted = widgets.component("paste")(
            key="pasted", data={"mostBytes": MOST_PASTED}, on_pasted_change=lambda: None
        ).pasted
    if pasted and pasted["content"] is None:
        widgets.notice("That is too large to paste; drop it on the page as a file.", "error")
        return False
    if pasted:
        state.held(Desk).take([File(str(pasted["name"]), base64.b64decode(pasted["content"]))])
    return bool(pasted)


def show() -> None:
    desk = state.held(Desk)
    widgets.heading(
        "puzzlelens", "Paste a picture of a puzzle anywhere (Ctrl+V), or drop one below."
    )
    _inputs(desk)
    if not desk.files:
        cards = (
            f"<div class=card><b>{widgets.KINDS[k]}</b><br>{v}</div>" for k, v in OFFERS.items()
        )
        st.html(f'<div class="cards offers">{"".join(cards)}</div>')
        st.caption("Everything is read on this computer. No picture goes anywhere else.")
        return
    puzzle = current(desk)
    left, right = st.columns([11, 9], gap="large")
    with right:
        if puzzle.result.kind:
            editor.show(puzzle)
        _overrides(desk)
    with left:
        _answer(desk, puzzle)


def _inputs(desk: Desk) -> None:
    def uploaded(key: str) -> None:
        if not key.endswith(f"-{desk.uploads}"):  # the uploader may report twice
            return
        files = st.session_state.get(key)
        if files := files if isinstance(files, list) else [files] if files else []:
            desk.take([File(file.name, file.getvalue()) for file in files])

    key = f"upload-{desk.uploads}"
    st.file_uploader(
        "A picture, PDF or typed grid",
        accept_multiple_files=True,
        key=key,
        on_change=partial(uploaded, key),
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.segmented_control(
            "Other ways",
            ["Camera", "Type a grid"],
            key=f"way-{desk.uploads}",
            label_visibility="collapsed",
        )
        examples_of_each(desk)
        st.space("stretch")
        desk.spoilers = st.toggle("Spoilers", desk.spoilers, key="spoilers")
    if way == "Camera":
        key = f"camera-{desk.uploads}"
        st.camera_input(
            "Fill the frame with the grid",
            key,
            on_change=partial(uploaded, key),
            resolution="1080p",
        )
    elif way:
        with st.form("typed", border=False):
            st.text_area(
                "One row on each line; . is an empty cell, and ? is the one asked for",
                key="typed-grid",
                height=180,
                placeholder="circle .      .\n.      ?      .\nsquare circle .",
            )
            st.form_submit_button(
                "Solve",
                type="primary",
                on_click=lambda: desk.take(
                    [File("Typed grid", st.session_state["typed-grid"].encode(errors="replace"))]
                ),
            )


def examples_of_each(desk: Desk) -> None:
    def take(kind: str) -> None:
        desk.take([File(f"{widgets.KINDS[kind]} example", puzzlelens.example(kind))])

    st.caption("Try an example:", width="content")
    for kind, name in widgets.KINDS.items():
        st.button(name, on_click=partial(take, kind))


def current(desk: Desk) -> Puzzle:
    """Read the files if need be, account for each, and let the person choose among them."""
    if desk.puzzles is None:
        with st.spinner("Reading…"):
            results = puzzlelens.solve(
                desk.files, kind=desk.kind, size=desk.size, model=state.model()
            )
        desk.puzzles = [Puzzle(result, result) for result in results]
        desk.chosen = next((index for index, each in enumerate(results) if each.kind), 0)
    puzzles = desk.puzzles
    if len(puzzles) > 1:
        names = [
            f"{n}. {widgets.source_of(each.first)}: {each.first.status.replace('_', ' ')}"
            for n, each in enumerate(puzzles, 1)
        ]
        key = f"chosen-{puzzles[0].key}"
        desk.chosen = names.index(
            st.selectbox(f"{len(puzzles)} results", names, desk.chosen, key=key)
        )
        failed = (each.first for each in puzzles if not each.first.kind)
        widgets.lines(f"{widgets.source_of(each)}: {each.message}" for each in failed)
    return puzzles[desk.chosen]


def _overrides(desk: Desk) -> None:
    with st.expander("Wrong kind or size?"), st.form(f"overrides-{desk.uploads}", border=False):
        kinds = [None, *widgets.KINDS]
        kind = st.selectbox(
            "Kind", kinds, kinds.index(desk.kind), lambda k: widgets.KINDS.get(k or "", "Any")
        )
        shown = "x".join(map(str, desk.size or ()))
        text = st.text_input("Size", shown, placeholder="Any, or rows x columns, as in 5 or 32x20")
        if st.form_submit_button("Read again"):
            sides = [int(side) for side in re.findall(r"[0-9]{1,3}", text)]
            if text.strip() and (len(sides) not in (1, 2) or min(sides) < 2):
                widgets.notice("Give the size as rows x columns, as in 5 or 32x20.", "error")
                return
            desk.kind, desk.size = kind, (sides[0], sides[-1]) if sides else None
            desk.puzzles = None
            st.rerun()


def _answer(desk: Desk, puzzle: Puzzle) -> None:
    result = puzzle.result
    if result.status == "error":
        widgets.notice(result.message, result.status, widgets.source_of(result))
        return
    verdict, picture = st.container(), st.container(key="picture")
    with st.container(horizontal=True, vertical_alignment="center"):
        hints = [] if desk.spoilers else result.hints()
        if hints and st.button("Next hint", type="primary"):
            puzzle.hints = min(puzzle.hints + 1, len(hints))
        draw = partial(
            result.overlay,
            hints=None if desk.spoilers else puzzle.hints,
            explain=result.kind == "gap",
        )
        st.download_button(
            "Download picture",
            lambda: widgets.encoded(draw()),
            "solved.png",
            "image/png",
            on_click="ignore",
        )
        st.download_button(
            "Download JSON",
            json.dumps(result.to_dict()),
            "solved.json",
            "application/json",
            on_click="ignore",
        )
    with verdict:
        about = widgets.source_of(result)
        if result.kind:
            about = (
                f"{widgets.KINDS[result.kind]}, {len(result.grid)}x{len(result.grid[0])} · {about}"
            )
        widgets.notice(result.message or _headline(result, desk.spoilers), result.status, about)
        widgets.lines([*result.warnings, *_corrections(result)])
        widgets.lines(hints[: puzzle.hints], "ol")
    picture.image(
        widgets.encoded(draw(most_side=SHOWN), "JPEG"),
        width="stretch",
        alt="The puzzle, with the answer",
    )
    if desk.spoilers:
        widgets.lines(result.summary if result.kind == "wordsearch" or result.message else ())
        widgets.lines(result.explain(), "ol")


def _headline(result: puzzlelens.Result, spoilers: bool) -> str:
    if result.status == "read":
        return "The grid was read. Type the words to find."
    if not spoilers:
        return "Solved. Ask for a hint when you want one."
    if result.kind != "wordsearch":
        return result.summary[0]
    words = result.to_dict()["words"]
    return f"Found all {len(words)} words." if len(words) > 1 else f"Found {words[0]}."


def _corrections(result: puzzlelens.Result) -> list[str]:
    return [
        f"Read {fix['to']}, not {fix['from']}: {fix['why']}."
        for fix in result.to_dict()["corrections"]
    ]
