"""What `collocates` and `sketch` both say of a comparison."""

from collections.abc import Sequence

import polars as pl

from spacy_keyness.analyses.company import GroupMeta
from spacy_keyness.analyses.keywords.view import tests_used
from spacy_keyness.output.columns import strata_legend
from spacy_keyness.output.phrasing import not_significant
from spacy_keyness.output.result import Settings
from spacy_keyness.output.view import Section


def company_title(group: GroupMeta, size: str, *, under: bool = False) -> str:
    title = (
        f"{'Less' if under else 'More'} with {group['group']} ({size}) than {group['reference']}"
    )
    if group["significant"] is None:
        return title
    return f"{title}: {group['significant']:,} of {group['candidates']:,} differ significantly"


def company_footer(
    rows: pl.DataFrame, sections: Sequence[Section], groups: Sequence[GroupMeta], settings: Settings
) -> list[str]:
    footer = strata_legend(sections)
    if any(group["test"] != "none" for group in groups):
        test = tests_used("documents", settings["cluster_by"])
        footer.append(f"q, the false discovery rate, comes from {test}.")
    return footer + not_significant(rows, settings["alpha"])
