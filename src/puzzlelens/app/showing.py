"""A result as the page takes it: pictures, sentences, and marks that it draws as SVG."""

from typing import Literal

import puzzlelens
from puzzlelens.app.replies import Json, data_url

Lesson = Literal["hints", "explanation"]
SIDE = 2400  # pixels
MOST_HINTS = 450  # each comes with all the marks so far, so their cost grows as the square


def picture(result: puzzlelens.Result) -> Json:
    view = result.view(most_side=SIDE)
    cells = view.geometry["cells"] if view.geometry else []
    return {"url": data_url(view.picture, "JPEG"), "size": view.picture.size, "cells": cells}


def pictured(result: puzzlelens.Result) -> Json:
    """The record, and a picture of each symbol that it names."""
    symbols = {name: data_url(each) for name, each in result.symbols().items()}
    return {"record": result.to_dict(), "symbols": symbols}


def answer(result: puzzlelens.Result) -> Json:
    return pictured(result) | {
        "check": result.check(),
        "answerMarks": result.marks(explain=result.kind == "gap"),
        "checkMarks": result.marks(hints=0, check=True),
        "ruleMarks": result.marks(rules=True) if result.entries else [],
    }


def steps(result: puzzlelens.Result, lesson: Lesson) -> Json:
    """Steps share most of their marks, so each has only their places in one list."""
    hinted, told = lesson == "hints", []
    places: dict[str, tuple[int, puzzlelens.Mark]] = {}
    for count, note in enumerate(result.notes(lesson)[: MOST_HINTS if hinted else None], 1):
        marks = result.marks(hints=count, check=True) if hinted else result.marks(step=count)
        own = [places.setdefault(str(mark), (len(places), mark))[0] for mark in marks]
        told.append({"parts": note["parts"], "number": note["number"], "marks": own})
    return {"steps": told, "marks": [mark for _, mark in places.values()], "grade": result.grade}
