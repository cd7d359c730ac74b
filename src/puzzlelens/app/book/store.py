"""Books on disk. A book is a folder: `book.json`, its `files`, and the `uploads` on their way."""

import contextlib
import filecmp
import json
import shutil
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter

import puzzlelens
from puzzlelens import InputError
from puzzlelens.app import disk
from puzzlelens.app.inbox import STALE_SECONDS, Inbox, Upload

FORMAT = 2
HINTS_OF_FORMAT_1 = ["quarter", "direction", "page", "cell"]  # it kept only their count
SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass
class Entry:
    """One file as it was added. Its name is only ever shown."""

    id: str
    name: str
    without: list[str] = field(default_factory=list)  # of a zip: the members that were removed
    replaces: str = ""  # a part that is kept, but left out for as long as this file is here


@dataclass(frozen=True)
class Correction:
    page: int
    row: int
    col: int
    symbol: str
    part: str  # the id of the picture that the person looked at


@dataclass
class Contents:
    """All that a person has put into a book. What is shown of it follows from this alone.

    A *part* is what can be removed: a file, or one in a zip. Its id is the entry's, and then any
    path within the zip. Its *source* is the name under which a hunt reports it.
    """

    word: str = "FOX"
    pages: int | None = None
    size: str = ""  # of the grids, as it was typed
    entries: list[Entry] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # system files
    corrections: list[Correction] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)  # the stages that have been told
    hints_about: str = ""  # hints told of other places do not count

    def replaced(self) -> set[str]:
        return {entry.replaces for entry in self.entries}

    def named(self) -> dict[str, Entry]:
        """The files that are read, by source. Files of one name are numbered."""
        named: dict[str, Entry] = {}
        replaced = self.replaced()
        for entry in (entry for entry in self.entries if entry.id not in replaced):
            source, count = entry.name, 1
            while source in named:
                count += 1
                source = f"{entry.name} ({count})"
            named[source] = entry
        return named

    def parts(self, sources: Iterable[str]) -> dict[str, str]:
        named, parts = self.named(), {}
        for source in sources:
            name = source
            while name and name not in named:
                name = name.rpartition("/")[0]
            parts[source] = named[name].id + source.removeprefix(name) if name else ""
        return parts

    def remove(self, part: str) -> None:
        """With its corrections, and with any picture that it replaced."""
        entry_id, _, member = part.partition("/")
        self.corrections = [c for c in self.corrections if not f"{c.part}/".startswith(f"{part}/")]
        for entry in [entry for entry in self.entries if entry.id == entry_id]:
            if member:
                entry.without.append(member)
            else:
                self.entries.remove(entry)
                self.remove(entry.replaces)

    def undo_replacement(self, entry_id: str) -> None:
        for entry in [entry for entry in self.entries if entry.id == entry_id and entry.replaces]:
            entry.replaces = ""
            self.remove(entry_id)


_CONTENTS = TypeAdapter(Contents)


