"""Every link of one word, with its place in the text and its wording."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from spacy_keyness.analyses.sketch.partners import Columns, seen_from
from spacy_keyness.arrays import Ints, Mask, offsets_of, sum_stretches, take_stretches
from spacy_keyness.corpus.copies import Copies
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.relations.finder import Relations
from spacy_keyness.terms.search.hits import Hits
from spacy_keyness.terms.search.wording import Hashes, Wording, fingerprints
from spacy_keyness.text.languages import negations
from spacy_keyness.text.tokens import BOUNDARY_TYPES, SENTENCE_END

_LONGEST_WORDING = 12
"""In tokens. A longer one loses its middle."""
_KEPT_AT_AN_END = 4
_NEGATION_REACH = 6


@dataclass(frozen=True, eq=False)
class _Job:
    relations: Relations
    word: int
    spellings: Hashes
    is_negation: Mask
    copies: Copies | None


def _negation_beside(job: _Job, ids: Ints, places: Ints, step: int) -> Ints:
    """The nearest negation before (-1) or after (1) each place in its sentence, or the place."""
    near = (places[:, None] + step * np.arange(_NEGATION_REACH + 1)).clip(-1, len(ids) - 1)
    types = ids.take(near)  # the last token is a boundary, so it also stands before the first
    is_found = job.is_negation.take(types) & ((types < len(BOUNDARY_TYPES)).cumsum(axis=1) == 0)
    return places + step * is_found.argmax(axis=1)


def _with_negation(job: _Job, part: Part, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints]:
    """The spans of negated links, widened where they lack the negation."""
    ids, lengths = part.ids, lasts + 1 - firsts
    inside = job.is_negation.take(take_stretches(ids, firsts, lengths))
    lacks = sum_stretches(inside, offsets_of(lengths)) == 0
    before = np.where(lacks, _negation_beside(job, ids, firsts, -1), firsts)
    after = np.where(lacks & (before == firsts), _negation_beside(job, ids, lasts, 1), lasts)
    # The *n't* of *won't* has the start of its word before it.
    is_joined = (ids.take(before - 1) >= len(BOUNDARY_TYPES)) & ~part.spaces.take(before - 1)
    return before - (is_joined & (before < firsts)), after


def _uses_in(job: _Job, part: Part) -> Columns:
    links = job.relations.links(part, around=job.word)
    is_wanted = np.arange(len(job.relations.lexicon.words)) == (job.word or -1)
    which, own, columns = seen_from(links, is_wanted)
    at = links.places.take(which)
    places = np.array(
        [at.heads, at.dependents, at.prepositions, at.head_particles, at.dependent_particles]
    )
    firsts, lasts = np.where(places < 0, own, places).min(axis=0), places.max(axis=0)
    if len(negated := np.flatnonzero(at.is_negated)):
        firsts[negated], lasts[negated] = _with_negation(job, part, firsts[negated], lasts[negated])
    order = np.argsort(firsts, kind="stable")
    own, firsts, lasts = own.take(order), firsts.take(order), lasts.take(order)
    documents = part.documents_at(firsts)
    spans = Hits(np.zeros_like(firsts), firsts, lasts)
    more = {
        "type": part.ids.take(own),
        "document": documents,
        "layer": job.copies.layers_at(part, own) if job.copies else np.zeros_like(own),
        "start": firsts - part.offsets.take(documents - part.documents.start),
        "length": lasts + 1 - firsts,
    }
    return {
        **{name: column.take(order) for name, column in columns.items()},
        **{name: column.astype(np.uint32) for name, column in more.items()},
        "wording": fingerprints(part, spans, job.spellings) if len(own) else job.spellings[:0],
    }


def uses_of(
    finder: TermFinder, relations: Relations, word: int, copies: Copies | None
) -> pl.DataFrame:
    """A row for each link, in the order of the text. `pos` is that of the word's own token."""
    corpus, types = finder.corpus, finder.corpus.store.types
    listed = negations(corpus.lang)
    negating = finder.having("lemma", listed) | finder.having("text", listed)
    spellings = (types["text"].hash() | 1).to_numpy()
    parts = list(corpus.map(_uses_in, _Job(relations, word, spellings, negating, copies)))
    uses = pl.DataFrame({name: np.concatenate([it[name] for it in parts]) for name in parts[0]})
    # In *fighting poverty*, a word that is counted as an adjective is linked as its verb.
    is_verb = pl.Series((relations.as_verbs == word) & (relations.lexicon.of_type != word))
    pos = types["pos"].zip_with(is_verb, types["word_pos"])
    # spaCy calls an uninflected German adjective an adverb, as in *ist wichtig*. Its tag does not.
    pos = pos.set(types["tag"] == "ADJD", "ADJ")
    return uses.with_columns(pos=pos.gather(uses["type"])).drop("type")


def with_wordings(
    rows: pl.DataFrame, uses: pl.DataFrame, keys: list[str], corpus: Corpus
) -> pl.DataFrame:
    """With each row's commonest `wording`; of equals, the shortest."""
    typical = (
        uses.join(rows, keys, "semi", maintain_order="left")
        .group_by(*keys, "wording")
        .agg(pl.col("document", "start", "length").first(), pl.len())
        .sort(-pl.col("len").cast(pl.Int64), "length", "document", "start")
        .unique(keys, keep="first")
        .sort("document")
    )
    texts = pl.Series(_texts(corpus, typical) if len(typical) else [], dtype=pl.String)
    return rows.join(typical.select(*keys, wording=texts), keys, "left", maintain_order="left")


def _texts(corpus: Corpus, spans: pl.DataFrame) -> list[str]:
    store = corpus.store
    documents, starts, lengths = spans["document", "start", "length"].to_numpy().T.astype(np.int64)
    ids, spaces = [], []
    for part in store.parts(corpus.rows.take(documents)):
        stretches = part.starts + starts[part.documents], lengths[part.documents]
        ids.append(take_stretches(part.shard.ids, *stretches))
        spaces.append(take_stretches(part.shard.spaces, *stretches))
    # A boundary after each span keeps two of them from making a contraction.
    ends = offsets_of(lengths)[1:]
    tokens = np.insert(np.concatenate(ids), ends, SENTENCE_END)
    wording = Wording(store, tokens, np.insert(np.concatenate(spaces), ends, False))
    ends += np.arange(len(ends))
    starts, is_long = ends - lengths, lengths > _LONGEST_WORDING
    cuts = np.where(is_long, starts + _KEPT_AT_AN_END, ends)
    rests = np.where(is_long, ends - _KEPT_AT_AN_END, ends)
    openings = wording.between(wording.starts.take(starts), wording.ends.take(cuts - 1))
    closings = wording.between(wording.starts.take(rests), wording.ends.take(ends - 1))
    return [" … ".join(filter(None, pieces)) for pieces in zip(openings, closings, strict=True)]
