"""What `profile` describes: each side's or group's types, counted alike."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.analyses.run import Run, Source
from spacy_keyness.arrays import Ints, group_rows
from spacy_keyness.compare.sides import Sides, names_general, resolve_sides
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.corpus.storage.store import Part
from spacy_keyness.errors import InputError
from spacy_keyness.read.types import FrequencyList
from spacy_keyness.stats.growth import Growth, observed_growth
from spacy_keyness.stats.vocabulary import Spectrum
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.wordlists.alignment import comparable_list, fit_to_list, term_lengths

Side = Corpus | FrequencyList


@dataclass(frozen=True)
class Vocabulary:
    name: str
    spectrum: Spectrum
    attr: str | None
    """What makes two tokens one type. None for a list's entries as they stand."""
    docs: int | None = None
    whole_size: int | None = None
    """For a list that leaves words out, the size of its corpus."""
    firsts: tuple[Ints, Ints] | None = None
    """For a text: each word's first two occurrences in order, and where in the text they are."""

    def observed(self, sizes: Ints) -> Growth | None:
        if self.firsts is None:
            return None
        words, positions = self.firsts
        return observed_growth(words, np.searchsorted(positions, sizes))


def sides_to_profile(
    run: Run,
    corpus: Source,
    reference: Source,
    where: Conditions,
    against: Conditions,
    by: str | None,
) -> tuple[Side, list[Side]]:
    """The target as a whole; and the target or its groups, followed by any reference."""
    if names_general(reference):
        raise InputError(
            "General-language frequencies have no counts to profile. Give a corpus or a list."
        )
    if reference is None and not (against or by):
        alone = run.corpus_or_list(corpus, where)
        return alone, [alone]
    if reference is not None:
        corpus, reference = (
            run.corpus_or_list(corpus, where),
            run.corpus_or_list(reference, against),
        )
        # Two languages share no words, but the shapes of their vocabularies can be compared.
        languages = {side.lang for side in (corpus, reference) if isinstance(side, Corpus)}
        if len(languages) > 1 and by is None:
            return corpus, [corpus, reference]
        where = against = None
    sides = resolve_sides(run, corpus, reference, where, against, by)
    run.counting = sides.counting
    contrasts = sides.contrasts
    chosen = [_side(sides, [each.target], each.target_name) for each in contrasts]
    whole = chosen[0]
    if by is not None:
        whole = _side(sides, [each.target for each in contrasts], f"all groups by {by}")
    if reference is not None or against:
        chosen.append(_side(sides, [c.reference for c in contrasts], contrasts[0].reference_name))
    return whole, chosen


def _side(sides: Sides, parts: list[object], name: str) -> Side:
    if isinstance(parts[0], FrequencyList):
        return parts[0]
    assert sides.corpus is not None
    return sides.corpus.select(np.any(np.array(parts), axis=0), name)


def common_counting(run: Run, sides: list[Side]) -> TermOptions:
    """The options under which all the sides can be counted."""
    counting = run.counting
    for side in sides:
        if isinstance(side, Corpus):
            has = side.settings
            counting = counting.fitted(has["has_lemmas"], has["has_pos"], run.notes)
    for side in sides:
        if isinstance(side, FrequencyList):
            counting = fit_to_list(counting, side, run.notes, as_side=False)
    return counting


def check_counted_alike(vocabularies: list[Vocabulary]) -> None:
    """Lists are taken as they stand, and one of lemmas has fewer types than one of forms."""
    first, last = vocabularies[0], vocabularies[-1]
    kinds = [
        "word forms" if each.attr in (None, "lower", "text") else f"--attr {each.attr}"
        for each in (first, last)
    ]
    if kinds[0] != kinds[1]:
        raise InputError(
            f"{first.name} was counted by {kinds[0]}, and {last.name} by {kinds[1]}. "
            "Count both in the same way."
        )


def listed_vocabulary(listed: FrequencyList, counting: TermOptions | None) -> Vocabulary:
    """With no `counting`, the entries are taken exactly as they stand."""
    is_word = term_lengths(listed.counts["term"], listed.counting) == 1
    listed = replace(listed, counts=listed.counts.filter(is_word))
    if not len(listed.counts):
        raise InputError(f"{listed.name} lists only phrases. Give a list of words.")
    if counting is None:
        counts, attr = listed.counts["count"].to_numpy(), listed.counting.get("attr") or None
    else:
        renamed = comparable_list(listed, counting, None, []).counts
        counts, attr = np.fromiter(renamed.values(), np.int64), counting.attr
    whole_size = listed.size if listed.partial else None
    return Vocabulary(listed.name, Spectrum.of(counts), attr, whole_size=whole_size)


def counted_vocabulary(finder: TermFinder, name: str) -> Vocabulary:
    corpus = finder.corpus
    totals = np.zeros(len(finder.lexicon.words), np.int64)
    early_words, early_positions, size = [], [], 0
    for words, counts, early, positions in corpus.map(_words_in_part, finder.lexicon.of_type):
        is_news = totals.take(early) < 2
        early_words.append(early[is_news])
        early_positions.append(positions[is_news] + size)
        totals[words] += counts
        size += int(counts.sum())
    firsts = np.concatenate(early_words), np.concatenate(early_positions)
    return Vocabulary(name, Spectrum.of(totals), finder.counting.attr, len(corpus), firsts=firsts)


def _words_in_part(word_of_type: NDArray[np.uint32], part: Part) -> tuple[Ints, Ints, Ints, Ints]:
    """The part's words and their counts; then the first two occurrences of each, and where."""
    text = word_of_type.take(part.ids)
    text = text[text != 0]
    (words,), order, offsets = group_rows([text])
    counts, starts = np.diff(offsets), offsets[:-1]
    positions = np.sort(order.take(np.concatenate([starts, starts[counts > 1] + 1])))
    return words, counts, text.take(positions), positions.astype(np.int64)
