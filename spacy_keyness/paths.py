"""Writing a file so that it is either whole or not there, and is never read as a text."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from spacy_keyness.errors import InputError

UNFINISHED = ".unfinished"
OWN_OUTPUTS = ".keyness-outputs"


@contextmanager
def written_whole(path: Path, *, cached: bool = False) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once the block has ended without an error.

    A cached file is private to its user, and not worth waiting for the disk.
    """
    is_device = path.exists() and not path.is_file()
    path = path if is_device else path.resolve()
    draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}{UNFINISHED}")
    try:
        if is_device:
            with path.open("wb") as file:
                yield file
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            if cached:
                draft.chmod(0o600)
            elif path.is_file():
                draft.chmod(path.stat().st_mode)
            yield file
            if not cached:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Make room, or name another path."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()


def own_outputs(folder: Path) -> list[str]:
    """The names of the results that commands have written into this folder of texts."""
    try:
        return os.fsdecode((folder / OWN_OUTPUTS).read_bytes()).split("\n")
    except OSError:
        return []


def mark_as_own_output(path: Path) -> None:
    if path.name not in own_outputs(path.parent):
        with (path.parent / OWN_OUTPUTS).open("ab") as listing:
            listing.write(os.fsencode(path.name) + b"\n")
