"""Users' paths. A file is written whole or not at all, and never over an input."""

import errno
import glob
import os
import secrets
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.windows import replace_mapped

UNFINISHED = ".unfinished"
OWN_OUTPUTS = ".keyness-outputs"
CORPUS_SUFFIX = ".keyness"
FilePath = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class FromFiles:
    """What can be saved later, and so has to remember which files to spare."""

    inputs: tuple[FilePath, ...] = field(default=(), kw_only=True)


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def user_path(path: FilePath) -> Path:
    """With ~ for the home folder, which no shell has expanded in Python or after --output=."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  (Path's own raises for ~$lock.docx)


def absolute(path: FilePath) -> str:
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111  (Path is slower)


def cache_home() -> Path:
    from platformdirs import user_cache_path

    chosen = os.environ.get("KEYNESS_CACHE_DIR")
    return user_path(chosen) if chosen else user_cache_path("spacy-keyness")


@contextmanager
def written_whole(given: FilePath, *, cached: bool = False) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once the block has ended without an error.

    A cached file is private to its user, and not worth waiting for the disk.
    """
    path = user_path(given)
    is_device = path.exists() and not path.is_file()
    path = path if is_device else path.resolve()
    draft = _draft_of(path)
    try:
        if is_device:
            with path.open("wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if cached:
                draft.chmod(0o600)
            elif path.is_file() and sys.platform != "win32":
                draft.chmod(path.stat().st_mode)
            yield file
            if not cached:
                file.flush()
                os.fsync(file.fileno())
        replace_mapped(draft, path, aside=_draft_of(path))
    except OSError as error:
        reason = str(error.strerror or error).rstrip(".")
        raise InputError(f"Cannot write {path}: {reason}. {_remedy(error, path)}") from None
    finally:
        if draft.exists():
            draft.unlink()


def _draft_of(path: Path) -> Path:
    return path.parent / f"{_draft_stem(path)}.{secrets.token_hex(4)}{UNFINISHED}"


def _draft_stem(path: Path) -> str:
    """A long name is cut, and its checksum keeps it apart from others that begin alike."""
    name = os.fsencode(path.name)
    return f".{path.name}" if len(name) <= 200 else f".{path.name[:40]}{zlib.crc32(name):08x}"


def remove_drafts(path: Path) -> None:
    """Those that killed runs have left. No other run may be writing this path."""
    path = path.resolve()
    for draft in path.parent.glob(f"{glob.escape(_draft_stem(path))}.????????{UNFINISHED}"):
        with suppress(OSError):  # Windows keeps a file that is still mapped.
            draft.unlink()


def _remedy(error: OSError, path: Path) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Make room, or name another path."
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.access(path, os.W_OK):
        return "Close it in Excel or whichever program has it open, or name another path."
    return "Name another path."


def inputs_of(source: Any) -> tuple[FilePath, ...]:
    """The path that is given, or those from which a corpus or a result was made."""
    if is_path(source):
        return (source,)
    return source.inputs if isinstance(source, FromFiles) else ()


def own_outputs(folder: Path) -> list[str]:
    """The names of the results that commands have written into this folder of texts."""
    try:
        return os.fsdecode((folder / OWN_OUTPUTS).read_bytes()).split("\n")
    except OSError:
        return []


@contextmanager
def sparing(inputs: Sequence[FilePath], outputs: Sequence[FilePath]) -> Iterator[None]:
    """No output takes an input's place, and one in a folder of texts is listed there as ours."""
    among = []
    for written in (user_path(path).resolve() for path in outputs):
        # Unlike Path's, this test is False for a text that was given in place of a path.
        read = [user_path(path) for path in inputs if os.path.exists(user_path(path))]  # noqa: PTH110
        # Not by name, since a Mac's folders have the same name in any case.
        above = filter(os.path.exists, written.parents)
        is_inside = any(folder.samefile(path) for folder in above for path in read)
        is_listed = written.name in own_outputs(written.parent)
        is_text = is_inside and not (is_listed or written.suffix == CORPUS_SUFFIX)
        if written.is_file() and (is_text or any(map(written.samefile, read))):
            raise OptionError(
                f"{written} is an input of this run, and would be lost. Write to another file."
            )
        among += [written] * is_inside
    yield
    for written in filter(Path.is_file, among):
        if written.name not in own_outputs(written.parent):
            with (written.parent / OWN_OUTPUTS).open("ab") as listing:
                listing.write(os.fsencode(written.name) + b"\n")


def text_bytes(paths: Sequence[Path], is_late: Callable[[], bool] = bool) -> int | None:
    """The size of the sources, where that says how much text they hold."""
    size = 0
    with suppress(OSError):
        for path in paths:
            for file in path.rglob("*.*") if path.is_dir() else [path]:
                if is_late() or file.suffix in (".gz", ".zip", ".pdf", ".docx"):
                    return None
                if file.suffix in (".txt", ".csv", ".tsv", ".jsonl"):
                    size += file.stat().st_size
    return size or None
