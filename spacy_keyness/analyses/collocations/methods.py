"""The methods of `collocations`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.measures import FALSE_DISCOVERIES, association
from spacy_keyness.analyses.prose.terms import cut_off, limits, phrases_counted, words_counted
from spacy_keyness.analyses.prose.testing import threshold
from spacy_keyness.analyses.prose.texts import About, corpus_of, preparation


def methods(meta: About) -> Iterator[str]:
    settings = meta["settings"]
    yield from preparation(meta, f"We extracted collocations from {corpus_of(meta)}")
    yield from words_counted(settings, meta["attr"])
    yield from phrases_counted(settings)
    yield from limits(settings, [meta["min_count"]], "candidate")
    if meta["measure"] == "c_value":
        yield "Candidates were ranked by C-value (Frantzi, Ananiadou and Mima 2000)."
    else:
        yield (
            f"Candidates were ranked by {association(meta['measure'])}; one of three or more "
            "words got the lowest score of the ways to cut it in two."
        )
    yield (
        "Each was tested against words in random order, by a one-sided G² or Fisher's exact test, "
        "allowing for all pairs of words that were frequent enough."
    )
    yield threshold(settings, FALSE_DISCOVERIES)
    if settings["significant"]:
        yield "Only significant collocations were kept."
    yield from cut_off(settings["top"], "collocations")
