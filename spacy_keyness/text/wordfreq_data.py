"""wordfreq's files, read without importing it, which takes a third of a second."""

import gzip
import re
from functools import cache
from importlib.util import find_spec
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any

_SEVERAL_DIGITS = re.compile(r"\d[\d.,]")


def unpacked(name: str) -> Any:
    """None if there is no such file."""
    import msgpack

    spec = find_spec("wordfreq")
    assert spec is not None and spec.origin is not None
    path = Path(spec.origin).with_name("data") / f"{name}.msgpack.gz"
    if not path.is_file():
        return None
    return msgpack.loads(gzip.decompress(path.read_bytes()), strict_map_key=False)


@cache
def ranks(lang: str) -> dict[str, int]:
    """From 0, for the words that occur at least once in a million. Numbers have no rank."""
    _, *bands = unpacked(f"small_{lang}") or [None]
    words = filterfalse(_SEVERAL_DIGITS.search, chain.from_iterable(bands))
    return {word: rank for rank, word in enumerate(words)}
