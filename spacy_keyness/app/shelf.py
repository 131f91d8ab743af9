"""The corpora in the user's data folder. docs/architecture.md describes the format."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path
from xxhash import xxh3_64_hexdigest

from spacy_keyness.app.limits import Refusal
from spacy_keyness.errors import InputError
from spacy_keyness.paths import user_path, written_whole

FORMAT_VERSION = 1

_ID = re.compile(r"[0-9a-f]{16}")


@dataclass
class Entry:
    """What is kept about a corpus, in its entry.json."""

    name: str
    added: float = field(default_factory=time.time)
    source: str | None = None
    """The user's own path, which is only ever read. Without it, the texts are in files/."""
    is_saved: bool = False
    """Whether that is a saved corpus, which is opened where it lies."""
    given: dict[str, Any] = field(default_factory=dict)
    """The options that only the command line may set, since they name paths."""
    options: dict[str, Any] = field(default_factory=dict)
    tagged: str | None = None
    """The name of our saved corpus."""
    fingerprint: str | None = None
    """Of the files and the options that it was made from."""
    docs: int | None = None
    words: int | None = None
    notes: list[str] = field(default_factory=list)


def data_folder() -> Path:
    chosen = os.environ.get("KEYNESS_DATA_DIR")
    return user_path(chosen).absolute() if chosen else user_data_path("spacy-keyness", False)


def write_json(path: Path, value: Any) -> None:
    with written_whole(path) as file:
        file.write(json.dumps(value, indent=1).encode())


class Shelf:
    """Every file is replaced whole and under one lock, so several servers can share the folder."""

    def __init__(self, folder: Path) -> None:
        self._corpora, self._scratches = folder / "corpora", folder / "scratch"
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for own in (self._corpora, self._scratches):
                own.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot write {folder}: {error.strerror}. Name another in KEYNESS_DATA_DIR."
            ) from None
        self._lock = FileLock(self._corpora / "lock")
        self.scratch = self._scratches / secrets.token_hex(8)
        """For this server's unfinished files. It is on the same disk, so they can be renamed."""

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Makes the scratch folder, and removes those of servers that were killed."""
        with self._lock:
            for other in self._scratches.iterdir():
                with suppress(OSError):
                    with FileLock(other / "lock", blocking=False):
                        pass
                    shutil.rmtree(other)
            self.scratch.mkdir(0o700)
            held = FileLock(self.scratch / "lock")
            held.acquire()
        try:
            yield
        finally:
            held.release()
            shutil.rmtree(self.scratch, ignore_errors=True)

    def draft(self) -> Path:
        return self.scratch / secrets.token_hex(8)

    @contextmanager
    def draft_folder(self) -> Iterator[Path]:
        (folder := self.draft()).mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def folder(self, id: str) -> Path:
        if not (_ID.fullmatch(id) and (self._corpora / id / "entry.json").is_file()):
            raise Refusal("There is no such corpus: it may have been removed. Choose another.", 404)
        return self._corpora / id

    def entry(self, id: str) -> Entry:
        path = self.folder(id) / "entry.json"
        try:
            stored = json.loads(path.read_bytes())
            if stored.pop("version") <= FORMAT_VERSION:
                return Entry(**stored)
        except (ValueError, TypeError, LookupError, AttributeError):
            raise Refusal(f"{path} is damaged. Remove the corpus, and add it again.", 409) from None
        raise Refusal("A later release of spacy-keyness made this corpus. Upgrade.", 409)

    def ids(self) -> list[str]:
        return [path.parent.name for path in self._corpora.glob("*/entry.json")]

    def add(self, entry: Entry, files: Path | None = None) -> str:
        """A path of the user's always gets the same id, and keeps what it had."""
        source = entry.source
        id = xxh3_64_hexdigest(os.fsencode(source)) if source else secrets.token_hex(8)
        with self.draft_folder() as draft:
            _write(draft, entry)
            if files is not None:
                files.rename(draft / "files")
            with self._lock:
                if not (self._corpora / id).exists():
                    draft.rename(self._corpora / id)
        return id

    @contextmanager
    def holding(self, id: str) -> Iterator[Path]:
        """The corpus's folder, which no server changes or removes meanwhile."""
        with self._lock:
            yield self.folder(id)

    @contextmanager
    def changing(self, id: str) -> Iterator[Entry]:
        with self.holding(id) as folder:
            yield (entry := self.entry(id))
            _write(folder, entry)
            for old in folder.glob("*.keyness"):
                if old.name != entry.tagged:
                    with suppress(OSError):  # Windows keeps a file that is still mapped.
                        old.unlink()

    def remove(self, id: str) -> None:
        with self.holding(id) as folder:
            (folder / "entry.json").unlink()
            with suppress(OSError):
                folder = folder.rename(self.draft())
        shutil.rmtree(folder, ignore_errors=True)

    def saved(self, id: str) -> Path | None:
        """The file that questions go to, once there is one."""
        entry = self.entry(id)
        if entry.tagged:
            return self.folder(id) / entry.tagged
        return Path(entry.source) if entry.source and entry.is_saved else None

    def texts(self, id: str) -> Path:
        """What the readers are given. One dropped file or folder is read as if it were named."""
        if source := self.entry(id).source:
            return Path(source)
        path = self.folder(id) / "files"
        if not path.is_dir():
            raise Refusal("This corpus has no files yet. Add some.", 409)
        while path.is_dir():
            inside = [name for name in os.listdir(path) if not name.startswith(".")]  # noqa: PTH208
            if len(inside) != 1:
                break
            path /= inside[0]
        return path


def _write(folder: Path, entry: Entry) -> None:
    write_json(folder / "entry.json", {"version": FORMAT_VERSION} | asdict(entry))
