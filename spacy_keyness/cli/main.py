"""The process: its arguments, its one-line errors and its exit status."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from itertools import dropwhile

BAD_INPUT, BAD_USAGE, INTERRUPTED = 1, 2, 130


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    import typer

    from spacy_keyness.cli.app import build_app
    from spacy_keyness.cli.console import say
    from spacy_keyness.errors import KeynessError, OptionError

    arguments = list(dropwhile("--".__eq__, arguments)) or ["--help"]
    try:
        status = build_app(arguments[0])(arguments, prog_name="keyness", standalone_mode=False)
        sys.stdout.flush()
    except KeynessError as error:
        say(f"Error: {error}")
        return BAD_USAGE if isinstance(error, OptionError) else BAD_INPUT
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "keyness")
        say(f"Error: {error.format_message().rstrip('.')}. See: {command} --help")
        return BAD_USAGE
    except BrokenPipeError:
        return BAD_INPUT  # silently, as Typer does
    except MemoryError:
        say("Error: Out of memory. Raise --min-count, or save the corpus first with: keyness index")
        return BAD_INPUT
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            return BAD_INPUT  # Windows's word for a broken pipe
        say(f"Error: {error.strerror or error}: {error.filename or 'standard output'}.")
        return BAD_INPUT
    return status or 0


def _prepare_output() -> None:
    """What is redirected has the bytes that -o would write, and is written whole or fails."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if isinstance(sys.stdout.buffer, io.FileIO):
        # With PYTHONUNBUFFERED, Python drops the rest of a write that a full disk cuts short.
        buffer = io.BufferedWriter(sys.stdout.buffer)
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, line_buffering=True)
    if not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    sys.stdout.reconfigure(errors="backslashreplace")


def main() -> None:
    # Imports make many objects and no garbage, so collecting as often as usual only costs time.
    gc.set_threshold(200_000, 50, 50)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _prepare_output()
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.stderr.flush()
    # Every file and process is closed by now, and Python takes long to unload spaCy.
    os._exit(status)
