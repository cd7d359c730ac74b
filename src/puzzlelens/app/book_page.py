"""Book: hunt one word through many pages."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

import puzzlelens
from puzzlelens.app import state, widgets
from puzzlelens.app.state import File

ASKS = {
    "quarter": "Which quarter?",
    "direction": "Which direction?",
    "page": "Which page?",
    "cell": "Show me exactly where",
}


@dataclass
class Shelf:
    files: list[File] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)
    word: str = "FOX"
    pages: int | None = None
    report: puzzlelens.HuntReport | None = None  # None until the files have been hunted through
    told: int = 0  # hints
    confirming: bool = False
    uploads: int = 0

    def add(self, key: str) -> None:
        for upload in st.session_state.get(key) or ():
            if upload.file_id in self.taken:  # the uploader may report twice
                continue
            self.taken.add(upload.file_id)
            name = PurePosixPath(upload.name).name
            if name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini"):
                self.passed_over.append(upload.name)
            else:
                self.files.append(File(upload.name, upload.getvalue()))
        self.uploads, self.report = self.uploads + 1, None

    def clear(self) -> None:
        self.files, self.passed_over, self.report, self.told = [], [], None, 0

    def forget(self, names: set[str]) -> None:
        self.files, self.report = [file for file in self.files if file.name not in names], None


def show() -> None:
    shelf = state.held(Shelf)
    widgets.heading("Book", "Find the one hidden word in a whole book. Add retakes at any time.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word = st.text_input("Word", shelf.word, key="book-word", width=140)
        pages = st.number_input(
            "Pages in the book",
            1,
            5000,
            shelf.pages,
            key="book-pages",
            placeholder="If known",
            width=170,
        )
        folder = st.toggle("Pick a folder")
    if (word, pages) != (shelf.word, shelf.pages):
        shelf.word, shelf.pages, shelf.report, shelf.told = word, pages, None, 0
    key = f"book-{shelf.uploads}-{folder}"
    st.file_uploader(
        "Add retakes or more pages" if shelf.files else "Photos, a zip or a PDF",
        accept_multiple_files="directory" if folder else True,
        key=key,
        on_change=partial(shelf.add, key),
    )
    if shelf.files and (report := _hunted(shelf)):
        left, right = st.columns(2, gap="large")
        with left:
            widgets.notice(report.message, report.verdict)
            _hints(shelf, report)
        with right:
            _accounts(shelf, report)


def _hunted(shelf: Shelf) -> puzzlelens.HuntReport | None:
    if shelf.report is None:
        bar = st.progress(0.0, "Reading…")
        try:
            shelf.report = puzzlelens.hunt(
                shelf.files,
                shelf.word,
                pages=shelf.pages,
                model=state.model(),
                progress=lambda done, total: bar.progress(done / total, f"Read {done} of {total}"),
            )
        except puzzlelens.InputError as error:
            widgets.notice(str(error), "error")
        bar.empty()
    return shelf.report


def _hints(shelf: Shelf, report: puzzlelens.HuntReport) -> None:
    def step(told: int, confirming: bool) -> None:
        shelf.told, shelf.confirming = told, confirming

    hints = report.hints()
    for hint in list(hints.values())[: shelf.told]:
        widgets.notice(hint)
    if shelf.told >= len(hints):
        for picture in report.pictures():
            st.image(widgets.encoded(picture, "JPEG"), width="stretch", alt="The page, marked")
    elif shelf.confirming:
        widgets.notice("This gives the whole answer away. Are you sure?", "unsure")
        with st.container(horizontal=True):
            st.button("Yes, show me", type="primary", on_click=step, args=(len(hints), False))
            st.button("Not yet", on_click=step, args=(shelf.told, False))
    else:
        stage = list(hints)[shelf.told]
        last = stage == "cell"
        st.button(ASKS[stage], type="primary", on_click=step, args=(shelf.told + (not last), last))


def _accounts(shelf: Shelf, report: puzzlelens.HuntReport) -> None:
    states = report.page_states
    key = "".join(f'<span class="{s}">{n} {s}</span>' for s, n in Counter(states.values()).items())
    pages = "".join(f'<span class="{s}" title="{s}">{n}</span>' for n, s in states.items())
    st.html(f'<div class="map">{key}</div><div class="map pages">{pages}</div>')
    widgets.lines(report.advice)
    with st.expander(f"Every file ({len(shelf.files) + len(shelf.passed_over)})"):
        widgets.lines(
            [
                f"{widgets.source_of(page)}: page {page.printed_page or 'with no number'}"
                for page in report.pages
            ]
            + [f"{each['source']}: {each['message']}" for each in report.unread]
            + [f"{name}: a system file, passed over" for name in shelf.passed_over]
        )
    useless = {each["source"] for each in report.unread} - {page.source for page in report.pages}
    with st.container(horizontal=True):
        st.download_button(
            "Download report", report.to_html, "report.html", "text/html", on_click="ignore"
        )
        if useless & {file.name for file in shelf.files}:
            st.button("Remove unreadable files", on_click=shelf.forget, args=(useless,))
        st.button("Start again", on_click=shelf.clear)
