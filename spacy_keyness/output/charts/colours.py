"""Each side and group has one colour, in every chart of every analysis.

A result that follows from a comparison keeps its sides' colours in `meta["colours"]`: by group,
and under "" for the result as a whole.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

# Okabe and Ito's, with Tol's wine for their black. People with any common colour blindness can
# tell these apart, so no more than these share a panel.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255")
TARGET, REFERENCE = PALETTE[:2]
NO_GROUP = "#33383E"
"""For what the groups stand against, which must not look like one of them."""
_FURTHER = (
    *("#332288", "#999933", "#8C510A", "#AA4499", "#117733", "#CC3344", "#44AA99", "#7570D8"),
    *("#5E9E1E", "#E7298A", "#005F6B", "#B8860B", "#6A2C91", "#F0806A", "#3B5BDB", "#5C5F12"),
    "#A61C00",
)
_ALL = (*PALETTE, *_FURTHER)


def colour_order(groups: Sequence[str], words: Sequence[float]) -> list[str]:
    """The groups that have a colour to themselves. The largest get PALETTE, in their own order."""
    largest = sorted(range(len(groups)), key=lambda number: -words[number])[: len(_ALL)]
    largest[: len(PALETTE)] = sorted(largest[: len(PALETTE)])
    return [groups[number] for number in largest if words[number]]


def own_colour(meta: Mapping[str, Any]) -> str:
    """That of a result with no groups."""
    return str(meta.get("colours", {}).get("", TARGET))


def group_colours(groups: Sequence[str], meta: Mapping[str, Any]) -> dict[str, str]:
    """Sides that no field made take the colours in the order given."""
    own = dict(zip(meta.get("colour_order", groups), _ALL, strict=False))
    for group, colour in meta.get("colours", {}).items():
        if group in groups:
            freed = own.get(group, "")
            own = {it: freed if had == colour else had for it, had in own.items()} | {group: colour}
    return {
        group: own.get(group) or _FURTHER[crc32(ascii(group).encode()) % len(_FURTHER)]
        for group in groups
    }
