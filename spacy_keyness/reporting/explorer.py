"""The explorer of terms, which the report and the live page share."""

from dataclasses import replace
from typing import Any

from spacy_keyness.analyses import keywords
from spacy_keyness.analyses.keywords.analysis import (
    KeywordsMeta,
    KeywordsOptions,
    comparison_of,
    keywords_result,
)
from spacy_keyness.analyses.run import Run
from spacy_keyness.compare.options import Selection
from spacy_keyness.output.groups import largest
from spacy_keyness.output.result import Result
from spacy_keyness.reporting.spellings import Spellings

SCRIPTS = ("base.js", "terms.js", "charts.js", "table.js", "detail.js", "explorer.js")
STYLES = ("base.css", "explorer.css")

MOST_SIGNIFICANT, ALL_SIGNIFICANT = 5_000, 30_000
"""In one table, and in all together."""
MOST_GROUPS = 60


def explorer_content(options: KeywordsOptions) -> tuple[dict[str, Any], Result[KeywordsMeta]]:
    """What `explorer` in explorer.js shows, and all its groups' rows of `keywords`.

    Of over MOST_GROUPS groups it has the largest, so go by each comparison's `group`.
    """
    with Run(keywords.__name__, options) as run:
        comparison = comparison_of(run, options)
        sides = comparison.sides
        shown = largest(sides.contrasts, MOST_GROUPS, lambda it: sides.size_of(it.target)[0] or 0)
        kept = {target.name for target, _ in shown}
        every = keywords_result(run, comparison, options.part(Selection, top=0), kept)
    # Altair loads here, so that nobody who wants only the scripts waits for it.
    from spacy_keyness.reporting.content import content_of
    from spacy_keyness.reporting.listings import listings_of

    meta = every.meta
    if len(groups := meta.get("groups", [])) > MOST_GROUPS:
        meta["notes"].append(
            f"The page shows the {MOST_GROUPS} largest of {len(groups):,} groups. "
            "A download has them all."
        )
        meta = meta | {"tables": [table for table in meta["tables"] if table["group"] in kept]}
    most = min(MOST_SIGNIFICANT, ALL_SIGNIFICANT // len(meta["tables"]))
    listings = listings_of(replace(every, meta=meta), Spellings(comparison.finder), most)
    return content_of(meta, listings), every
