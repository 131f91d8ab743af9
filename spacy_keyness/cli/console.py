"""Data to standard output; notes, errors and progress to standard error."""

import os
import shutil
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from spacy_keyness.output.view import printable
from spacy_keyness.paths import text_bytes, user_path

_PATIENCE_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def write_data(text: str) -> None:
    if sys.stdout.isatty():
        text = "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))
    sys.stdout.write(text)


def is_standard_output(path: str) -> bool:
    """As /dev/stdout is."""
    with suppress(OSError, ValueError):
        return os.path.samestat(user_path(path).stat(), os.fstat(sys.stdout.fileno()))
    return False


def terminal_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def shows_styles() -> bool:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return sys.stdout.isatty() and not is_plain and not _is_old_console()


def _is_old_console() -> bool:
    """One that would print escape codes as they are."""
    if sys.platform != "win32":
        return False
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


class ProgressBar:
    """Appears only on a terminal, and only once the work has lasted a second."""

    def __init__(self, sources: Iterable[object], *, quiet: bool) -> None:
        self._paths = [user_path(source) for source in sources if isinstance(source, str)]
        self._characters = 0
        self._finished = threading.Event()
        self._thread = None
        if sys.stderr.isatty() and not quiet:
            self._thread = threading.Thread(target=self._show, daemon=True)

    def advance(self, characters: int) -> None:
        self._characters += characters

    def __enter__(self) -> Self:
        if self._thread:
            self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._finished.set()
        if self._thread:
            self._thread.join()

    def _show(self) -> None:
        if self._finished.wait(_PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

        size = text_bytes(self._paths, self._finished.is_set)
        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            tagging = bar.add_task("Tagging", total=size, visible=False)
            working = bar.add_task("Working", total=None)
            while not self._finished.wait(_REFRESH_SECONDS):
                # Evening out makes text a little shorter than its files.
                done = self._characters
                is_tagging = 0 < done < 0.98 * (size or float("inf"))
                label = f"Tagging ({done / 1e6:,.1f} MB)"
                bar.update(tagging, description=label, completed=done, visible=is_tagging)
                bar.update(working, visible=not is_tagging)
