"""A term with an arrow, as it is typed: `not raise → tax (object)`."""

import re
from typing import NamedTuple

from spacy_keyness.errors import OptionError
from spacy_keyness.terms.cql import is_cql

ANY = "*"
# `p->next` is a text to look for, unless a relation follows it.
_ARROW = re.compile(r" (?:→|--?>) |(?<=\S) ?(?:→|->(?=[^()>]+ \([^()]+\)$)) ?(?=\S)")
_RELATION = re.compile(r"(.+?) ?\(([^()]*)\)")


class Arrow(NamedTuple):
    head: str
    dependent: str
    relation: int | None
    """An index in RELATIONS, or None for any."""
    preposition: str
    is_negated: bool


def is_arrow(text: str) -> bool:
    return not is_cql(text) and _ARROW.search(" ".join(text.split())) is not None


def parse_arrow(text: str) -> Arrow:
    """A relation may also be named as from the dependent: `tax → cut (object of)`."""
    # Every typed term is tested for an arrow, and few need the rules.
    from spacy_keyness.terms.relations.links import PREPOSITION, RELATIONS

    known = {
        name: (number, name != relation.of_head)
        for number, relation in enumerate(RELATIONS[:PREPOSITION])
        for name in relation
    }
    head, dependent, *more = _ARROW.split(" ".join(text.split()))
    if more or (dependent.startswith("(") and dependent.endswith(")")):
        raise OptionError('An arrow stands between two words, as in "cut → tax" or "cut → *".')
    is_negated = head.lower().startswith("not ")
    head, relation, preposition, is_turned = head[4 * is_negated :], None, ANY, False
    if named := _RELATION.fullmatch(dependent):
        dependent, name = named[1], named[2].strip().replace("...", "…")
        if name.lower() in known:
            relation, is_turned = known[name.lower()]
        elif name.count("…") == 1 and name.strip("… ") and "…" in (name[0], name[-1]):
            relation, is_turned, preposition = PREPOSITION, name[0] == "…", name.strip("… ")
        else:
            names = ", ".join(it.of_head for it in RELATIONS[:PREPOSITION])
            raise OptionError(
                f"There is no relation {named[2]!r:.60}. Give one of: {names}; or a preposition "
                "with dots, as in (for ...)."
            )
    head, dependent = (dependent, head) if is_turned else (head, dependent)
    return Arrow(head, dependent, relation, preposition, is_negated)
