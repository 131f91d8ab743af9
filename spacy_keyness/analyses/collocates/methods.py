"""The methods of `collocates`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.grammar import quoted, sized
from spacy_keyness.analyses.prose.measures import association, keyness
from spacy_keyness.analyses.prose.terms import cut_off, limits, search, words_counted
from spacy_keyness.analyses.prose.testing import SIGNIFICANT_FIRST, significance
from spacy_keyness.analyses.prose.texts import About, corpus_of, preparation
from spacy_keyness.output.phrasing import counted


def methods(meta: About) -> Iterator[str]:
    settings, groups = meta["settings"], meta.get("groups")
    node = f"{quoted(meta['term'])} ({counted(meta['hits'], 'occurrence')})"
    yield from preparation(meta, f"We extracted the collocates of {node} from {corpus_of(meta)}")
    yield from words_counted(settings, meta["attr"])
    yield from search(settings, [meta["term"]])
    yield (
        f"The window was {counted(meta['left'], 'word')} to the left and {meta['right']} to the "
        "right; it passed over punctuation and stopped at the end of a sentence, and a token in "
        "overlapping windows was counted once."
    )
    least = (each["min_count"] for each in groups or [meta])
    yield from limits(settings, least, "collocate", " in the windows", are_words=True)
    if not groups:
        yield f"Collocates were ranked by {association(meta['measure'])}, and not tested."
        yield from cut_off(settings["top"], "collocates")
        return
    target = f"each group by {settings['by']}" if settings["by"] else "the target"
    reference = "the other groups"
    if settings["against"]:
        reference = sized(groups[0]["reference"], None, None)
    if along := settings["along"]:
        target, reference = f"the upper half by {along}", "the lower half"
    yield (
        f"The windows in {target} were compared with those in {reference}, and collocates were "
        f"ranked by {keyness(meta['measure'], settings)}."
    )
    tests = {group["test"] for group in groups}
    yield from significance(meta, tests, len(groups))
    order = "" if tests == {"none"} else SIGNIFICANT_FIRST
    end = "underused " * settings["under"]
    yield from cut_off(settings["top"], f"{end}collocates of {target}", order)
    if end and not settings["top"]:
        yield "The ranking starts with the underused collocates."
