"""The component's settings."""

from spacy_keyness.compare.options import ScoreOptions
from spacy_keyness.options import OUTPUT, ROWS, option
from spacy_keyness.terms.options import TermOptions, WordFilters

FACTORY = "keyness"


class ComponentOptions(ScoreOptions, WordFilters, TermOptions, panel=ROWS):
    top: int = option("Rows of each table in `doc._.keywords`; 0 for all.", "N", default=0, least=0)
    min_count: int = option(
        "The least count in the Doc and its reference together.", "N", default=1, least=1
    )
    spans_key: str | None = option(
        "The key in `doc.spans`. Usually the component's name.", "KEY", default=None, panel=OUTPUT
    )
