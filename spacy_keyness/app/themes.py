"""A corpus's themes: themes.json as the page left them, and themes.csv for `--dictionary`."""

import json
from pathlib import Path
from typing import Any, TypedDict

import polars as pl

from spacy_keyness.app.limits import LIMITS, Refusal
from spacy_keyness.app.shelf import Shelf, write_json
from spacy_keyness.errors import KeynessError
from spacy_keyness.output.export import csv_text
from spacy_keyness.paths import written_whole


class Theme(TypedDict):
    name: str
    entries: list[str]


def themes_of(shelf: Shelf, id: str) -> list[Theme]:
    path = shelf.folder(id) / "themes.json"
    return json.loads(path.read_bytes()) if path.exists() else []


def dictionary_of(shelf: Shelf, id: str) -> Path:
    if not (path := shelf.folder(id) / "themes.csv").exists():
        raise Refusal("No theme has an entry yet. Add some terms to one.", 409)
    return path


def keep_themes(shelf: Shelf, id: str, given: Any) -> list[Theme]:
    themes = _checked(given)
    rows = [(theme["name"], entry) for theme in themes for entry in theme["entries"]]
    shelf.entry(id)  # It refuses a later format.
    with shelf.holding(id) as folder:
        if rows:
            with written_whole(folder / "themes.csv") as file:
                table = pl.DataFrame(rows, ["theme", "term"], orient="row")
                # The mark tells Excel that it is UTF-8.
                file.write(csv_text(table).encode("utf-8-sig"))
        else:
            (folder / "themes.csv").unlink(missing_ok=True)
        write_json(folder / "themes.json", themes)
    return themes


def themes_in(path: Path) -> tuple[list[Theme], list[str]]:
    """Those of a dictionary file, and what it had besides."""
    from spacy_keyness.read.dictionaries import read_dictionary

    try:
        read = read_dictionary(path)
    except KeynessError as error:
        raise Refusal(str(error).replace(str(path), path.name)) from None
    notes = [f"Left out {why}: {', '.join(some[:5])}." for why, some in read.left_out.items()]
    return [Theme(name=name, entries=list(own)) for name, own in read.themes.items()], notes


def _checked(given: Any) -> list[Theme]:
    themes: dict[str, dict[str, None]] = {}
    for theme in given if isinstance(given, list) else [None]:
        match theme:
            case {"name": str(name), "entries": list(own)} if all(type(it) is str for it in own):
                name, *entries = (_tidy(text) for text in (name, *own))
            case _:
                raise Refusal("Give the themes as a list, each with a name and a list of entries.")
        if not name or name in themes:
            raise Refusal("Each theme needs a name of its own. Rename one.")
        themes[name] = dict.fromkeys(filter(None, entries))
    if len(themes) + sum(map(len, themes.values())) > LIMITS["themeEntries"]:
        raise Refusal(
            f"Themes may have {LIMITS['themeEntries']:,} entries here. Keep fewer, or give the "
            "file to the command line.",
            413,
        )
    return [Theme(name=name, entries=list(entries)) for name, entries in themes.items()]


def _tidy(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())
