"""The lab's one page. A visitor's picture lives in their session alone, and no cache is shared.

It writes nothing unless $PUZZLELENS_EXAMPLES names a folder, as `puzzlelens lab` has it do.
"""

import base64
import os
from uuid import uuid4

import streamlit as st

import puzzlelens
from puzzlelens import InputError, Result

STAGES = {
    "grey": "The picture in grey",
    "threshold": "Local contrast, which the finder is given",
    "marks": "The cells that the finder sees",
    "lattice": "The lattice: green seen, red inferred",
    "crops": "What the model is given",
}
EXAMPLES = {"gap": "Gap board", "wordsearch": "word search", "sudoku": "Sudoku"}
READERS = {"svm": "SVM", "template": "Templates", "geometry": "Geometry"}
PASTE = """export default ({ setTriggerValue }) => {
  document.onpaste = ({ clipboardData: { files: [file] } }) => {
    const reader = new FileReader();
    reader.onload = () => setTriggerValue("picture", reader.result.split(",")[1]);
    if (file) reader.readAsDataURL(file);
  };
}"""


def take(data: bytes) -> None:
    """A new `reading` makes the widgets forget the last picture's edits."""
    results = puzzlelens.solve(data, model=os.environ.get("PUZZLELENS_MODEL") or None)
    st.session_state.update(results=results, reading=uuid4().hex)


def intake() -> None:
    def uploaded() -> None:
        if st.session_state.upload:
            take(st.session_state.upload.getvalue())

    st.file_uploader("Upload a picture, or paste one anywhere", key="upload", on_change=uploaded)
    paste = st.components.v2.component("paste", js=PASTE)
    if pasted := paste(on_picture_change=lambda: None).picture:
        take(base64.b64decode(pasted))
    with st.container(horizontal=True):
        for kind, name in EXAMPLES.items():
            if st.button(f"Try a {name}"):
                take(puzzlelens.example(kind))


def answer(first: Result, key: str) -> None:
    if not first.kind:
        raise InputError(first.message)
    left, right = st.columns(2, gap="large")
    table = [{str(col): symbol for col, symbol in enumerate(row, 1)} for row in first.grid]
    right.caption("What was read. Change any cell to solve again; a dot is an empty cell.")
    grid = [[cell or "." for cell in row.values()] for row in right.data_editor(table, key=key)]
    cells = [
        (r, c) for r, row in enumerate(first.grid) for c, s in enumerate(row) if s != grid[r][c]
    ]
    words = None
    if first.kind == "wordsearch":
        listed = ", ".join(first.words)
        typed = right.text_area("Words to find", listed, key=f"words-{key}")
        words = None if typed == listed else puzzlelens.read_words(typed)
    result = first.corrected(grid, words)
    left.text("\n".join(filter(None, [result.message, *result.warnings, *result.summary])))
    left.image(result.overlay(close_up=True, most_side=1000), width="stretch")
    folder = os.environ.get("PUZZLELENS_EXAMPLES")
    if folder and right.button("Save corrected cells as examples", disabled=not cells):
        right.text(f"Examples saved in {folder}: {result.save_examples(folder, cells)}")


def xray(result: Result, key: str) -> None:
    readers = READERS if result.kind == "gap" else {"svm": "The network"}
    xrays = {name: result.xray(reader) for reader, name in readers.items()}
    first = next(iter(xrays.values()))
    if first.cells:
        views = first.cells
        least_sure = min(range(len(views)), key=lambda index: views[index].confidence)
        places = [f"row {view.cell[0] + 1}, column {view.cell[1] + 1}" for view in views]
        label = "Any cell; the least certain is picked first"
        at = places.index(st.selectbox(label, places, least_sure, key=f"cell-{key}"))
        view = views[at]
        pictures = {"Your view": view.person, "The model's": view.model, "Template": view.heat}
        shown = {caption: picture for caption, picture in pictures.items() if picture}
        st.image(list(shown.values()), list(shown), width=140)
        st.text(", ".join(f"{name} {value:g}" for name, value in view.measures.items()))
        said = {
            name: [f"{each.label} ({each.confidence:.0%})" for each in seen.cells]
            for name, seen in xrays.items()
        }
        used = [result.grid[row][col] for row, col in (each.cell for each in views)]
        st.dataframe({"Cell": places, "Label used": used, **said})
    names = [name for name in STAGES if name in first.stages]
    for name, column in zip(names, st.columns(len(names)), strict=True):
        column.image(first.stages[name], STAGES[name], "stretch")


def main() -> None:
    st.set_page_config("puzzlelens lab", layout="wide")
    st.title("puzzlelens lab")
    intake()
    if not (results := st.session_state.get("results")):
        return
    number = st.selectbox("Puzzle", range(1, len(results) + 1)) if len(results) > 1 else 1
    result, key = results[number - 1], f"{st.session_state.reading}-{number}"
    for tab, show in zip(st.tabs(["Answer", "X-ray"]), (answer, xray), strict=True):
        with tab:
            try:
                show(result, key)
            except (InputError, OSError) as error:
                st.text(str(error))


if __name__ == "__main__":
    main()
