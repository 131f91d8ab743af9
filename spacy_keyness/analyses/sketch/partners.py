"""Words' partners: each link as one of its two words sees it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from spacy_keyness.arrays import Ints, Mask, counted_rows
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.stats.association import ASSOCIATIONS
from spacy_keyness.terms.relations.finder import Relations, pair_name
from spacy_keyness.terms.relations.links import RELATIONS, WordLinks

MEASURE = "log_dice"
RELATION = ("kind", "is_head", "preposition")
"""The columns that tell a word's relations apart."""
PARTNER = (*RELATION, "other", "negated")
"""Those that tell its rows apart."""

Columns = dict[str, NDArray[Any]]

_IS_MUTUAL = np.array([it.of_head == it.of_dependent for it in RELATIONS])


def seen_from(links: WordLinks, is_wanted: Mask) -> tuple[Ints, Ints, Columns]:
    """For each end of a link that is a wanted word: the link, the place, `word` and PARTNER."""
    places = links.places
    # A word that is its own partner has one row in a relation of one name.
    is_twice = _IS_MUTUAL.take(places.relations) & (links.heads == links.dependents)
    up = np.flatnonzero(is_wanted.take(links.heads))
    down = np.flatnonzero(is_wanted.take(links.dependents) & ~is_twice)
    which = np.append(up, down)

    def ends(of_heads: Ints, of_dependents: Ints) -> Ints:
        return np.append(of_heads.take(up), of_dependents.take(down))

    kinds = places.relations.take(which)
    columns = {
        "word": ends(links.heads, links.dependents),
        "kind": kinds,
        "is_head": (np.arange(len(which)) < len(up)) | _IS_MUTUAL.take(kinds),
        "preposition": links.prepositions.take(which),
        "other": ends(links.dependents, links.heads),
        "negated": places.is_negated.take(which),
    }
    numbered = {name: column.astype(np.uint32) for name, column in columns.items()}
    return which, ends(places.heads, places.dependents), numbered


def scored(rows: pl.DataFrame, frequencies: Ints, within: str) -> pl.DataFrame:
    """From PARTNER and `count`: with logDice. The column `within` tells sketches apart."""
    rows = rows.with_columns(
        relation_count=pl.col("count").sum().over(within, *RELATION).cast(pl.Int64),
        partner_count=frequencies.take(rows["other"].to_numpy()),
    )
    f, f1, f2 = (rows[name].to_numpy() for name in ("count", "relation_count", "partner_count"))
    return rows.with_columns(score=ASSOCIATIONS[MEASURE].score(f, f1, f2, frequencies.sum()))


def strongest(rows: pl.DataFrame, top: int, within: str) -> pl.DataFrame:
    """The `top` rows (0: all) of each relation. A word's commonest relation comes first."""
    relation = [within, *RELATION]
    order = [within, -pl.col("relation_count"), *RELATION, -pl.col("score"), *PARTNER[-2:]]
    rows = rows.sort(order)
    return rows.filter(pl.int_range(pl.len()).over(relation) < top) if top else rows


def named(rows: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    """With the `relation`, the `partner`, and the `term` that finds the row's lines."""
    spelled = (words.gather(rows[name]) for name in ("word", "other", "preposition"))
    relations, terms = [], []
    for (kind, is_head, negated), word, other, preposition in zip(
        rows.select("kind", "is_head", "negated").iter_rows(), *spelled, strict=True
    ):
        of_head, of_dependent = (name.format(preposition) for name in RELATIONS[kind][:2])
        head, dependent = (word, other) if is_head else (other, word)
        relations.append(of_head if is_head else of_dependent)
        terms.append(pair_name("not " * negated + head, of_head, dependent))
    return rows.with_columns(
        pl.col("negated").cast(pl.Boolean),
        relation=pl.Series(relations, dtype=pl.String),
        partner=words.gather(rows["other"]),
        term=pl.Series(terms, dtype=pl.String),
    )


def shown_partners(rows: pl.DataFrame) -> pl.Series:
    """It is the link that is negated, whichever of its words has the negation."""
    return pl.Series(["", "(not) "]).gather(rows["negated"].cast(pl.UInt8)) + rows["partner"]


def frequencies_of(corpus: Corpus, relations: Relations) -> Ints:
    """How often each word occurs. *Give up* is a word of its own, and no use of *give*."""
    lexicon, of_types = relations.lexicon, corpus.type_counts()
    totals = np.bincount(relations.as_verbs, of_types, len(lexicon.words))
    # A participle may be linked as its verb or as an adjective, and counts for both.
    participles = np.flatnonzero(relations.as_verbs != lexicon.of_type)
    np.add.at(totals, lexicon.of_type.take(participles), of_types.take(participles))
    verbs, counts = relations.particle_verbs(corpus)
    np.add.at(totals, relations.pair_words, counts)
    np.subtract.at(totals, verbs, counts)
    return totals.astype(np.int64)


@dataclass(frozen=True, eq=False)
class _Many:
    relations: Relations
    is_wanted: Mask


def _count_part(job: _Many, part: Part) -> NDArray[np.uint32]:
    return counted_rows(list(seen_from(job.relations.links(part), job.is_wanted)[2].values()))


def top_partners(
    corpus: Corpus, relations: Relations, words: Ints, top: int, least: int
) -> pl.DataFrame:
    """The best partners in each relation of many words, from one pass."""
    is_wanted = np.isin(np.arange(len(relations.lexicon.words)), words[words > 0])
    keys = ["word", *PARTNER]
    rows = pl.DataFrame(schema=dict.fromkeys([*keys, "count"], pl.UInt32))
    for found in corpus.map(_count_part, _Many(relations, is_wanted)):
        rows = rows.vstack(pl.DataFrame(found, rows.schema, orient="col")).group_by(keys).sum()
    rows = scored(rows, frequencies_of(corpus, relations), "word").filter(pl.col("count") >= least)
    return named(strongest(rows, top, "word"), relations.lexicon.words)