@dataclass(frozen=True)
class Book:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def inbox(self) -> Inbox:
        return Inbox(self.folder / "uploads")

    @property
    def _index(self) -> Path:
        return self.folder / "book.json"

    def _path(self, entry_id: str) -> Path:
        return self.folder / "files" / entry_id

    def exists(self) -> bool:
        return self._index.exists()

    def changed_at(self) -> float:
        return self._index.stat().st_mtime

    def read(self) -> Contents:
        try:
            stored = json.loads(self._index.read_bytes())
            if stored["format"] == 1:
                stored["hints"] = HINTS_OF_FORMAT_1[: stored.get("hints_told", 0)]
            if stored["format"] <= FORMAT:
                return _CONTENTS.validate_python(stored)
        except FileNotFoundError:
            raise InputError("This book has been deleted.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(
                f"This book's index is damaged. Its files are in {self.folder}."
            ) from None
        raise InputError("This book was saved by a newer puzzlelens; upgrade to open it.")

    def write(self, contents: Contents) -> None:
        disk.write_json(self._index, {"format": FORMAT, **asdict(contents)})

    @contextlib.contextmanager
    def edit(self) -> Iterator[Contents]:
        """A file that the edit takes out is deleted first, which makes room on a full disk."""
        with disk.lock():
            contents = self.read()
            before = {entry.id for entry in contents.entries}
            yield contents
            for entry_id in before - {entry.id for entry in contents.entries}:
                self._path(entry_id).unlink(missing_ok=True)
            self.write(contents)

    def files(self, contents: Contents) -> dict[str, puzzlelens.NamedFile]:
        """Those that are read, by their entries' ids."""
        replaced, files = [part.partition("/") for part in contents.replaced()], {}
        for name, entry in contents.named().items():
            members = [*entry.without, *(member for of, _, member in replaced if of == entry.id)]
            without = frozenset(f"{name}/{member}" for member in members)
            files[entry.id] = puzzlelens.NamedFile(self._path(entry.id), name, without)
        return files

    def add_picture(self, name: str, data: bytes) -> None:
        with self.edit() as contents:
            entry = Entry(disk.new_id(), name)
            self._path(entry.id).write_bytes(data)
            contents.entries.append(entry)

    def collect(self) -> None:
        """Take in the uploads that have arrived whole."""
        if not any(map(self.inbox.is_whole, self.inbox.waiting())):
            return
        with disk.lock():
            arrived = list(filter(self.inbox.is_whole, self.inbox.waiting()))
            # The index is written first, so that after a crash the rest is simply done again.
            with self.edit() as contents:
                kept = [upload for upload in arrived if self._enter(contents, upload)]
            for upload in arrived:
                if upload in kept:
                    self.inbox.path(upload).replace(self._path(upload.id))
                self.inbox.drop(upload)

    def _enter(self, contents: Contents, upload: Upload) -> bool:
        ids = [entry.id for entry in contents.entries]
        if upload.id in ids:
            return True
        name = PurePosixPath(upload.name).name
        if name.startswith(".") or name.lower() in SYSTEM_FILES:
            contents.passed_over = sorted({*contents.passed_over, upload.name})
            return False
        namesakes = (entry for entry in contents.named().values() if entry.name == upload.name)
        twin = next((entry for entry in namesakes if self._is_copy(entry, upload)), None)
        if twin and upload.replaces.partition("/")[0] in ("", twin.id):
            twin.without.clear()
            return False
        place = ids.index(upload.replaces) + 1 if upload.replaces in ids else len(ids)
        contents.entries.insert(place, Entry(upload.id, upload.name, replaces=upload.replaces))
        return True

    def _is_copy(self, entry: Entry, upload: Upload) -> bool:
        path = self._path(entry.id)
        return path.exists() and filecmp.cmp(path, self.inbox.path(upload), shallow=False)

    def delete(self) -> None:
        with contextlib.suppress(OSError), disk.lock():  # a full disk may refuse even a lock
            self._index.unlink()
        shutil.rmtree(self.folder, ignore_errors=True)


def _shelf() -> Path:
    return disk.data_folder() / "books"


def create() -> Book:
    book = Book(disk.private_folder("books") / disk.new_id())
    (book.folder / "files").mkdir(parents=True)
    book.write(Contents())
    return book


def find(book_id: str) -> Book | None:
    return book if disk.is_id(book_id) and (book := Book(_shelf() / book_id)).exists() else None


def every() -> list[tuple[Book, Contents]]:
    """Those that can be opened, the latest first."""
    found = []
    for book in filter(None, (find(folder.name) for folder in _shelf().glob("*"))):
        with contextlib.suppress(InputError, OSError):
            found.append((book.changed_at(), book, book.read()))
    return [each[1:] for each in sorted(found, key=lambda each: -each[0])]


def sweep() -> None:
    """Delete the books that were begun long ago and never given a file."""
    for book, _ in every():
        with contextlib.suppress(InputError, OSError), disk.lock():
            book.collect()
            book.inbox.sweep()
            stale = book.changed_at() < time.time() - STALE_SECONDS
            if stale and not book.read().entries and not book.inbox.waiting():
                book.delete()
