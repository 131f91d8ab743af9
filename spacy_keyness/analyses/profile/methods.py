"""The methods of `profile`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.grammar import joined, sized
from spacy_keyness.analyses.prose.terms import words_counted
from spacy_keyness.analyses.prose.texts import About, preparation
from spacy_keyness.output.phrasing import counted

_MOST_NAMED = 4


def methods(meta: About) -> Iterator[str]:
    settings, profiles = meta["settings"], meta["profiles"]
    sources = joined(sized(each["name"], each["tokens"], each["docs"]) for each in profiles)
    if len(profiles) > _MOST_NAMED:
        words = counted(sum(each["tokens"] for each in profiles), "word")
        sources = f"each of {len(profiles):,} groups ({words} in all)"
    grouping = f", grouped by {settings['by']}" if settings["by"] else ""
    yield from preparation(meta, f"We profiled the vocabulary of {sources}{grouping}")
    yield from words_counted(settings, meta["attr"])
    if any(each["attr"] is None for each in profiles):
        yield "Each entry of a list was one type, exactly as it was written."
    if any(each["partial"] for each in profiles):
        yield "For a list that leaves words out, the figures cover only the listed types."
    if any(each["alpha"] is not None for each in profiles):
        yield (
            "Zipf's law was fitted by least squares of log frequency on log rank, and by maximum "
            "likelihood."
        )
    yield from _growth(meta)


def _growth(meta: About) -> Iterator[str]:
    whole = [each for each in meta["profiles"] if each["growth"]]
    if not whole:
        return
    yield (
        "The frequency spectrum was smoothed, where its shape allowed, by the simple Good-Turing "
        "method (Gale and Sampson 1995)."
    )
    horizon = next((each["predicted"]["tokens"] for each in whole if each["predicted"]), None)
    further = ""
    if any(each["growth"]["extrapolated"] for each in whole):
        further = (
            f", and extrapolated to {counted(horizon or 0, 'word')} with a finite Zipf-Mandelbrot "
            "model (Evert 2004)"
        )
    elif horizon:
        further = f", and read off at {counted(horizon, 'word')}"
    yield f"Vocabulary growth was estimated by binomial interpolation{further}."
    if size := meta["equal_size"]:
        yield f"Vocabularies were compared at the size of the smallest, {counted(size, 'word')}."
