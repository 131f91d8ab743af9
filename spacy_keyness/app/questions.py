"""From a request's options to a call of the library, with open corpora and recent results kept."""

import json
import os
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_64_hexdigest

import spacy_keyness as sk
from spacy_keyness.app.allowed import checked
from spacy_keyness.app.commands import command_line, command_words
from spacy_keyness.app.limits import Refusal
from spacy_keyness.app.recent import Recent
from spacy_keyness.app.shelf import Shelf
from spacy_keyness.app.themes import dictionary_of
from spacy_keyness.compare.controls import ControlOptions, compared_sides
from spacy_keyness.compare.sides import Sides
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.paths import written_whole
from spacy_keyness.terms.search.opener import Opener
from spacy_keyness.wordlists.general import GENERAL

_CHOOSING = {*ControlOptions.declared, "target", "reference"} - {"cluster_by", "within"}


running: dict[str, Any] = {}
"""The command's `jobs` and `scheduler`, if it gave them."""
corpora = Recent(4)
recent_sides = Recent(4)
searches = Recent(8)
results = Recent(32, 300_000_000)


def forget_all() -> None:
    """Any of them may hold a corpus's file open."""
    for recent in (corpora, recent_sides, searches, results):
        recent.clear()


class Saved(NamedTuple):
    """A saved corpus as it is now."""

    path: Path
    name: str
    stamp: tuple[int, int]
    running: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, shelf: Shelf, id: str) -> "Saved":
        if (path := shelf.saved(id)) is None:
            raise Refusal(f"{shelf.entry(id).name} is not tagged yet. Tag it first.", 409)
        if not path.is_file():
            raise Refusal(f"{path} is gone. Put it back, or remove the corpus.", 409)
        return cls.at(path, shelf.entry(id).name)

    @classmethod
    def at(cls, path: Path, name: str) -> "Saved":
        return cls(path, name, _stamp(path), tuple(running.items()))

    def open(self) -> Corpus:
        read = partial(Corpus.read, self.path, **dict(self.running))
        return corpora.get(self, lambda: replace(read(), name=self.name))

    def __str__(self) -> str:
        return str(self.path)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class Question:
    """Plain data, so that another process can answer it too."""

    analysis: str
    given: dict[str, Any]
    """By the library's names. Every path in it is one of ours."""
    folder: Path
    side: "tuple[Question, str | None, int] | None" = None
    """In place of the whole corpus: a comparison, its group if any, and a side of that."""

    @classmethod
    def of(cls, shelf: Shelf, id: str, analysis: str, options: dict[str, Any]) -> "Question":
        options, side = dict(options), None
        match options.pop("side", None):
            case None:
                pass
            case {
                "of": str(of),
                "o": dict(o),
                "group": str() | None as group,
                "index": 0 | 1 as at,
            }:
                side = cls.of(shelf, of, "keywords", o), group, int(at)
            case _:
                raise Refusal("This side cannot be read. Choose it again from the comparison.")
        given = checked(analysis, options)
        given[next(iter(getattr(sk, analysis).options.declared))] = Saved.of(shelf, id)
        for name in ("reference", "background"):
            if given.get(name, GENERAL) != GENERAL:
                given[name] = Saved.of(shelf, given[name])
        if given.pop("dictionary", False):
            given["dictionary"] = dictionary_of(shelf, id)
        if analysis == "show" and "doc" not in given:
            raise Refusal("Name the document to show.")
        return cls(analysis, given, shelf.folder(id), side)

    @property
    def key(self) -> str:
        stamps = [_stamp(it) for it in self.given.values() if isinstance(it, Path)]
        side = self.side and (self.side[0].key, *self.side[1:])
        return repr((self.analysis, sorted(self.given.items()), stamps, side))

    def asking(self, **more: Any) -> "Question":
        return replace(self, given=self.given | more)

    def options(self) -> Any:
        values = {key: it.open() if isinstance(it, Saved) else it for key, it in self.given.items()}
        if self.side is not None:
            values["target" if "target" in values else "corpus"] = side_of(*self.side)
        return getattr(sk, self.analysis).options.of(values)

    def command(self) -> str | None:
        if self.side is not None:
            return None
        given = dict(self.given)
        if isinstance(stops := given.get("stopwords"), list):
            words = [word for word in stops if word is not True]
            listed = [self._listed("json", json.dumps(words))] if words else []
            given["stopwords"] = [True] * (True in stops) + listed
        if pairs := given.get("conflate"):
            lines = (f"{old}\t{new}\n" for old, new in pairs.items())
            given["conflate"] = self._listed("tsv", "".join(lines))
        declared = getattr(sk, self.analysis).options.declared
        return command_line(command_words(self.analysis, declared, given))

    def _listed(self, suffix: str, text: str) -> str:
        """The command line takes words only in a file."""
        path = self.folder / "lists" / f"{xxh3_64_hexdigest(text.encode())}.{suffix}"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with written_whole(path) as file:
                file.write(text.encode())
        return os.fspath(path)


def choosing(options: dict[str, Any]) -> dict[str, Any]:
    # Under --along, the strata decide where the halves part.
    names = _CHOOSING | ({"within"} if options.get("along") else set())
    return {name: value for name, value in options.items() if name in names}


def sides_of(question: Question) -> Sides:
    question = replace(question, given=choosing(question.given))

    def make() -> Sides:
        options = question.options()
        return compared_sides(Opener(options), options.target, options.reference, options)

    return recent_sides.get(question.key, make)


def side_of(question: Question, group: str | None, index: int) -> Corpus:
    sides = sides_of(question)
    for contrast in sides.contrasts:
        if sides.group_of(contrast) == group and contrast[index].listed is None:
            assert sides.corpus is not None
            return sides.corpus.select(contrast[index].documents, contrast[index].name)
    raise Refusal("The comparison has no such side any more. Choose it again.", 409)
