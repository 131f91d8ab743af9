"""Makes sides count alike, or says why they cannot: else their differences would be keywords.

`common_counting` settles what is counted, and `as_list` makes a source into counts of just that.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from spacy_keyness.compare.sides import Opened, Sides
from spacy_keyness.corpus.contractions import contraction_words
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.words import conflation_of
from spacy_keyness.text.frequency_list import FrequencyList
from spacy_keyness.text.languages import UNKNOWN
from spacy_keyness.text.tokens import WORD
from spacy_keyness.wordlists.alignment import aligned, attr_of, note_variants
from spacy_keyness.wordlists.counted import check_same_counting, counted_list, stamp
from spacy_keyness.wordlists.general import general_list
from spacy_keyness.wordlists.partial import note_omissions, sized_by

Tagging = Mapping[str, Any]
"""How a text's tokens were made: a corpus's settings, or a description of a live pipeline."""

_FORM_ATTRS = ("lower", "text", "stem")
_MOST_DISAGREEMENT = 0.002


def reconcile(
    sides: Sides, counting: TermOptions, background: Opened | None, notes: Notes, lang: str
) -> tuple[Sides, TermOptions, FrequencyList | None]:
    """The sides, the counting and the background, each made to fit the others."""
    lists = sides.contrasts[0].lists
    if sides.corpus is None:
        # Between two lists of forms, that forms are compared goes without saying.
        counting = common_counting(counting, lists, Notes(), background=background, has_text=False)
        made = _two_lists(lists, counting, notes, lang)
        tagging = None
    else:
        counting = common_counting(counting, sides.sources, notes, text_pairs(sides), background)
        tagging = sides.corpus.settings
        made = [as_list(listed, counting, tagging, notes, lang) for listed in lists]
    if background is not None:
        made.append(as_list(background, counting, tagging, notes, lang))
    made = _sized(made, sides.corpus, counting)
    note_variants(conflation_of(counting.conflate, counting.attr, lang), made, notes)
    for listed in made:
        note_omissions(listed, notes)
    prior = None if background is None else made.pop()
    fitted = dict(zip(map(id, lists), made, strict=True))
    sides = sides.changed(lambda side: replace(side, listed=fitted.get(id(side.listed))))
    return sides, counting, prior


def _sized(
    lists: list[FrequencyList], corpus: Corpus | None, counting: TermOptions
) -> list[FrequencyList]:
    """An estimate for each list that lacks its size: by the text, or else by the other side."""
    if all(listed.knows_size for listed in lists):
        return lists
    if corpus is None:
        others = [lists[1], lists[0], lists[0]]
    else:
        finder = TermFinder(corpus, replace(counting, terms="words"), Notes())
        others = [counted_list(finder, corpus.name)] * len(lists)
    pairs = zip(lists, others, strict=False)
    return [listed if listed.knows_size else sized_by(listed, other) for listed, other in pairs]


def text_pairs(sides: Sides) -> Iterator[tuple[Corpus, Corpus]]:
    """The texts that stand against each other and may have been tagged apart."""
    first, last = sides.sources[0], sides.sources[-1]
    if isinstance(first, Corpus) and isinstance(last, Corpus):
        if first.store is not last.store:
            yield first, last
        elif "," in _lemmatiser_of(first.settings) and sides.corpus is not None:
            select = sides.corpus.select
            for target, reference in sides.contrasts:
                yield select(target.documents, ""), select(reference.documents, "")


def common_counting(
    counting: TermOptions,
    sources: Sequence[Opened],
    notes: Notes,
    pairs: Iterable[tuple[Corpus, Corpus]] = (),
    background: Opened | None = None,
    *,
    has_text: bool = True,
    pipeline: Tagging | None = None,
) -> TermOptions:
    """The options as far as all sources allow. `pipeline` will tag a target that is yet to come."""
    lists = [source for source in sources if isinstance(source, FrequencyList)]
    for listed in (*lists, background):
        if has_text and counting.mend and isinstance(listed, FrequencyList) and listed.is_as_tagged:
            notes.add(
                f"{listed.name} counts the tagger's words as they are, so the text does too "
                "(--no-mend). Make the list again to have them mended."
            )
            counting = replace(counting, mend=False)
    for listed in lists:
        counting = _with_attr_of(listed, counting, notes)
        # Beside general language, a text's phrases are still listed.
        if not (has_text and listed.is_general):
            counting = _with_tables_of(listed, counting, notes)
    texts = [source.settings for source in sources if isinstance(source, Corpus)]
    has_lemmas = all(it["has_lemmas"] for it in texts)
    counting = counting.fitted(has_lemmas, all(it["has_pos"] for it in texts), notes)
    for pair in pairs:
        counting = _between_texts(*pair, counting, notes)
    if isinstance(background, Corpus):
        counting = counting.fitted(background.settings["has_lemmas"], True, notes)
        texts.append(background.settings)
    elif background is not None:
        counting = _with_attr_of(background, counting, notes)
    tagged_apart = pipeline and any(_lemmatiser_of(it) != _lemmatiser_of(pipeline) for it in texts)
    if tagged_apart and counting.attr == "lemma":
        counting = replace(counting, attr="lower")
    for listed in lists:
        # Again, since another source may have moved the run off this one's lemmas.
        _with_attr_of(listed, counting, notes)
    return counting


def _with_attr_of(listed: FrequencyList, counting: TermOptions, notes: Notes) -> TermOptions:
    attr = attr_of(listed) or counting.attr
    if attr in ("lower", "text") and counting.attr == "lemma":
        notes.add(f"Word forms are compared, not lemmas, since {listed.name} lists forms.")
        counting = replace(counting, attr="lower")
    usable = {"text": _FORM_ATTRS, "lower": ("lower",) if listed.is_general else ("lower", "stem")}
    if counting.attr not in usable.get(attr, (attr,)):
        raise InputError(
            f"{listed.name} was counted by --attr {attr}, and this run counts by {counting.attr}. "
            f"Use --attr {attr}, or another list."
        )
    return counting


def _with_tables_of(listed: FrequencyList, counting: TermOptions, notes: Notes) -> TermOptions:
    if listed.serves(counting.terms):
        return counting
    terms: Any = listed.tables
    if counting.terms != "both" or (counting.own_patterns and terms != "phrases"):
        raise InputError(
            f"{listed.name} lists {'words and phrases' if terms == 'both' else terms}, not "
            f"{'phrases' if counting.terms == 'both' else counting.terms}. Change --terms, or give "
            "the texts in its place."
        )
    notes.add(f"Only {terms} are compared, since {listed.name} lists nothing else.")
    return replace(counting, terms=terms, n=counting.n or listed.counting.get("n"))


def _between_texts(
    target: Corpus, reference: Corpus, counting: TermOptions, notes: Notes
) -> TermOptions:
    one, other = target.settings, reference.settings
    _check_same_pipeline(one, other, f"{target.name} and {reference.name}", counting)
    if all(side.get("model") and _lemmatiser_of(side) == "spaCy" for side in (one, other)):
        return counting
    if counting.attr == "tag" and one["source"] != other["source"]:
        tags = [set(side.store.types["tag"].unique()) for side in (target, reference)]
        if len(tags[0] & tags[1]) < 0.8 * min(map(len, tags)):
            raise InputError("The two sides have different tagsets. Compare them by --attr pos.")
    if counting.attr == "lemma" and _lemma_disagreement(target, reference) > _MOST_DISAGREEMENT:
        notes.add("The two sides lemmatise the same words differently, so word forms are compared.")
        return replace(counting, attr="lower")
    return counting


def _lemma_disagreement(target: Corpus, reference: Corpus) -> float:
    """The share of words that both sides tag alike and yet never give the same lemma."""

    def lemmas(corpus: Corpus) -> pl.DataFrame:
        types = corpus.store.types.with_columns(pl.col("text", "lemma").str.to_lowercase())
        types = types.with_columns(share=corpus.type_counts() / corpus.words)
        words = types.filter(pl.col("kind") == WORD, pl.col("share") > 0)
        return words.group_by("text", "pos").agg("lemma", pl.col("share").sum())

    both = lemmas(target).join(lemmas(reference), on=["text", "pos"])
    apart = both.filter(pl.col("lemma").list.set_intersection("lemma_right").list.len() == 0)
    return float(apart.select(pl.min_horizontal("share", "share_right").sum()).item())


def as_list(
    source: Opened, counting: TermOptions, tagging: Tagging | None, notes: Notes, lang: str
) -> FrequencyList:
    """The source's counts, to be set against text with this tagging or, with None, another list."""
    names = f"{source.name} and the text"
    if isinstance(source, Corpus):
        _check_same_pipeline(source.settings, tagging or {}, names, counting)
        return counted_list(TermFinder(source, counting, notes), source.name)
    if tagging and source.is_ours:
        _check_same_pipeline(source.counting, tagging, names, counting)
        check_same_counting(source.counting, stamp(counting, tagging), source.name)
        if counting.attr == "lemma" and _lemmatiser_of(source.counting) != _lemmatiser_of(tagging):
            raise InputError(
                f"{names} have their lemmas from different taggers. "
                "Make the list again with --attr lower."
            )
    if source.is_general:
        listed: FrequencyList = general_list(lang, conflation_of(counting.conflate, "lower", lang))
    elif source.counting or not tagging:
        return aligned(source, counting, lang)
    else:
        listed = aligned(source, counting, lang, split=True)
    return listed.without(contraction_words(tagging or {}))


