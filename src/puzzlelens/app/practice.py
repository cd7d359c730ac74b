"""Practice: boards to play, and the rounds that have been played. The page runs the clock."""

import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

import puzzlelens
from puzzlelens.app import disk
from puzzlelens.app.replies import reply

FORMAT = 1
MOST_ROUNDS, MOST_CHARTED = 5_000, 200
RECENT = 10  # rounds of one kind, by which the player is judged
ERROR_SECONDS = 30  # what a wrong answer counts for, on top of its time
BASE_SECONDS, SECONDS_A_STEP = 20, 15
DRILLS = 0.5  # share of the rounds that are set on the player's weakest deduction
Level = Literal["Easy", "Medium", "Hard", "Expert"]

router = APIRouter(prefix="/practice", tags=["practice"])


class Played(BaseModel, allow_inf_nan=False):
    when: float = Field(default_factory=time.time)  # seconds since 1970
    size: int
    steps: int = Field(ge=1)
    technique: str  # the hardest deduction that it needed
    seconds: float = Field(ge=0)
    right: bool

    @property
    def pace(self) -> float:
        """Seconds for each deduction."""
        return self.seconds / self.steps


@router.get("/board")
def board(size: Annotated[int, Query(ge=3, le=6)], level: Level) -> Response:
    """A board with its answer and reasoning, so that the page judges the one that it shows."""
    steps = {"Easy": 1, "Medium": 2, "Hard": 3, "Expert": min(size, 5)}[level]
    # The longest chain that is readily found with each deduction as its hardest.
    reaches = {"last cell": 1, "naked single": 2 if size > 3 else 1, "hidden single": 5}
    technique = random.choice([name for name, most in reaches.items() if most >= steps])
    weak = weakest(_read() or [])
    if drill := weak in reaches and random.random() < DRILLS:
        technique, steps = weak, min(steps, reaches[weak])
    puzzle = puzzlelens.practice(size, steps, technique=technique)
    if not drill and len(puzzle.reasoning) < steps:  # the level matters more
        puzzle = puzzlelens.practice(size, steps)
    lines = [*map(" ".join, puzzle.grid), f"options: {' '.join(puzzle.options)}"]
    (solved,) = puzzlelens.solve("\n".join(lines).encode())
    return reply(
        {name: getattr(puzzle, name) for name in ("grid", "options", "answer", "technique")}
        | {
            "notes": solved.notes("explanation"),
            "steps": len(puzzle.reasoning),
            "seconds": BASE_SECONDS + SECONDS_A_STEP * len(puzzle.reasoning),
            "drill": _skill(puzzle.technique) if drill else "",
        }
    )


@router.get("/history")
def history() -> Response:
    """Time and errors for each kind of deduction, and the latest rounds."""
    rounds = _read() or []
    skills = [
        {
            "name": _skill(technique),
            "rounds": len(group),
            "errors": sum(not each.right for each in group),
            "pace": mean(each.pace for each in group[-RECENT:]),
        }
        for technique, group in _by_technique(rounds).items()
    ]
    latest = [
        {"skill": _skill(each.technique), "pace": each.pace, "right": each.right}
        for each in rounds[-MOST_CHARTED:]
    ]
    return reply({"skills": skills, "latest": latest, "count": len(rounds)})


@router.post("/history")
def add(played: Played) -> None:
    """A file that cannot be used is set aside, and never written over."""
    with disk.lock():
        if (rounds := _read()) is None:
            _path().replace(_path().with_name(f"practice-unread-{disk.new_id()[:8]}.json"))
        kept = [each.model_dump() for each in [*(rounds or ()), played][-MOST_ROUNDS:]]
        disk.write_json(_path(), {"format": FORMAT, "rounds": kept})


@router.delete("/history")
def forget() -> None:
    _path().unlink(missing_ok=True)


def weakest(rounds: Sequence[Played]) -> str:
    """The kind of deduction that has lately cost the most, once there are two to compare."""
    costs = {
        technique: mean(each.pace + ERROR_SECONDS * (not each.right) for each in group[-RECENT:])
        for technique, group in _by_technique(rounds).items()
    }
    return max(costs, key=costs.__getitem__) if len(costs) > 1 else ""


def _by_technique(rounds: Sequence[Played]) -> dict[str, list[Played]]:
    techniques = sorted({each.technique for each in rounds})
    return {name: [each for each in rounds if each.technique == name] for name in techniques}


def _skill(technique: str) -> str:
    return puzzlelens.Practice.SKILLS.get(technique, technique)


def _path() -> Path:
    return disk.data_folder() / "practice.json"


def _read() -> list[Played] | None:
    """None if there is a file that this version cannot use."""
    try:
        content = json.loads(_path().read_bytes())
        rounds = [Played(**each) for each in content["rounds"]]
        return rounds if content["format"] == FORMAT else None
    except FileNotFoundError:
        return []
    except (OSError, ValueError, KeyError, TypeError):
        return None
