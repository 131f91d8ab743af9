"""From the terms' links to the rows of a sketch."""

from dataclasses import replace
from typing import NotRequired

import numpy as np
import polars as pl

from spacy_keyness.analyses.sketch.differences import (
    SideMeta,
    both_ways,
    company_of,
    differences,
    sides_of_terms,
)
from spacy_keyness.analyses.sketch.options import SketchOptions
from spacy_keyness.analyses.sketch.partners import (
    PARTNER,
    frequencies_of,
    named,
    scored,
    strongest,
)
from spacy_keyness.analyses.sketch.uses import uses_of, with_wordings
from spacy_keyness.arrays import number_rows
from spacy_keyness.compare.design import Designer, TestMeta
from spacy_keyness.compare.options import CandidateOptions, Selection
from spacy_keyness.compare.sides import Sides
from spacy_keyness.corpus.copies import copies_in
from spacy_keyness.errors import OptionError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.count.minimum import Minimum
from spacy_keyness.terms.finder import TermFinder, commonest_value
from spacy_keyness.terms.options import parts_of_speech
from spacy_keyness.terms.relations.finder import relations_of
from spacy_keyness.terms.search.arrow import word_named
from spacy_keyness.terms.search.query import term_query

_ENOUGH_PARTNERS = 5
_NAMES = ("pos", "relation", "partner", "negated")


class Counts(TestMeta):
    min_count: NotRequired[int]
    groups: NotRequired[list[SideMeta]]


class Sketch:
    """The terms' `uses`, and the `rows` that these are counted in."""

    def __init__(
        self, finder: TermFinder, sides: Sides | None, options: SketchOptions, notes: Notes
    ) -> None:
        self._finder, self._options, self._notes = finder, options, notes
        self._relations = relations = relations_of(finder)
        corpus, typed = finder.corpus, [options.term, *filter(None, [options.other])]
        # Under --hyphens keep, *middle-class* is a word even if the text usually spells two.
        exact = relations.lexicon.numbers(text.lower() for text in typed).tolist()
        words = [word_named(finder, text) or own for text, own in zip(typed, exact, strict=True)]
        self._words = words
        self.names = [relations.lexicon.words[it] or t for it, t in zip(words, typed, strict=True)]
        if len(set(self.names)) < len(words):
            raise OptionError(f"Both terms are the word {self.names[0]!r}. Give two that differ.")
        if options.other and (joined := word_named(finder, " ".join(typed))):
            name = relations.lexicon.words[joined]
            notes.add(f"Two words are compared. For the one verb, write it in quotes: {name!r}.")
        copies = copies_in(corpus, sides.labels if sides else None) if options.compares else None
        self.sides = self._sides(sides) if options.compares else None

        frames = []
        for number, (word, text) in enumerate(zip(words, typed, strict=True)):
            uses = uses_of(finder, relations, word, copies)
            frames.append(uses.with_columns(unit=pl.col("document") * len(words) + number))
            if not len(uses):
                self._note_absence(text, word)
        uses = pl.concat(frames)
        distinct, numbers = number_rows([uses[name].to_numpy() for name in PARTNER])
        self.uses = uses.with_columns(row=(numbers + 1).astype(np.uint32))
        self.rows = (
            pl.DataFrame(dict(zip(PARTNER, distinct, strict=True)))
            .with_row_index("row", 1)
            .with_columns(
                count=np.bincount(numbers),
                pos=commonest_value(self.uses.with_columns(count=1), "row", "pos"),
            )
        )
        by_pos = self.rows.group_by("pos").agg(pl.sum("count")).sort(-pl.col("count"), "pos")
        self.links: dict[str, int] = dict(by_pos.iter_rows())
        if options.pos:
            finder.with_pos(options.pos)
            tags, used = parts_of_speech(options.pos), " or ".join(self.links)
            self.links = {pos: count for pos, count in self.links.items() if pos in tags}
            if used and not self.links:
                notes.add(f"--pos leaves no row, as the term is tagged {used}.")

    def _sides(self, given: Sides | None) -> Sides:
        corpus = self._finder.corpus
        if given is not None:
            return both_ways(replace(given, corpus=corpus))
        sides = sides_of_terms(corpus, self.names)
        return both_ways(replace(sides, is_deduped=self._options.dedupe))

    def alone(self) -> tuple[pl.DataFrame, Counts]:
        rows = self.rows.with_columns(word=pl.lit(self._words[0], pl.UInt32))
        rows = self._passed(
            scored(rows, frequencies_of(self._finder.corpus, self._relations), "pos")
        )
        asked, counts = self._options.min_count, rows["count"].to_numpy()
        # logDice favours a rare word that was seen once, which would hide the partners that recur.
        recur = np.count_nonzero(counts > 1) >= _ENOUGH_PARTNERS
        least = asked or max(Minimum(None).of(counts), 2 if recur else 1)
        rows = rows.filter(pl.col("count") >= least).with_columns(
            pl.col("pos").cast(pl.Enum(list(self.links)))
        )
        rows = strongest(rows, self._options.most_rows, "pos").cast({"pos": pl.String})
        figures = "count", "score", "relation_count", "partner_count"
        table = self._worded(rows, self.uses, ["row"]).select(*_NAMES, *figures, "wording", "term")
        return table, Counts(min_count=least)

    def compared(self, sides: Sides) -> tuple[pl.DataFrame, Counts]:
        options = self._options
        chosen = self.rows.filter(pl.col("pos").is_in(list(self.links)))
        uses = self.uses.join(chosen, "row", "semi", maintain_order="left")
        company = company_of(uses)
        testing = options.part(CandidateOptions)
        designer = Designer(company.narrowed(sides), testing, self._notes, fallback="none")
        selection = options.part(Selection, top=options.most_rows)
        figures, groups = differences(company, self._passed(chosen)["row"], designer, selection)
        rows = figures.join(chosen.drop("count"), "row", maintain_order="left")
        words = np.resize(self._words, len(groups)).astype(np.uint32)
        rows = rows.with_columns(word=words.take(rows["side"].to_numpy()))
        uses = uses.with_columns(side=sides.groups.take(uses["unit"].to_numpy()).astype(np.int32))
        shown = figures.drop("group", "row", "side").columns
        table = self._worded(rows, uses, ["side", "row"])
        table = table.select("group", *_NAMES, *shown, "wording", "term")
        return table, Counts(groups=groups, **designer.meta)

    def _passed(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.filter(pl.col("pos").is_in(list(self.links)))
        if stops := self._finder.stops(self._options.stopwords, [1]):
            partners = self._relations.lexicon.words.gather(rows["other"])
            return rows.filter(
                pl.Series([word not in stops for word in partners], dtype=pl.Boolean)
            )
        return rows

    def _worded(self, rows: pl.DataFrame, uses: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
        rows = named(rows, self._relations.lexicon.words)
        return with_wordings(rows, uses, keys, self._finder.corpus)

    def _note_absence(self, text: str, word: int) -> None:
        if word:
            self._notes.add(f"{text!r} has no partner in {self._finder.corpus.name}.")
        elif not term_query(self._finder, text, self._notes).is_unknown:
            raise OptionError(
                f"A sketch is of one word or one verb with its particle, and {text!r} is neither. "
                "Give its main word: a preposition or an object is among that word's relations."
            )
