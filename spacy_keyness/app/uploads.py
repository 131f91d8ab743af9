"""Dropped files. A name is only ever a name inside its corpus's own folder."""

import os
import re
import unicodedata
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Lock

from starlette.requests import Request

from spacy_keyness.app.limits import LIMITS, Refusal
from spacy_keyness.app.shelf import Shelf

_LONGEST_PART, _MOST_PARTS = 255, 32
_NOWHERE = re.compile(r"\A[A-Za-z]:|[\\\x00-\x1f\ud800-\udfff]|(?:\A|/)[. ]*(?:/|\Z)")
# Elsewhere these are honest names: a folder con/ may stand beside pro/.
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*]|[. ](?:/|\Z)|(?:\A|/)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *'
    r"(?:[./]|\Z)",
    re.IGNORECASE,
)


def parts_of(name: str, *, windows: bool = os.name == "nt") -> list[str]:
    if _NOWHERE.search(name) or (windows and _NOT_ON_WINDOWS.search(name)):
        raise Refusal(f"{name[:80]!r} cannot be a file's name here. Rename it, or drop a zip.")
    parts = unicodedata.normalize("NFC", name).split("/")
    is_long = len(name) > LIMITS["nameCharacters"] or len(parts) > _MOST_PARTS
    if is_long or any(len(part.encode()) > _LONGEST_PART for part in parts):
        raise Refusal(f"The name {name[:80]!r}… is too long. Shorten it, or drop a zip.")
    return parts


def files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            yield path.relative_to(folder).as_posix(), path


async def body_of(request: Request, most: int, refusal: str) -> AsyncIterator[bytes]:
    size = 0
    if int(request.headers.get("content-length", 0)) > most:
        raise Refusal(refusal, 413)
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most:
            raise Refusal(refusal, 413)
        yield chunk


@asynccontextmanager
async def received(chunks: AsyncIterator[bytes], draft: Path) -> AsyncIterator[Path]:
    try:
        with draft.open("xb") as file:
            async for chunk in chunks:
                file.write(chunk)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


class Uploads:
    """The files of one corpus. It counts as they come, so that each costs the same."""

    TOO_LARGE = (
        f"A corpus may have {LIMITS['files']:,} files and {LIMITS['corpusBytes'] / 1e9:g} GB here. "
        "Name a larger one in the command: keyness open FOLDER"
    )

    def __init__(self, shelf: Shelf, id: str) -> None:
        if shelf.entry(id).source:
            raise Refusal("This corpus is read where it lies. Put more files there.", 409)
        self._shelf, self._id, self._lock = shelf, id, Lock()
        self._sizes = {name: it.stat().st_size for name, it in files_in(shelf.folder(id) / "files")}
        self._spellings = {it.casefold(): it for name in self._sizes for it in _steps(name)}
        self._bytes = sum(self._sizes.values())

    def room_for(self, name: str) -> int:
        """In bytes. A file of the very same name is replaced."""
        name = "/".join(parts_of(name))
        for step in _steps(name):
            known = self._spellings.get(step.casefold())
            if known is not None and (known != step or (step in self._sizes) != (step == name)):
                raise Refusal(
                    f"{name[:80]!r} clashes with {known[:80]!r}, which the corpus has already. "
                    "Rename one, or drop a zip.",
                    409,
                )
        if name not in self._sizes and len(self._sizes) >= LIMITS["files"]:
            raise Refusal(self.TOO_LARGE, 413)
        return LIMITS["corpusBytes"] - self._bytes + self._sizes.get(name, 0)

    def keep(self, name: str, draft: Path) -> None:
        name, size = "/".join(parts_of(name)), draft.stat().st_size
        with self._lock, self._shelf.holding(self._id) as folder:
            if size > self.room_for(name):
                raise Refusal(self.TOO_LARGE, 413)
            path = folder / "files" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
            self._bytes += size - self._sizes.get(name, 0)
            self._sizes[name] = size
            self._spellings.update((step.casefold(), step) for step in _steps(name))


def _steps(name: str) -> list[str]:
    """`a`, `a/b` and `a/b/c` for the last."""
    return [name[: found.start()] for found in re.finditer(r"/|\Z", name)]
