"""The report's methods: those of `keywords`, and what the page adds."""

from typing import Any

from spacy_keyness.analyses.prose.measures import association
from spacy_keyness.analyses.sketch.methods import RANKING
from spacy_keyness.output.result import Result
from spacy_keyness.reporting.uses import LEAST_TOGETHER, WINDOW


def page_methods(result: Result[Any], *, has_sketches: bool) -> str:
    meta, sentences = result.meta, [result.methods]
    if meta["target_docs"] or meta["reference_docs"]:
        sentences.append(
            f"A term's collocates had to occur at least {LEAST_TOGETHER} times within {WINDOW} "
            f"words of it, and were ranked by {association('g2')}."
        )
    if has_sketches:
        sentences.append(
            f"In a word's sketch, a partner had to occur at least {LEAST_TOGETHER} times in a "
            f"relation, and was ranked by {RANKING}."
        )
    if period := meta["settings"].get("period"):
        sentences.append(f"Trends were counted by {period}.")
    return " ".join(sentences)
