"""Word sketches. For many words at once, see `partners.top_partners`."""

from dataclasses import replace

from spacy_keyness.analyses.run import Run
from spacy_keyness.analyses.sketch.options import SketchOptions
from spacy_keyness.analyses.sketch.partners import MEASURE
from spacy_keyness.analyses.sketch.rows import Counts, Sketch
from spacy_keyness.compare.controls import compared_sides
from spacy_keyness.compare.reconcile import common_counting, text_pairs
from spacy_keyness.compare.sides import Sides
from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.options import takes
from spacy_keyness.output.result import CorpusMeta, Result

_ONLY_IN_TESTS = ("alpha", "seed", "within", "cluster_by", "significant", "measure")


class SketchMeta(CorpusMeta, Counts):
    terms: list[str]
    links: dict[str, int]
    """By the terms' part of speech."""
    measure: str


@takes(SketchOptions)
def sketch(options: SketchOptions) -> Result[SketchMeta]:
    """A word's partners in each grammatical relation, with their logDice and typical wording.

    A row's `term` finds its lines in `kwic`. Its `pos` is the word's commonest in those lines.

    With a second word, or with `by`, `against`, `along` or a `reference`, the rows are the partners
    that one side has more than the other, ranked by a keyness measure, with a `q` from shuffling
    documents.
    """
    _check(options)
    with Run(__package__, options) as run:
        run.counting = replace(run.counting, terms="words")
        sides = _sides(run, options) if options.has_sides else None
        finder = run.finder((sides and sides.corpus) or run.texts(options.corpus))
        found = Sketch(finder, sides, options, run.notes)
        table, own = found.alone() if found.sides is None else found.compared(found.sides)
        measure = options.measure if options.compares else MEASURE
        about = run.corpus_meta(finder, top=options.most_rows, measure=measure)
        meta = SketchMeta(terms=found.names, links=found.links, measure=measure, **own, **about)
        return Result(table, meta, __package__)


def _check(options: SketchOptions) -> None:
    if not options.compares:
        reason = "where nothing is tested. Add a second term, --by or --against."
        options.refuse(*_ONLY_IN_TESTS, reason=reason)
    elif options.other is not None:
        reason = "on two terms, which are the sides. Leave it out, or give one term."
        options.refuse("by", "against", "along", "reference", "within", reason=reason)
    if options.attr in ("pos", "tag"):
        raise OptionError(f"A sketch is of words, and not of --attr {options.attr}. Leave it out.")


def _sides(run: Run, options: SketchOptions) -> Sides:
    sides = compared_sides(run, options.corpus, options.reference, options)
    for listed in sides.contrasts[0].lists:
        raise InputError(f"A sketch needs texts, and {listed.name} is a list. Give a corpus.")
    if options.reference is None or sides.corpus is None:
        return sides
    run.counting = common_counting(run.counting, sides.sources, run.notes, text_pairs(sides))
    both = " and ".join(dict.fromkeys(source.name for source in sides.sources))
    return replace(sides, corpus=replace(sides.corpus, name=both))
