"""The methods of `info`: a description of the data."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.texts import About, corpus_of, preparation


def methods(meta: About) -> Iterator[str]:
    yield from preparation(meta, f"We analysed {corpus_of(meta)}")
    if meta["docs"] is None:
        part = ", and leaves out some words of its corpus" if meta["partial"] else ""
        yield f"The list has {meta['types']:,} entries{part}."
    else:
        yield f"The corpus has {meta['types']:,} distinct word forms, ignoring case."
