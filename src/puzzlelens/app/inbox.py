"""Files on their way from a browser. Any step can be repeated, after a restart too.

An upload is a note, `ID.json`, and the bytes so far, `ID.part`. Once the bytes have been taken,
the note stays alone for a while, to tell a sender who asks again that all is done.
"""

import contextlib
import json
import shutil
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from puzzlelens import InputError
from puzzlelens.app import disk

FORMAT = 1
SPARE_BYTES = 200 * 2**20  # left free on the disk
STALE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Upload:
    id: Annotated[str, Field(pattern=disk.ID)]
    name: Annotated[str, Field(min_length=1, max_length=4096)]
    size: Annotated[int, Field(ge=0)]
    replaces: Annotated[str, Field(max_length=4096)] = ""  # a part of the book


@dataclass(frozen=True)
class Inbox:
    folder: Path
    most_bytes: int = 16 * 2**30  # of one upload

    def expect(self, uploads: Sequence[Upload]) -> dict[str, str]:
        """Note what is coming, and return why any of it cannot be taken, by id."""
        self.folder.mkdir(0o700, exist_ok=True)
        room, refused = shutil.disk_usage(self.folder).free - SPARE_BYTES, {}
        for upload in uploads:
            if self.find(upload.id):
                continue
            if upload.size > self.most_bytes:
                refused[upload.id] = f"It is past the limit of {self.most_bytes // 2**20:,} MB."
            elif upload.size > room:
                refused[upload.id] = "The computer's disk has no room for it."
            else:
                room -= upload.size
                self.path(upload).touch()
                note = {"format": FORMAT, "upload": asdict(upload), "time": time.time_ns()}
                disk.write_json(self.folder / f"{upload.id}.json", note)
        return refused

    def find(self, upload_id: str) -> Upload | None:
        return (self._note(upload_id) or (0, None))[1]

    def _note(self, upload_id: str) -> tuple[int, Upload] | None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            if disk.is_id(upload_id):
                note = json.loads((self.folder / f"{upload_id}.json").read_bytes())
                if note["format"] == FORMAT:
                    return note["time"], Upload(**note["upload"])
        return None

    def waiting(self) -> list[Upload]:
        """What has not been taken, whole or not, in the order in which it was picked."""
        notes = filter(None, (self._note(path.stem) for path in self.folder.glob("*.part")))
        return [upload for _, upload in sorted(notes, key=lambda note: note[0])]

    def path(self, upload: Upload) -> Path:
        return self.folder / f"{upload.id}.part"

    def received(self, upload: Upload) -> int:
        try:
            return self.path(upload).stat().st_size
        except FileNotFoundError:
            return upload.size

    def is_whole(self, upload: Upload) -> bool:
        return self.received(upload) == upload.size

    def append(self, upload: Upload, offset: int, piece: bytes) -> bool:
        """Only if the piece is the next one, for a cut request may still be trickling in."""
        if offset + len(piece) > upload.size:
            raise InputError(f"The file was said to have {upload.size:,} bytes, and has more.")
        if offset != self.received(upload):
            return False
        with self.path(upload).open("r+b") as file:
            file.seek(offset)
            file.write(piece)
        return True

    def drop(self, upload: Upload) -> None:
        self.path(upload).unlink(missing_ok=True)

    def give_up(self, upload_id: str) -> None:
        if (upload := self.find(upload_id)) and not self.is_whole(upload):
            (self.folder / f"{upload.id}.json").unlink(missing_ok=True)
            self.drop(upload)

    def take(self, upload_id: str) -> bytes:
        upload = self.find(upload_id)
        if not (upload and self.is_whole(upload) and self.path(upload).exists()):
            raise InputError("The file did not arrive whole. Add it again.")
        data = self.path(upload).read_bytes()
        self.drop(upload)
        return data

    def sweep(self) -> None:
        """Forget what nobody has come back for."""
        for path in self.folder.glob("*"):
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < time.time() - STALE_SECONDS:
                    path.unlink()


def photos() -> Inbox:
    """For the Solve page, which takes each photo off the disk as soon as it is whole."""
    return Inbox(disk.data_folder() / "photos", 512 * 2**20)