def _two_lists(
    lists: Sequence[FrequencyList], counting: TermOptions, notes: Notes, lang: str
) -> list[FrequencyList]:
    one, other = lists
    if one.is_ours and other.is_ours:
        _check_same_pipeline(one.counting, other.counting, f"{one.name} and {other.name}", counting)
        check_same_counting(one.counting, {**other.counting, "terms": counting.terms}, one.name)
    # Beside a list that splits clitics off, as wordfreq does, another is treated as beside text.
    splits = any(listed.counting or ("n't",) in listed.counts for listed in lists)
    tagging = {"lang": lang} if splits else None
    return [as_list(it, counting, None if it.counting else tagging, notes, lang) for it in lists]


def _check_same_pipeline(one: Tagging, other: Tagging, names: str, counting: TermOptions) -> None:
    """Refuse tokens made so differently that the differences would come out as keywords."""
    needs_tags = counting.attr not in _FORM_ATTRS or counting.is_by_pattern or counting.needs_trees
    keys = ["lang", "model", "model_version", "components"] if needs_tags else ["lang"]
    if any(side.get("model", "").endswith("_pipeline") for side in (one, other)):
        # What spaCy calls an assembled pipeline, whichever model it took its parts from.
        keys = [key for key in keys if not key.startswith("model")]
    for key in keys:
        values = [side.get(key) for side in (one, other)]
        if all(values) and UNKNOWN not in values and values[0] != values[1]:
            remedy = "" if key == "lang" else ", or compare --terms words --attr lower"
            if key == "components" and len({str(it).replace(",parser", "") for it in values}) == 1:
                # spaCy's rules for English go by the tree: "that" as a subject is a pronoun.
                raise InputError(
                    f"{names} cannot be compared: only one was parsed, which changes some tags. "
                    f"Make both with --parse, or neither{remedy}."
                )
            raise InputError(
                f"{names} cannot be compared: they differ in {key.replace('_', ' ')} "
                f"({values[0]} and {values[1]}). Make both with the same pipeline{remedy}."
            )


def _lemmatiser_of(tagging: Tagging) -> str:
    """Whose lemmas these are. Taggers differ even on common words: is *an* the lemma *a*?"""
    formats = set(tagging.get("source", "text").split(","))
    return "spaCy" if formats <= {"text", "docs", "docbin"} else ",".join(sorted(formats))
