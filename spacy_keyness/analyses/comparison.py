"""One run of `keywords`: the sides made ready, then counted, tested and scored table by table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from spacy_keyness.analyses.cohesive import choose_cohesive, cohesive_phrases
from spacy_keyness.analyses.keywords.rows import Choice, Scored, finish_rows
from spacy_keyness.analyses.listed import (
    fit_to_lists,
    text_and_list_candidates,
    two_list_candidates,
    two_lists,
)
from spacy_keyness.analyses.run import Run, Source
from spacy_keyness.compare.candidates import (
    Candidates,
    Criteria,
    corpus_candidates,
    with_fragments_hidden,
)
from spacy_keyness.compare.design import choose_test
from spacy_keyness.compare.scoring import COHESION, Scoring
from spacy_keyness.compare.sides import Contrast, Listed, Sides, names_general
from spacy_keyness.corpus.contractions import contraction_words
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.output.result import Result
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.terms.count_list import CountList
from spacy_keyness.terms.matcher import Matcher
from spacy_keyness.terms.patterns import ONE_WORD
from spacy_keyness.terms.words import conflation_of, stopwords_of
from spacy_keyness.wordlists.alignment import (
    check_same_pipeline,
    comparable_list,
    counted_list,
)
from spacy_keyness.wordlists.general import general_list

_MOST_AT_OTHER_END = 30
_TOKENS_NOTE = (
    "This test takes tokens to be independent. Words come in bursts, so it finds far too many "
    "significant: go by the size of the effect."
)


class Comparison:
    def __init__(
        self,
        run: Run,
        sides: Sides,
        background: Source,
        scoring: Scoring,
        criteria: Criteria,
    ) -> None:
        self._run, self._scoring, self._criteria = run, scoring, criteria
        self._contrasts = sides.contrasts
        self._tables: list[dict[str, Any]] = []
        self._backdrop: list[pl.DataFrame] = []
        first = sides.contrasts[0]
        lists = [
            side for side in (first.target, first.reference) if not isinstance(side, np.ndarray)
        ]
        self._against_general = any(isinstance(side, CountList) for side in lists)
        self._lang = sides.corpus.lang if sides.corpus else run.language_of(lists[0])
        prior = self._load_background(background)

        # Between two lists of forms, that forms are compared goes without saying.
        notes = run.notes if sides.corpus else []
        self._counting = fit_to_lists(
            sides.counting, lists, prior, scoring, notes, bool(sides.corpus)
        )
        if criteria.fold_nested and not self._counting.has_phrases:
            raise OptionError("--fold-nested needs phrases to fold into. Leave it out.")
        self.finder = run.finder(sides.corpus, self._counting) if sides.corpus else None
        if self.finder is not None:
            self._counting = self.finder.counting
            self._lists = [self._comparable(side) for side in lists]
        else:
            self._lists = list(two_lists(run, first, self._counting))
        self.background = None if prior is None else self._comparable(prior)
        corpus = self.finder.corpus if self.finder else None
        self.tests = [
            choose_test(
                criteria.test, contrast, corpus, criteria.cluster_by, scoring.alpha, run.notes
            )
            for contrast in self._contrasts
        ]
        if "tokens" in self.tests:
            run.notes.append(_TOKENS_NOTE)

    def result(self, choice: Choice, settings: Mapping[str, Any]) -> Result:
        """`settings` are those that chose the sides."""
        if choice.significant and "none" in self.tests:
            raise InputError(
                "Nothing is tested here, so nothing is significant. Leave out --significant."
            )
        table = self._table(choice)
        background = {"background": self.background and self.background.name}
        every = {
            **settings,
            **background,
            **vars(self._scoring),
            **vars(self._criteria),
            **vars(choice),
        }
        result = self._run.result(table, self._meta(), every, self.finder)
        return replace(result, backdrop=tuple(self._backdrop))

    def _table(self, choice: Choice) -> pl.DataFrame:
        """The rows of every table: group by group, words before phrases."""
        by_table = [self._rows(name, matcher, choice) for name, matcher in self._matchers().items()]
        return pl.concat(
            frame
            if contrast.group is None
            else frame.select(pl.lit(contrast.group).alias("group"), pl.all())
            for contrast, *frames in zip(self._contrasts, *by_table, strict=True)
            for frame in frames
        )

    def _meta(self) -> dict[str, Any]:
        groups = [
            {"group": contrast.group, **self._sizes(contrast), "test": test}
            for contrast, test in zip(self._contrasts, self.tests, strict=True)
        ]
        first = self._contrasts[0]
        if first.group is not None:
            # The sides as wholes: with "the others" for a reference, both are all of the groups.
            target, reference = (
                np.any([getattr(contrast, role) for contrast in self._contrasts], axis=0)
                if isinstance(getattr(first, role), np.ndarray)
                else getattr(first, role)
                for role in ("target", "reference")
            )
            first = replace(first, target=target, reference=reference, target_name="each group")
        return {
            "target": first.target_name,
            "reference": first.reference_name,
            **self._sizes(first),
            "measure": self._scoring.measure,
            "test": ",".join(dict.fromkeys(self.tests)),
            "attr": self._counting.attr,
            "tables": self._tables,
            **({"groups": groups} if first.group is not None else {}),
        }

    def _load_background(self, background: Source) -> Corpus | Listed | None:
        if background is None:
            return None
        return (
            general_list(self._lang)
            if names_general(background)
            else self._run.corpus_or_list(background)
        )

    def _comparable(self, source: Corpus | Listed) -> CountList:
        made_by = self.finder.corpus.settings if self.finder else None
        split = contraction_words(made_by or {})
        if isinstance(source, FrequencyList):
            listed = comparable_list(source, self._counting, made_by, self._run.notes)
            return listed if source.counting else listed.without(split)
        if isinstance(source, CountList):
            conflation = conflation_of(self._counting.conflate, "lower")
            return general_list(self._lang, conflation).without(split)
        if made_by:
            check_same_pipeline(
                made_by,
                source.settings,
                f"The background {source.name} and the text",
                self._counting,
            )
        return counted_list(self._run.finder(source, self._counting), source.name)

    def _matchers(self) -> dict[str, Matcher | None]:
        if self.finder is not None:
            return dict(self.finder.tables())
        terms = self._counting.terms
        return dict.fromkeys(["words", "phrases"] if terms == "both" else [terms])

    def _rows(self, name: str, matcher: Matcher | None, choice: Choice) -> list[pl.DataFrame]:
        lengths = ONE_WORD if name == "words" else self._counting.lengths
        found = self._found[name]
        self._tables += [self._about(name, candidates) for candidates in found]
        if self._by_cohesion(name):
            self._run.notes.append(
                f"There are no general-language frequencies for {name}, so they are ranked by how "
                "well their words hold together."
            )
            tables = [choose_cohesive(candidates, choice, self.finder) for candidates in found]
            return finish_rows(tables, self.finder, matcher, lengths)

        background = self._background_for(name)
        scored = [
            Scored(candidates, self._scoring, background, self.finder) for candidates in found
        ]
        tables = [each.choose(choice) for each in scored]
        if not choice.top or choice.lockwords or self._contrasts[0].group is not None:
            return finish_rows(tables, self.finder, matcher, lengths)
        # A chart also shows the other end, and a sample of the terms between.
        other = replace(choice, top=min(choice.top, _MOST_AT_OTHER_END), under=not choice.under)
        rows, end = finish_rows([*tables, scored[0].choose(other)], self.finder, matcher, lengths)
        self._backdrop += [end, scored[0].sample().with_columns(n=lengths[-1])]
        return [rows]

    def _about(self, name: str, candidates: Candidates) -> dict[str, Any]:
        about = {
            "terms": name,
            "group": candidates.contrast.group,
            "measure": f"cohesion ({COHESION})"
            if self._by_cohesion(name)
            else self._scoring.measure,
            "min_count": candidates.min_count,
            "candidates": len(candidates.table.a),
        }
        if candidates.q is None:
            return about | dict.fromkeys(("significant", "overused", "underused"))
        excess = candidates.table.excess[candidates.q <= self._scoring.alpha]
        over = int(np.count_nonzero(excess > 0))
        return about | {
            "significant": len(excess),
            "overused": over,
            "underused": len(excess) - over,
        }

    def _background_for(self, name: str) -> CountList | None:
        if self.background is None:
            return None
        if self.background.serves(name):
            return self.background
        self._run.notes.append(
            f"{self.background.name} lists no {name}, so their prior is both sides together."
        )
        return None

    def _by_cohesion(self, name: str) -> bool:
        return self._against_general and name != "words"

    @cached_property
    def _found(self) -> dict[str, Sequence[Candidates]]:
        """For each table, the candidates of each contrast."""
        names = self._matchers()
        by_contrast: Iterable[Sequence[Candidates]]
        if self.finder is not None and not self._lists:
            arguments = self._contrasts, self.tests, self._criteria, self._scoring
            by_contrast = corpus_candidates(self._run, self.finder, *arguments)
        else:
            by_contrast = zip(*(self._against_list(*table) for table in names.items()), strict=True)
        if self._criteria.fold_nested:
            by_contrast = map(with_fragments_hidden, by_contrast)
        return dict(zip(names, zip(*by_contrast, strict=True), strict=True))

    def _against_list(self, name: str, matcher: Matcher | None) -> Iterable[Candidates]:
        contrasts, criteria = self._contrasts, self._criteria
        if self.finder is None or matcher is None:
            lists = self._lists[0], self._lists[1]
            stops = stopwords_of(criteria.stopwords, self._lang, self._counting.attr)
            lengths = ONE_WORD if name == "words" else self._counting.lengths
            return [
                two_list_candidates(contrasts[0], lists, lengths, self.tests[0], criteria, stops)
            ]
        if self._by_cohesion(name):
            return cohesive_phrases(self.finder, matcher, contrasts, criteria)
        return text_and_list_candidates(
            self.finder, matcher, self._lists[0], contrasts, self.tests, criteria
        )

    def _sizes(self, contrast: Contrast) -> dict[str, int | None]:
        sizes: dict[str, int | None] = {}
        for role, side in (("target", contrast.target), ("reference", contrast.reference)):
            if isinstance(side, np.ndarray):
                assert self.finder is not None
                sizes[f"{role}_words"] = int(self.finder.corpus.sizes[side].sum())
                sizes[f"{role}_docs"] = int(side.sum())
            else:
                sizes[f"{role}_words"] = side.size if isinstance(side, FrequencyList) else None
                sizes[f"{role}_docs"] = None
        return sizes
