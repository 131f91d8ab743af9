"""The pipeline component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.errors import InputError, check_at_least
from spacy_keyness.pipe.doc_terms import DocBatch
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.filters import PartsOfSpeech, parts_of_speech
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.patterns import check_tags
from spacy_keyness.terms.words import Stopwords, conflation_of, stopwords_of
from spacy_keyness.wordlists.general import GENERAL

FORMAT_VERSION = 1
_STATE_FILE = "keyness.msgpack"
# Where spaCy keeps `doc._.keyness_data`. Going through `doc._` is slow beside a short Doc.
_DATA: Any = ("._.", "keyness_data", None, None)


class Keyness:
    """Marks a Doc's phrases, counts its terms and leaves on it what scoring them takes."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        counting: TermOptions,
        scoring: Scoring,
        *,
        spans_key: str | None,
        top: int,
        min_count: int,
        pos: PartsOfSpeech,
        stopwords: Stopwords,
    ) -> None:
        check_at_least("top", top, 0)
        check_at_least("min_count", min_count, 1)
        self.name = name
        self.spans_key = spans_key or name
        self._nlp, self._lang = nlp, str(nlp.lang)
        self._counting, self._scoring = counting, scoring
        self._rows = {"top": top, "min_count": min_count, "pos": sorted(parts_of_speech(pos))}
        self._stopwords = stopwords
        self._lists: dict[str, CountList | str] = {"reference": GENERAL}
        self._compared: dict[str, Any] = {}
        """Where the reference makes scoring count in another way than `term_counts` does."""
        self._settings: dict[str, Any] | None = None

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            self.set_annotations(docs)
            yield from docs

    def set_annotations(self, docs: Sequence[Doc]) -> None:
        settings = self._settled()
        lang = self._lang
        stored = {
            role: listed for role, listed in self._lists.items() if isinstance(listed, CountList)
        }
        general = {role: GENERAL for role in self._lists if role not in stored}
        counted = compared = list(DocBatch(docs, self._counting, lang).counted())
        if stored and settings["counting"] != self._plain_counting():
            compared = list(DocBatch(docs, TermOptions(**settings["counting"]), lang).counted())
        for doc, (counts, phrases), (terms, _) in zip(docs, counted, compared, strict=True):
            places = (
                zip(phrases.starts, phrases.ends, phrases.labels, strict=True) if phrases else ()
            )
            doc.spans[self.spans_key] = [
                Span(doc, start, end, label) for start, end, label in places
            ]
            data = {"counts": counts, "length": len(doc), "settings": settings, **general}
            for role, listed in stored.items():
                data[role] = listed.excerpt(terms)
            doc.user_data[_DATA] = {**(doc.user_data.get(_DATA) or {}), self.name: data}

    def set_reference(self, reference: Any = GENERAL, background: Any = None) -> None:
        """Score against Docs, texts, a Corpus, a path, a mapping of counts or "general".

        Raw text is tagged by this pipeline. `background` is the prior of Fightin' Words. The
        counts are saved with the pipeline.
        """
        from spacy_keyness.pipe.reference import reference_lists

        self._read_files()
        sources = {"reference": reference}
        if background is not None:
            self._scoring.check_uses_prior("background")
            sources["background"] = background
        self._lists, compared = reference_lists(
            sources, self._nlp, self.name, self._counting, self._scoring
        )
        self._compared = {"attr": compared.attr, "terms": compared.terms, "n": compared.n}
        self._settings = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Any]] | None = None,
        *,
        nlp: Language | None = None,
        reference: str | None = None,
        background: str | None = None,
    ) -> None:
        """Load what a config names under [initialize.components]."""
        if reference is not None or background is not None:
            self.set_reference(reference or GENERAL, background)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._read_files()
        lists = {
            role: vars(item) if isinstance(item, CountList) else item
            for role, item in self._lists.items()
        }
        return srsly.msgpack_dumps(
            {
                "version": FORMAT_VERSION,
                "lists": lists,
                "compared": self._compared,
                "counting": self._plain_counting(),
                "stopwords": self._stopwords,
            }
        )

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        try:
            state = srsly.msgpack_loads(data)
            is_newer = state["version"] > FORMAT_VERSION
            if not is_newer:
                saved, compared, stopwords = (
                    TermOptions(**state["counting"]),
                    state["compared"],
                    state["stopwords"],
                )
                lists = {
                    role: item if item == GENERAL else CountList(**item)
                    for role, item in state["lists"].items()
                }
        except (ValueError, TypeError, KeyError):
            raise InputError(
                f"The saved state of {self.name} is damaged. Save the pipeline again."
            ) from None
        if is_newer:
            raise InputError(
                f"{self.name} was saved by a newer spacy-keyness. Upgrade it to load this pipeline."
            )
        # What the config's files held is saved, since the files may be gone by now.
        if self._counting.conflate is not None and saved.conflate is not None:
            self._counting = replace(self._counting, conflate=saved.conflate)
        if isinstance(self._stopwords, str) and isinstance(stopwords, list):
            self._stopwords = stopwords
        if any(isinstance(item, CountList) for item in lists.values()):
            self._check_counts_as(saved)
        else:
            compared = {}
        self._lists, self._compared, self._settings = lists, compared, None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / _STATE_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / _STATE_FILE
        return self.from_bytes(file.read_bytes() if file.is_file() else b"")

    def _check_counts_as(self, saved: TermOptions) -> None:
        self._read_files()
        ours, theirs = (
            c.described(self._lang, conflation_of(c.conflate, c.attr).items())
            for c in (self._counting, saved)
        )
        for key, value in ours.items():
            if value != theirs[key]:
                raise InputError(
                    f"The reference of {self.name} was counted with {key}={theirs[key]!r}, and "
                    f"the config has {value!r}. Restore the setting, or set the reference anew."
                )

    def _read_files(self) -> None:
        counting = self._counting
        if counting.conflate is not None:
            self._counting = replace(
                counting, conflate=conflation_of(counting.conflate, counting.attr)
            )
        if not isinstance(self._stopwords, bool | None):
            self._stopwords = sorted(stopwords_of(self._stopwords, self._lang))

    def _plain_counting(self) -> dict[str, Any]:
        counting = {
            field.name: getattr(self._counting, field.name) for field in fields(TermOptions)
        }
        return counting | {"pattern": [pattern.text for pattern in self._counting.own_patterns]}

    def _settled(self) -> dict[str, Any]:
        """The settings as plain data, checked against the pipeline when it first runs."""
        if self._settings is not None:
            return self._settings
        self._read_files()
        if tags := self._nlp.pipe_labels.get("tagger"):
            check_tags(self._counting.own_patterns, tags)
        counting = self._plain_counting() | self._compared
        if GENERAL in self._lists.values() and counting["attr"] == "lemma":
            counting["attr"] = "lower"
        self._settings = {
            "lang": self._lang,
            "counting": counting,
            "scoring": asdict(self._scoring),
            "stopwords": self._stopwords,
            **self._rows,
        }
        return self._settings
