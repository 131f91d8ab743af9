"""A Doc with its key terms marked, drawn by displaCy."""

import re
from typing import Any

from spacy import displacy
from spacy.tokens import Doc

from spacy_keyness.errors import InputError
from spacy_keyness.output.notebook import NOT_MATHS
from spacy_keyness.output.phrasing import decimal
from spacy_keyness.output.view import printable
from spacy_keyness.pipe.extensions import scored_terms
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.terms.options import Top

_SHADES = ("#8CC8EE", "#B9DEF5", "#DFF0FB")
"""For the best third of the terms, the next and the last."""
# displaCy's own template sets no colour for the text, which a dark theme then makes unreadable.
_MARK = (
    '<mark class="entity" style="background:{bg};color:#1F2429;padding:.25em .4em;'
    'border-radius:.3em">{text}'
    '<span style="font-size:.75em;margin-inline-start:.4em">{score}</span></mark>'
)
_BLANKS = re.compile(r"[^\S\n]")


class Html(str):
    """Markup that a notebook shows as it is."""

    def _repr_html_(self) -> str:
        return str(self)


def highlight(doc: Doc, *, top: int = 10, name: str | None = None) -> Html:
    """The Doc's text as HTML, with its `top` key terms (0: all) marked and scored.

    The Doc must have been through the keyness component; `name` chooses among several. Where
    terms overlap, the longer one is marked.
    """
    top = Top(top=top).top
    scored = scored_terms(doc, name) if hasattr(doc, "_") else None
    if scored is None:
        which = "the keyness component" if name is None else f"a component called {name!r}"
        raise InputError(
            f'This is not a Doc that {which} has seen. Use nlp.add_pipe("keyness"), then nlp(text).'
        )
    best = [row for row in scored.rows if _is_overused(row)][: top or None]
    ranks = {row["term"]: rank for rank, row in enumerate(best)}
    found = [(*place, row) for place, row in scored.at.items() if row["term"] in ranks]
    found.sort(key=lambda match: (match[0] - match[1], ranks[match[2]["term"]]))
    taken: set[int] = set()
    marks = []
    for start, end, row in found:
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            marks.append((doc[start:end], row))

    # Spelling out control characters moves the text, so places are counted anew.
    whole, pieces, entities, read, written = doc.text, [], [], 0, 0
    for span, row in sorted(marks, key=lambda mark: mark[0].start):
        before, term = _shown(whole[read : span.start_char]), _shown(span.text)
        start = written + len(before)
        read, written = span.end_char, start + len(term)
        pieces += [before, term]
        shade = str(ranks[row["term"]] * len(_SHADES) // len(best))
        score = {"score": decimal(row["score"])}
        entities.append({"start": start, "end": written, "label": shade, "params": score})
    text = "".join(pieces) + _shown(whole[read:])
    direction = doc.vocab.writing_system.get("direction", "ltr")
    page = {"text": text, "ents": entities, "settings": {"direction": direction}}
    options = {"colors": {str(n): shade for n, shade in enumerate(_SHADES)}, "template": _MARK}
    markup = displacy.render(page, style="ent", manual=True, jupyter=False, options=options)
    return Html(f'<div class="{NOT_MATHS}">{markup}</div>')


def _is_overused(row: dict[str, Any]) -> bool:
    measure = MEASURES.get(row["measure"])
    return row["score"] > (0 if measure is None else measure.neutral)


def _shown(text: str) -> str:
    return "\n".join(map(printable, _BLANKS.sub(" ", text).split("\n")))
