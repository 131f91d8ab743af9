"""From what the user names to the sides of a comparison."""

from dataclasses import replace

import numpy as np

from spacy_keyness.compare.sides import (
    Contrast,
    Opened,
    Side,
    SideOptions,
    Sides,
    between,
    by_group,
    deduped,
    narrowed,
    reference_named,
    trimmed,
)
from spacy_keyness.corpus.corpus import Corpus, Source
from spacy_keyness.corpus.opening import (
    language_of,
    no_documents,
    open_corpus_or_list,
    with_words,
)
from spacy_keyness.corpus.select import (
    field_column,
    matching,
    parse_conditions,
)
from spacy_keyness.errors import InputError
from spacy_keyness.notes import Notes
from spacy_keyness.paths import is_path
from spacy_keyness.terms.search.opener import Opener
from spacy_keyness.wordlists.general import general_list, names_general


def choose_sides(opener: Opener, target: Source, reference: Source, options: SideOptions) -> Sides:
    where, against = options.where, options.against
    if reference is None and (where or against or options.by):
        sides = _parts_of(open_corpus_or_list(opener, target), options, opener.notes)
        return refined(opener, sides, options, others=not against)
    if reference is None and options.containing:
        sides = _against_the_rest(opener, open_corpus_or_list(opener, target))
        return deduped(sides, opener.notes) if options.dedupe else sides
    is_general = reference is None or names_general(reference)
    if is_path(reference) and not is_general:
        # Before the target: --list-size is for the reference, and a slip shows before any tagging.
        reference = opener.frequency_list(reference) or reference
    first = open_corpus_or_list(opener, target, where)
    if is_general:
        reference = general_list(language_of(first, options.lang))
    sides = between(first, open_corpus_or_list(opener, reference, against), opener.notes)
    return refined(opener, sides, options, others=False)


def refined(opener: Opener, sides: Sides, options: SideOptions, *, others: bool) -> Sides:
    """One pair of sides after `--containing`, `--by` and `--dedupe`."""
    if sides.corpus is None:
        opener.refuse_narrowing("both sides are lists")
    if options.containing:
        sides = _containing(opener, sides)
    if options.by is not None:
        sides = by_group(sides, options.by, opener.notes, others=others)
    return deduped(sides, opener.notes) if options.dedupe else sides


def _containing(opener: Opener, sides: Sides) -> Sides:
    """All text is searched as one corpus, so that a term means the same on both sides."""
    sides = sides if sides.contrasts[0].lists else trimmed(sides)
    assert sides.corpus is not None
    choice = opener.choose(sides.corpus)
    sides = narrowed(sides, replace(choice.chosen, name=sides.corpus.name), choice.has_hits)
    (contrast,) = sides.contrasts
    for side in contrast:
        if side.listed is None and not side.documents.any():
            raise InputError(
                f"{side.name} has no {choice.chosen.name}. Give another term, or other sides."
            )
    return replace(sides, choice=choice) if contrast.lists else sides


def _against_the_rest(opener: Opener, corpus: Opened) -> Sides:
    if not isinstance(corpus, Corpus):
        raise no_documents(corpus)
    choice = opener.choose(corpus)
    chosen, rest = choice.chosen, choice.rest
    if not rest.words:
        remedy = "Name" if opener.options.unit == "sentence" else "Try --unit sentence, or name"
        raise InputError(
            f"{corpus.name} has only {chosen.name}, so there is no rest. {remedy} a reference."
        )
    both = replace(chosen, rows=np.union1d(chosen.rows, rest.rows), name=corpus.name)
    in_target = np.isin(both.rows, chosen.rows)
    contrast = Contrast(Side(chosen.name, in_target), Side(rest.name, ~in_target))
    return Sides([corpus], both, [contrast], choice=choice)


def _is_name(value: str) -> bool:
    """A number or a yes says nothing without its field."""
    return value[0].isalpha() and value.lower() not in ("yes", "no", "true", "false")


def _parts_of(corpus: Opened, options: SideOptions, notes: Notes) -> Sides:
    """A part of one corpus against another part, or against all the rest."""
    if not isinstance(corpus, Corpus):
        raise no_documents(corpus)
    where, against = parse_conditions(options.where), parse_conditions(options.against)
    target, reference = (matching(corpus.fields, given) for given in (where, against))
    target_name, reference_name = (" ".join(map(str, given)) for given in (where, against))
    if options.by is not None:
        whole = Side(target_name or corpus.name, target)
        with_words(corpus.select(target, whole.name), "target")
        rivals = Side(reference_name, reference) if against else Side("the others", target)
        return Sides([corpus], corpus, [Contrast(whole, rivals)])
    if not where:
        target = ~reference
    elif against:
        reference_name = reference_named(
            reference_name, np.count_nonzero(target & reference), notes
        )
    reference &= ~target
    if len(where) == 1 and not against:
        # Where each side has one value of the field, those are the best names.
        field = field_column(corpus.fields, where[0].field)
        values = [field.filter(side).unique().to_list() for side in (target, reference)]
        if all(len(found) == 1 and found[0] for found in values):
            names = (text if _is_name(text) else f"{field.name}={text}" for (text,) in values)
            target_name, reference_name = names
    target_side = Side(target_name or "the rest", target)
    contrast = Contrast(target_side, Side(reference_name or "the rest", reference))
    return trimmed(Sides([corpus], corpus, [contrast]))
