"""The files that a source holds: folders walked, archives opened, standard input kept."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from spacy_keyness.errors import InputError
from spacy_keyness.paths import own_outputs, user_path
from spacy_keyness.read.log import PASSED_OVER, Log, one_line

ALWAYS_UNPACKED = 32 * 2**20
"""An archive may unpack to this many bytes, or to MOST_RATIO times its size if that is more."""
MOST_RATIO = 100

STANDARD_INPUT = "standard input"
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_COMPRESSIONS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_PACKED = (".zip", *_COMPRESSIONS)
_SYSTEM = re.compile(
    r"\.|~\$|(?:__MACOSX|__pycache__|thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|Icon\r|.*~)\Z", re.I
)
_SUFFIX = re.compile(r"\.(?=\d?[A-Za-z])[A-Za-z0-9]{1,8}\Z")


@dataclass(frozen=True)
class File:
    """Bytes that can be read more than once."""

    id: str
    """The path below the source's root."""
    label: str
    """What messages call it."""
    suffix: str
    """In lower case, without that of the compression; empty if there is none."""
    open: Callable[[], IO[bytes]]
    path: str | None = None
    """Where the very bytes are on disk, for libraries that read a part at a time."""

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()


def without_suffix(name: str) -> str:
    """`a/b.txt` and `a/b.txt.gz` as `a/b`."""
    if _suffix(name) in _COMPRESSIONS:
        name = _SUFFIX.sub("", name)
    return _SUFFIX.sub("", name)


