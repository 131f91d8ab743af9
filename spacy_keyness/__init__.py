"""What is distinctive about these texts?

`__init__.pyi` lists the public names. Each loads on first use, since spaCy imports this package
whenever it makes a pipeline.
"""

import re
from functools import cache as _cache
from importlib import import_module
from importlib.resources import files
from typing import Any


@_cache
def modules() -> dict[str, str]:
    stub = (files(__name__) / "__init__.pyi").read_text("utf-8")
    return {name: module for module, name in re.findall(r"^from (\S+) import (\w+)", stub, re.M)}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module(f"{__name__}.version").VERSION
    if name == "__all__":
        return __dir__()
    if name not in modules():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(modules()[name], __name__), name)


def __dir__() -> list[str]:
    return list(modules())
