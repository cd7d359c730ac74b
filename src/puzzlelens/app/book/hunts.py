"""Each book's hunt runs by itself, so that no reload or lost connection stops it."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar

from puzzlelens import InputError
from puzzlelens.app import disk
from puzzlelens.app.book import reports
from puzzlelens.app.book.reports import Question
from puzzlelens.app.book.store import Book, Contents
from puzzlelens.app.replies import Json
from puzzlelens.app.worker import Crash, Worker

T = TypeVar("T")
MOST_KEPT = 3  # idle hunts, each with a process; the rest are made again from the cache of readings
_TURNS = threading.Semaphore(2)  # hunts at once: each uses every core
_LOCK = threading.Lock()
_hunts: dict[str, Hunt] = {}  # by book, the last looked at last


class Hunt:
    def __init__(self, book: Book) -> None:
        self.book, self.worker, self.trouble = book, Worker(), ""
        # The last question that was answered, with its summary or else with an `error`.
        self.answered: tuple[Question | None, Json] = None, {}
        self._crashing: frozenset[str] = frozenset()  # entries
        self._asking: Question | None = None
        self._thread: threading.Thread | None = None
        self._forgotten = False

    def question(self, contents: Contents) -> Question:
        return Question(self.book, replace(contents, hints=[], hints_about=""), self._crashing)

    def update(self, patience: float = 0) -> None:
        """Take in new files, hunt if the book has changed, and wait so many seconds for it."""
        try:
            self.book.collect()
            self.trouble = ""
        except OSError as error:
            self.trouble = disk.trouble(error)
        with _LOCK:
            question, asking = self.question(self.book.read()), self._asking
            if not self._thread and question != self.answered[0]:
                self._thread = threading.Thread(target=self._run, daemon=True)
                self._thread.start()
            thread = self._thread
        if asking and not asking.files.keys() <= question.files.keys():
            self._cancel()  # it may be reading a long film that has been removed
        if thread:
            thread.join(patience)

    def ask(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a function of `reports` on the book as it is now."""
        return self.worker.call(function, self.question(self.book.read()), *arguments)

    def forget(self) -> None:
        self._forgotten = True
        self._cancel()

    def _cancel(self) -> None:
        self._asking = None
        self.worker.stop()

    def _run(self) -> None:
        with _TURNS:
            while question := self._next():
                try:
                    summary = self._summary(question)
                except Exception as error:  # the page must be told, whatever it was
                    summary = {"error": str(error)}
                if self._asking:
                    self.answered = question, summary

    def _next(self) -> Question | None:
        with _LOCK:
            self._asking = None
            with contextlib.suppress(InputError, OSError):
                question = self.question(self.book.read())
                if question != self.answered[0] and not self._forgotten:
                    self._asking = question
            self._thread = self._thread if self._asking else None
            return self._asking

    def _summary(self, question: Question) -> Json:
        if not question.contents.entries:
            return {}
        try:
            summary = self.worker.call(reports.summary, question)
        except Crash:
            # Which file was it? The others are in the cache by now, or will be.
            self._crashing |= {each for each in question.files if self._crashes(question, each)}
            raise InputError("Reading stopped unexpectedly. The book may be too large.") from None
        if any(each["unread"] for each in summary["files"]):
            with contextlib.suppress(OSError), self.book.edit() as contents:
                _settle_unread(contents, summary["files"])
        return summary

    def _crashes(self, question: Question, entry_id: str) -> bool:
        try:
            if self._asking:
                self.worker.call(reports.read_alone, question, entry_id)
        except Crash:
            return self._asking is not None
        return False


def _settle_unread(contents: Contents, files: list[Json]) -> None:
    """A file that cannot be read replaces nothing, and gives way to a later one of its name."""
    entries = {entry.id: (age, entry) for age, entry in enumerate(contents.entries)}
    read = {each["part"].partition("/")[0] for each in files if not each["unread"]}
    latest: dict[str, int] = {}
    unread = []
    for each in files:
        entry_id, _, member = each["part"].partition("/")
        if entry_id in entries:
            age, entry = entries[entry_id]
            name = PurePosixPath(member or entry.name).name
            latest[name] = max(age, latest.get(name, 0))
            entry.replaces = entry.replaces if entry_id in read else ""
            unread += [(each["part"], age, name)] * bool(each["unread"])
    for part, age, name in unread:
        if age < latest[name]:
            contents.remove(part)


def of(book: Book) -> Hunt:
    with _LOCK:
        hunt = _hunts[book.id] = _hunts.pop(book.id) if book.id in _hunts else Hunt(book)
        idle = [key for key, each in _hunts.items() if not each._thread][:-MOST_KEPT]
        old = [_hunts.pop(key) for key in idle]
    for each in old:
        each.forget()
    return hunt


def forget(book: Book | None = None) -> None:
    """This book's hunt, or else every one."""
    for key in [book.id] if book else list(_hunts):
        if hunt := _hunts.pop(key, None):
            hunt.forget()
