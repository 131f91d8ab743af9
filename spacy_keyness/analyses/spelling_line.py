"""The line of a heading that shows a search's hits by spelling."""

from collections.abc import Mapping
from itertools import islice

from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.view import WIDTH, Advice
from spacy_keyness.terms.search.wording import MOST_SPELLINGS

_MOST_SHOWN = 8
_ROOM = 2 * WIDTH - 40


def spelling_line(spellings: Mapping[str, int], term: str, label: str = "As written") -> list[str]:
    """Of a term with some hits. Nothing if all are written as the term is, or too long to list."""
    if list(spellings) == [term]:
        return []
    if not spellings:
        return [
            Advice(f"{label}: in over {MOST_SPELLINGS:,} ways, which kwic --count-by match counts")
        ]
    shown: list[str] = []
    for spelling, count in islice(spellings.items(), _MOST_SHOWN):
        if sum(map(len, shown)) + len(spelling) > _ROOM:
            break
        shown.append(f"{spelling} ({count:,})")
    if not shown:
        return []
    if rest := list(spellings.values())[len(shown) :]:
        shown.append(f"and {sum(rest):,} in {counted(len(rest), 'other way')}")
    # A count stays on the line of its spelling.
    lines = [f"{label}: {shown[0]}"]
    for item in shown[1:]:
        lines[-1] += ","
        if len(lines[-1]) + len(item) + 2 > WIDTH:
            lines.append(" ")
        lines[-1] += f" {item}"
    return lines
