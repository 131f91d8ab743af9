"""Replacing a file that is mapped, which Windows allows only by a detour."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

_GENERIC_READ, _SHARE_READ_WRITE_DELETE, _OPEN_EXISTING = 0x8000_0000, 7, 3


def open_movable(path: str, flags: int) -> int:
    """An `opener` for reading, which leaves the file free to be renamed, as Unix always does."""
    if sys.platform != "win32":
        return os.open(path, flags)
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE, LPCWSTR, LPVOID

    create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create.argtypes, create.restype = (LPCWSTR, DWORD, DWORD, LPVOID, DWORD, DWORD, HANDLE), HANDLE
    name = os.fspath(path)
    handle = create(name, _GENERIC_READ, _SHARE_READ_WRITE_DELETE, None, _OPEN_EXISTING, 0, None)
    if handle == HANDLE(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, flags)


def replace_mapped(draft: Path, path: Path, aside: Path) -> None:
    """The old file moves aside, where those who have it open can still read it."""
    try:
        draft.replace(path)
    except PermissionError:
        if sys.platform != "win32" or not os.access(path, os.W_OK):
            raise
        path.rename(aside)
        try:
            draft.rename(path)
        except BaseException:
            aside.rename(path)
            raise
        with suppress(OSError):
            os.close(os.open(aside, os.O_RDONLY | os.O_TEMPORARY))  # It goes with its last reader.
