"""What installs a package for the running Python. The `pip` on the PATH is often another's."""

import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path


def has_pip() -> bool:
    return find_spec("pip") is not None


def uv_install() -> list[str] | None:
    """Unless it is told which Python, uv takes the `.venv` of the working folder."""
    return ["uv", "pip", "install", "--python", sys.executable] if shutil.which("uv") else None


def install_command(requirements: Sequence[str]) -> str:
    """For a user to type."""
    if Path(sys.prefix, "pipx_metadata.json").is_file():
        program = ["pipx", "inject", Path(sys.prefix).name]
    elif not has_pip():
        program = uv_install() or ["pip", "--python", sys.executable, "install"]
    elif Path(shutil.which("pip") or "").parent == Path(sysconfig.get_path("scripts")):
        program = ["pip", "install"]
    else:
        program = [sys.executable, "-m", "pip", "install"]
    # Double quotes serve in every system's shell.
    words = (*program, *requirements)
    return " ".join(it if re.fullmatch(r"[\w./\\:-]+", it) else f'"{it}"' for it in words)
