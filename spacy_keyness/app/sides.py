"""How the page asks for just the text of one side, so that a term's lines agree with its row."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from spacy_keyness.analyses.keywords.analysis import KeywordsMeta
from spacy_keyness.app.questions import Question, Saved, choosing, side_of, sides_of
from spacy_keyness.compare.sides import Side
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.opening import WhereOptions
from spacy_keyness.corpus.select import parse_conditions
from spacy_keyness.errors import KeynessError
from spacy_keyness.stats.terminology import TERM_MEASURES
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search.opener import Opener


def side_requests(
    question: Question,
    id: str,
    options: dict[str, Any],
    meta: KeywordsMeta,
    groups: list[str | None],
) -> list[list[dict[str, Any] | None]]:
    """For each group's two sides: plain options that give the very same text, or else `side`."""
    sides, counting = sides_of(question), _counting(meta)
    contrasts = {sides.group_of(contrast): contrast for contrast in sides.contrasts}

    def request(group: str | None, index: int) -> dict[str, Any] | None:
        side = contrasts[group][index]
        if side.listed is not None:
            return None
        is_other = index == 1 and isinstance(question.given.get("reference"), Saved)
        saved = question.given["reference" if is_other else "target"]
        # Another corpus would be asked with its own themes.
        if not (is_other and options.get("dictionary")):
            for guess in _guesses(question.options(), side, group, index):
                if _is_same(saved.open(), guess, side_of(question, group, index)):
                    return {
                        "corpus": options["reference"] if is_other else id,
                        "o": guess | counting,
                    }
        whence = {"of": id, "o": choosing(options), "group": group, "index": index}
        return {"corpus": id, "o": {"side": whence} | counting}

    return [[request(group, 0), request(group, 1)] for group in groups]


def _counting(meta: KeywordsMeta) -> dict[str, Any]:
    """What the comparison came to count by, which may not be what was asked for."""
    settings: dict[str, Any] = {**meta["settings"]}
    if meta["measure"] in TERM_MEASURES:
        settings["terms"] = "ngrams"  # Its noun phrases need not fit the usual patterns.
    names = ["attr", "hyphens", "mend"]
    names += ["terms"] * (settings["terms"] == "ngrams" and not settings["dictionary"])
    return {
        it: settings[it] for it in names if not TermOptions.declared[it].is_default(settings[it])
    }


def _guesses(options: Any, side: Side, group: str | None, index: int) -> Iterator[dict[str, Any]]:
    if options.dedupe or options.unit != "document":
        return
    where, against = (
        list(map(str, parse_conditions(given))) for given in (options.where, options.against)
    )
    guesses = [against if index else where]
    if options.along:
        guesses = [[*where, side.name]]
    elif group is not None and not (index and (against or options.reference)):
        guesses = [[*where, f"{options.by}{'!=' if index else '='}{group}"]]
    elif len(other := where if index else against) == 1 and "=" in other[0]:
        guesses.append([other[0].replace("=", "!=", 1)])
    containing = {"containing": options.sought} if options.containing else {}
    # Each guess would be one more search.
    if group is None or not containing:
        yield from (({"where": guess} if guess else {}) | containing for guess in guesses)


def _is_same(corpus: Corpus, guess: dict[str, Any], side: Corpus) -> bool:
    with suppress(KeynessError):
        found = Opener(WhereOptions(**guess)).texts(corpus)
        is_same = np.array_equal(found.digests, side.digests)
        return is_same and found.fields["id"].equals(side.fields["id"])
    return False
