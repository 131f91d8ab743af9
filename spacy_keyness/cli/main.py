"""The process: its arguments, its one-line errors and its exit status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib.util import LazyLoader, find_spec, module_from_spec

BAD_INPUT, BAD_USAGE, INTERRUPTED = 1, 2, 130


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    import typer

    from spacy_keyness.cli.app import build_app
    from spacy_keyness.cli.console import say
    from spacy_keyness.errors import KeynessError, OptionError

    arguments = list(arguments) or ["--help"]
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
        say(f"Error: {error.strerror or error}: {error.filename or 'standard output'}.")
        return BAD_INPUT
    return status or 0


def _put_off_numpy_tools() -> None:
    """SciPy looks at every part of NumPy, which would load its Fortran and test tools too."""
    import numpy as np

    for name in ("f2py", "testing", "polynomial"):
        spec = find_spec(f"numpy.{name}")
        if spec and spec.loader and spec.name not in sys.modules:
            spec.loader = LazyLoader(spec.loader)
            vars(np)[name] = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[spec.name])


def main() -> None:
    # Imports make many objects and no garbage, so collecting as often as usual only costs time.
    gc.set_threshold(200_000, 50, 50)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        _put_off_numpy_tools()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.stderr.flush()
    # Every file and process is closed by now, and Python takes long to unload spaCy.
    os._exit(status)
