"""The methods of `kwic`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.grammar import quoted, times
from spacy_keyness.analyses.prose.terms import cut_off, search, words_counted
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
    if near := settings["near"]:
        yield (
            f"A hit counted only if {quoted(near.removeprefix('term='))} stood within "
            f"{counted(settings['left'], 'word')} to its left or {settings['right']} to its right, "
            "in the same sentence."
        )
    if wording := settings.get("wording"):
        yield f"Only hits worded {quoted(wording)} were kept."
    yield (
        f"The search term occurred {times(hits)} ({decimal(meta['pm'])} per million words), in "
        f"{counted(meta['hit_docs'], 'document')}."
    )
    if field := settings["count_by"]:
        field = field.strip()
        if field.lower() == "match":
            case = "with" if meta["attr"] == "text" else "ignoring"
            yield f"The hits were counted by their wording, {case} capitals."
        else:
            yield f"The hits were counted by {field}, with rates per million words of each group."
        yield from cut_off(settings["top"], "by their number of hits")
        return
    if sample := settings["sample"]:
        hits = min(hits, sample)
        yield f"We drew a random sample of {counted(hits, 'line')} (seed {settings['seed']})."
    sort = settings["sort"].strip().lower()
    order = _ORDERS.get(sort, f"the documents' {sort}")
    reach = f"{counted(settings['window'], 'word')} on each side"
    if settings["context"]:
        reach = f"the hit's {settings['context']}"
    yield f"Lines had {reach}, and were sorted by {order}."
    if 0 < settings["top"] < hits:
        yield f"We report the first {settings['top']:,}."
