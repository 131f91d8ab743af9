"""From findings to the bytes of a page, within the limit on its size."""

from typing import Any

from altair.utils.schemapi import debug_mode

from spacy_keyness.analyses.profile.analysis import ProfileMeta
from spacy_keyness.analyses.profile.charts import CURVES, curve_panel, groups_left_out
from spacy_keyness.output.charts.page import Page
from spacy_keyness.output.charts.saving import spec_of
from spacy_keyness.output.names import public
from spacy_keyness.output.result import Result
from spacy_keyness.reporting import wording
from spacy_keyness.reporting.explorer import SCRIPTS, STYLES
from spacy_keyness.reporting.findings import Findings
from spacy_keyness.reporting.methods import page_methods
from spacy_keyness.reporting.stored import Extent, Stored

MOST_BYTES = 4_900_000

_MOST_NOTES, _LONGEST_NOTE = 12, 400
_LONGEST_TITLE = 200


def page_of(findings: Findings, title: str | None, notes: list[str]) -> tuple[bytes, Extent]:
    """The fullest page that fits, and how much it holds."""
    # Altair would check each part against the schema as it is made, which is slow.
    with debug_mode(False):
        vocabulary = None if findings.vocabulary is None else _vocabulary(findings.vocabulary)
        content = Stored(findings, vocabulary["specs"] if vocabulary else [])
    values = {
        "title": public(title or wording.title_of(findings), _LONGEST_TITLE),
        "answer": wording.answer(findings),
        "groups": [sides[0]["name"] for sides in findings.sides] if findings.has_groups else [],
        "excerpts": wording.excerpts_notice(findings),
        "vocabulary": vocabulary,
        "methods": page_methods(findings.result, has_sketches=findings.has_sketches),
        "notes": [public(note, _LONGEST_NOTE) for note in notes[:_MOST_NOTES]],
        "settings": wording.settings_and_versions(findings),
    }
    page, extent = Page(__package__, [*STYLES, "report.css"], [*SCRIPTS, "report.js"]), Extent()
    while True:
        cards = wording.cards(findings, extent)
        rendered = page.rendered(
            "report.html",
            content.within(extent),
            cards=cards,
            key=wording.overview_key(findings, cards),
            left_out=wording.left_out(findings, extent),
            **values,
        )
        # Every text is clipped, so a page of a few terms always fits.
        if len(rendered) <= MOST_BYTES or extent.share < 0.01:
            return rendered, extent
        extent = extent.smaller(len(rendered) / MOST_BYTES)


def _vocabulary(profile: Result[ProfileMeta]) -> dict[str, Any]:
    panels = {name: curve_panel(profile, name, (230, 170), columns=2) for name in CURVES}
    return {
        "sections": profile.view().sections[:2],
        "curves": [CURVES[name] for name, panel in panels.items() if panel is not None],
        "specs": [spec_of(panel) for panel in panels.values() if panel is not None],
        "notes": [
            *(f"In the charts: {note.lower()}" for note in groups_left_out(profile)),
            *(public(note, _LONGEST_NOTE) for note in profile.meta["notes"]),
        ],
    }