def unreadable(label: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{label} cannot be read: {error.strerror}.")
    return InputError(f"{label} is damaged or is not what its name says ({one_line(error)}).")


@contextmanager
def unzipping(label: str) -> Iterator[None]:
    """A damaged zip file makes the library raise more than its own error."""
    try:
        yield
    except InputError:
        raise
    except (*READ_ERRORS, ValueError, RuntimeError) as error:
        raise unreadable(label, error) from None


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def single_file(path: Path) -> File:
    if not path.exists():
        raise InputError(f"There is no file or folder {one_line(path)}. Check the path.")
    return _file_on_disk(str(path), path.name)


def list_files(source: str | os.PathLike[str], log: Log, stack: ExitStack) -> list[File]:
    """The source's files in a fixed order. They can be opened until `stack` is closed."""
    path = user_path(source)
    if str(source) == "-":
        return [_spool(sys.stdin.buffer, "stdin", STANDARD_INPUT, stack)]
    if path.is_dir():
        return list(_walk(str(path), "", set(), log, _Archives(stack)))
    file = single_file(path)
    if is_collection(path):
        return _Archives(stack).members(str(path), "")
    if not path.is_file():
        # A pipe, such as the shell's <(...), can be read only once.
        return [_spool(stack.enter_context(file.open()), file.id, file.label, stack)]
    return [file]


def office_package(file: File) -> io.BytesIO:
    """The bytes of a Word or Excel file, once it is known to be within an archive's limit."""
    data = io.BytesIO(file.read())
    with unzipping(file.label):
        if zipfile.is_zipfile(data):
            with zipfile.ZipFile(data) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
            check_unpacked_size(file.label, unpacked, len(data.getbuffer()))
    data.seek(0)
    return data


def _suffix(name: str) -> str:
    found = _SUFFIX.search(name)
    return found[0].lower() if found else ""


def _printable(name: str) -> str:
    """One spelling of a name on every system, even if its bytes are no text."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", os.fsencode(name).decode("utf-8", "backslashreplace"))


def _file_on_disk(path: str, below_root: str) -> File:
    label, suffix = one_line(_printable(path)), _suffix(path)
    if suffix in _COMPRESSIONS:
        opener = partial(_unpack, path, label, _COMPRESSIONS[suffix])
        return File(_printable(below_root), label, _suffix(path[: -len(suffix)]), opener)
    return File(_printable(below_root), label, suffix, lambda: Path(path).open("rb"), path)


def _spool(stream: IO[bytes], name: str, label: str, stack: ExitStack) -> File:
    path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "input"
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return File(name, label, "", lambda: path.open("rb"), str(path))


def _walk(
    folder: str, prefix: str, seen: set[str], log: Log, archives: "_Archives"
) -> Iterator[File]:
    seen.add(os.path.realpath(folder))
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing if not _SYSTEM.match(entry.name)}
    except OSError as error:
        log.fail(unreadable(folder, error), "a folder")
        return
    for name in sorted(entries.keys() & own_outputs(Path(folder))):
        log.add("Passed over as written by keyness", _printable(prefix + name))
        del entries[name]
    # Links come last, so that a folder reached both ways keeps its own name.
    for name in sorted(entries, key=lambda name: (entries[name].is_symlink(), name)):
        entry, below_root, suffix = entries[name], prefix + name, _suffix(name)
        try:
            if entry.is_dir():
                if name.endswith(".keyness"):
                    log.add(PASSED_OVER, _printable(below_root))
                elif os.path.realpath(entry.path) in seen:
                    log.add("Passed over as read already by another path", _printable(below_root))
                else:
                    yield from _walk(entry.path, below_root + "/", seen, log, archives)
            elif not entry.is_file():
                entry.stat()  # A broken link is an error; a socket or a pipe is not.
                log.add(PASSED_OVER, _printable(below_root))
            elif suffix in _PACKED and name[: -len(suffix)] in entries:
                log.add("Passed over as lying beside an unpacked copy", _printable(below_root))
            elif suffix == ".zip":
                yield from archives.members(entry.path, _printable(below_root) + "/")
            else:
                yield _file_on_disk(entry.path, below_root)
        except OSError as error:
            log.fail(unreadable(entry.path, error), "a file")
        except InputError as error:
            log.fail(error, "an archive")


def check_unpacked_size(label: str, unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED, MOST_RATIO * packed):
        raise InputError(
            f"{label} unpacks to over {ALWAYS_UNPACKED >> 20} MB and over {MOST_RATIO} times its "
            "size, which is the limit. If you trust it, unpack it yourself or save it as text."
        )


class _Unpacking(io.RawIOBase):
    """A compressed stream, whose size is known only as it is read."""

    def __init__(self, path: str, label: str, unpack: Callable[..., Any]) -> None:
        self._packed = Path(path).open("rb")  # noqa: SIM115
        self._stream, self._label = unpack(self._packed), label

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        check_unpacked_size(self._label, self._stream.tell(), self._packed.tell())
        return count

    def close(self) -> None:
        if hasattr(self, "_packed"):
            self._packed.close()
        super().close()


def _unpack(path: str, label: str, unpack: Callable[..., Any]) -> IO[bytes]:
    return io.BufferedReader(_Unpacking(path, label, unpack))


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, which Python then reads as code page 437."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


class _Archives:
    """Keeps one zip file open at a time, however many a folder has."""

    def __init__(self, stack: ExitStack) -> None:
        self._current: zipfile.ZipFile | None = None
        stack.callback(self._close)

    def members(self, path: str, prefix: str) -> list[File]:
        with unzipping(path):
            members = self._archive(path).infolist()
        check_unpacked_size(
            path, sum(member.file_size for member in members), Path(path).stat().st_size
        )
        named = {}
        for member in members:
            parts = [part for part in re.split(r"[/\\]", _member_name(member)) if part.strip(".")]
            if parts and not member.is_dir() and not any(map(_SYSTEM.match, parts)):
                if tuple(parts) in named:
                    raise InputError(f"{path} holds {one_line(member.filename)} twice. Unpack it.")
                named[tuple(parts)] = member
        # Zipping a folder puts everything below that folder's name.
        wrapped = len({parts[0] for parts in named}) == 1 and min(map(len, named)) > 1
        files = []
        for key, member in sorted(named.items()):
            below_root = prefix + unicodedata.normalize("NFC", "/".join(key[wrapped:]))
            label = one_line(f"{_printable(path)}/{_member_name(member)}")
            suffix = _suffix(key[-1])
            if any(part.endswith(".keyness") for part in key[:-1]):
                suffix = ".keyness"
            elif suffix in _PACKED:
                suffix = ""  # So that it is opened, and refused, as any bad file is.
            files.append(File(below_root, label, suffix, partial(self._open, path, member, label)))
        return files

    def _open(self, path: str, member: zipfile.ZipInfo, label: str) -> IO[bytes]:
        if _suffix(member.filename) in _PACKED:
            raise InputError(f"{label} is an archive inside an archive. Unpack the outer one.")
        with unzipping(label):
            try:
                return self._archive(path).open(member)
            except RuntimeError:
                raise InputError(
                    f"{label} has a password or an unusual compression. Unpack it first."
                ) from None

    def _archive(self, path: str) -> zipfile.ZipFile:
        if self._current is None or self._current.filename != path:
            self._close()
            self._current = zipfile.ZipFile(path)
        return self._current

    def _close(self) -> None:
        if self._current is not None:
            self._current.close()
            self._current = None
