"""The methods of `kwic`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.grammar import quoted, times
from spacy_keyness.analyses.prose.terms import search, words_counted
from spacy_keyness.analyses.prose.texts import About, corpus_of, preparation
from spacy_keyness.output.phrasing import counted, decimal

_ORDERS = {
    "position": "their position in the corpus",
    "left": "the words to the left",
    "right": "the words to the right",
    "match": "the match",
}


def methods(meta: About) -> Iterator[str]:
    settings, hits = meta["settings"], meta["hits"]
    opening = f"We made a concordance of {quoted(meta['term'])} in {corpus_of(meta)}"
    yield from preparation(meta, opening)
    yield from words_counted(settings, meta["attr"])
    yield from search(settings, [meta["term"]])
    yield (
        f"The search term occurred {times(hits)} ({decimal(meta['pm'])} per million words), in "
        f"{counted(meta['hit_docs'], 'document')}."
    )
    if sample := settings["sample"]:
        hits = min(hits, sample)
        yield f"We drew a random sample of {counted(hits, 'line')} (seed {settings['seed']})."
    sort = settings["sort"].strip().lower()
    order = _ORDERS.get(sort, f"the documents' {sort}")
    window = counted(settings["window"], "word")
    yield f"Lines had {window} on each side, and were sorted by {order}."
    if 0 < settings["top"] < hits:
        yield f"We report the first {settings['top']:,}."
