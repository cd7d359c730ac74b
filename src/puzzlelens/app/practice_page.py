"""Practice: generated Gap puzzles, against the clock."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

import streamlit as st

import puzzlelens
from puzzlelens.app import state, widgets

LEVELS = {"Easy": 1, "Medium": 2, "Hard": 3, "Expert": 5}  # deductions
COLOURS = {"circle": "green", "triangle": "blue", "cross": "orange", "star": "violet"}
BASE_SECONDS, SECONDS_A_STEP = 20, 15


@dataclass
class Round:
    puzzle: Any = None
    settings: tuple[int, str] = (4, "Medium")
    started: float = 0
    took: float | None = None  # None while the clock runs
    choice: str | None = None
    right: int = 0
    played: int = 0

    @property
    def allowed(self) -> int:
        return BASE_SECONDS + SECONDS_A_STEP * len(self.puzzle.reasoning)

    def deal(self) -> None:
        self.puzzle = puzzlelens.practice(self.settings[0], LEVELS[self.settings[1]])
        self.started, self.took, self.choice = time.monotonic(), None, None

    def answer(self, choice: str | None) -> None:
        if self.took is None:
            self.took, self.choice = time.monotonic() - self.started, choice
            self.right, self.played = self.right + (choice == self.puzzle.answer), self.played + 1


def show() -> None:
    game = state.held(Round)
    widgets.heading("Practice", "No shape repeats in a row or a column. Which one is under the ?")
    with st.container(horizontal=True):
        size = st.segmented_control(
            "Size", [3, 4, 5, 6], default=game.settings[0], key="size", required=True
        )
        level = st.segmented_control(
            "Level", list(LEVELS), default=game.settings[1], key="level", required=True
        )
    if game.puzzle is None or (size, level) != game.settings:
        game.settings = size, level
        game.deal()
    puzzle, steps = game.puzzle, len(game.puzzle.reasoning)
    left, right = st.columns([2, 3], gap="large")
    left.image(
        puzzle.picture if game.took is None else puzzle.solution, width="stretch", alt="The board"
    )
    with right:
        with st.container(horizontal=True, key="options"):
            for name in puzzle.options:
                st.button(
                    f":{COLOURS.get(name, 'red')}[{widgets.SIGNS[name]}] {name}",
                    on_click=game.answer,
                    args=(name,),
                    disabled=game.took is not None,
                )
        if game.took is None:
            _clock(game)
        else:
            _outcome(game)
        st.caption(f"Deductions needed: {steps}. Score: {game.right} of {game.played}.")


@st.fragment(run_every=1)
def _clock(game: Round) -> None:
    left = game.allowed - (time.monotonic() - game.started)
    if left <= 0:
        game.answer(None)
        st.rerun()
    bar = f'<div class="clock"><div style="width: {left / game.allowed:.0%}"></div></div>'
    st.html(f'{bar}<p class="quiet">{left:.0f} seconds left</p>')


def _outcome(game: Round) -> None:
    puzzle = game.puzzle
    if game.choice == puzzle.answer:
        widgets.notice(f"Right, in {game.took:.0f} seconds.", "solved")
    else:
        why = puzzle.why_not[game.choice] if game.choice else "Time is up."
        widgets.notice(f"{why} The answer is {puzzle.answer}.", "error")
    widgets.lines(puzzle.reasoning, "ol")
    st.button("Next puzzle", type="primary", on_click=game.deal)
