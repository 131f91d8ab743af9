"""What a sketch is asked."""

from typing import ClassVar

from spacy_keyness.analyses.run import Question
from spacy_keyness.compare.controls import ControlOptions
from spacy_keyness.compare.options import Alpha, OnlySignificant, Seed
from spacy_keyness.corpus.corpus import Source
from spacy_keyness.corpus.opening import CorpusOptions
from spacy_keyness.errors import OptionError
from spacy_keyness.options import ROWS, SCORING, SIDES, option
from spacy_keyness.stats.measures import MeasureName
from spacy_keyness.terms.cql import is_cql
from spacy_keyness.terms.options import (
    MinCount,
    PartsOfSpeech,
    StopList,
    WordOptions,
    parts_of_speech,
)

_TOP_OF_RELATION, _TOP_OF_SIDE = 5, 20


def _check_term(term: str) -> None:
    if not term.strip() or is_cql(term) or "→" in term or "*" in term:
        raise OptionError(f"A sketch is of one word, and the term is {term!r:.60}. Give a word.")


class SketchOptions(
    Question,
    OnlySignificant,
    Seed,
    Alpha,
    StopList,
    MinCount,
    WordOptions,
    ControlOptions,
    CorpusOptions,
    panel=ROWS,
):
    """What does a word do, what is done to it, and what is it called?"""

    EVERYDAY = ("where", "by", "pos", "min_count", "top")
    EXAMPLES = ("speeches/ tax", "speeches/ tax --by party", "speeches/ war peace")
    HELP: ClassVar = {
        "against": "Compare with the term's partners in these documents.",
        "by": "Compare the groups that this field makes.",
        "min_count": "The least count of a row: 5, or less for a rare term.",
        "stopwords": "Leave out partners that are the language's stop words, a file's, or both: "
        "default,FILE.",
    }

    term: str = option(
        'A word in any form, or a verb with its particle, such as "give up".',
        kw_only=False,
        check=_check_term,
    )
    other: str | None = option(
        "A second word, to compare with the first.", default=None, kw_only=False, check=_check_term
    )
    reference: Source = option(
        "Compare with the term's partners in this corpus.",
        "CORPUS",
        default=None,
        path="input",
        panel=SIDES,
    )
    pos: PartsOfSpeech = option(
        "Only the term as these parts of speech, such as VERB.",
        "TAGS",
        default=None,
        repeatable=True,
        check=parts_of_speech,
    )
    top: int | None = option(
        f"Rows of each relation ({_TOP_OF_RELATION}) or, in a comparison, of each side "
        f"({_TOP_OF_SIDE}); 0 for all.",
        "N",
        default=None,
        least=0,
    )
    measure: MeasureName = option(
        "What ranks a comparison's rows: {choices}.", "NAME", default="g2", panel=SCORING
    )

    @property
    def needs_trees(self) -> bool:
        return True

    @property
    def has_sides(self) -> bool:
        return super().has_sides or self.reference is not None

    @property
    def compares(self) -> bool:
        return self.has_sides or self.other is not None

    @property
    def most_rows(self) -> int:
        usual = _TOP_OF_SIDE if self.compares else _TOP_OF_RELATION
        return usual if self.top is None else self.top
