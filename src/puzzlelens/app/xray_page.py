"""X-ray: what the reader saw at each stage."""

from __future__ import annotations

from html import escape
from typing import Any

import streamlit as st

import puzzlelens
from puzzlelens.app import solve_page, state, widgets
from puzzlelens.app.state import Desk

STAGES = {
    "grey": "The picture in grey",
    "threshold": "Ink, or the borders of cells",
    "marks": "Separate marks",
    "lattice": "The lattice: green seen, red inferred",
    "crops": "What the model is given",
}
READERS = {"svm": "SVM", "template": "Templates", "geometry": "Geometry"}
MOST_CARDS = 144


def show() -> None:
    desk = state.held(Desk)
    widgets.heading(
        "X-ray", "Each stage of the reading, and each cell as you and the model see it."
    )
    if not desk.files:
        widgets.notice("There is no picture yet. Paste one, or try an example.")
        with st.container(horizontal=True, vertical_alignment="center"):
            solve_page.examples_of_each(desk)
        return
    result = solve_page.current(desk).first
    reader = "svm"
    if result.kind == "gap":
        chosen = st.segmented_control(
            "Shape reader", READERS, default=reader, required=True, format_func=READERS.__getitem__
        )
        reader = str(chosen)
    try:
        xray = result.xray(reader)
    except puzzlelens.InputError as error:
        widgets.notice(str(error), "error", widgets.source_of(result))
        return
    if not result.kind:
        widgets.notice(result.message, result.status, widgets.source_of(result))
    names = [name for name in STAGES if name in xray.stages]
    for number, (name, column) in enumerate(zip(names, st.columns(len(names)), strict=True), 1):
        column.image(
            widgets.encoded(xray.stages[name], "JPEG"), f"{number} · {STAGES[name]}", "stretch"
        )
    cells = xray.cells
    if len(cells) > MOST_CARDS:
        st.caption(f"The {MOST_CARDS} least certain of {len(cells)} cells.")
        cells = sorted(cells, key=lambda view: view.confidence)[:MOST_CARDS]
    if cells:
        heat = ", and where the best template matches" if result.kind == "gap" else ""
        st.markdown(f"**Cells** :gray[Your view, the model's view{heat}.]")
        width = "10rem" if result.kind == "gap" else "6.5rem"
        cards = "".join(_card(view, view.cell in result.doubtful) for view in cells)
        st.html(f'<div class="cards" style="--card: {width}">{cards}</div>')


def _card(view: Any, doubtful: bool) -> str:
    pictures = filter(None, (view.person, view.model, view.heat))
    images = "".join(f'<img alt="" src="{widgets.data_url(picture)}">' for picture in pictures)
    measures = "".join(f" · {name}&nbsp;{value:g}" for name, value in view.measures.items())
    label = "empty" if view.label == "." else view.label
    return (
        f'<div class="card {"doubtful" * doubtful}"><div class="views">{images}</div>'
        f"<b>{escape(label)}</b> {view.confidence:.0%}"
        f'<div class="quiet">row {view.cell[0] + 1}, col {view.cell[1] + 1}{measures}</div></div>'
    )
