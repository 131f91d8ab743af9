"""Which words and phrases does the target use more, or less, than the reference?"""

from typing import Unpack

from spacy_keyness.analyses.comparison import Comparison
from spacy_keyness.analyses.keywords.rows import Choice
from spacy_keyness.analyses.run import Options, Run, Source
from spacy_keyness.compare.candidates import Criteria
from spacy_keyness.compare.scoring import Scoring
from spacy_keyness.compare.sides import resolve_sides
from spacy_keyness.corpus.select import Conditions
from spacy_keyness.output.result import Result
from spacy_keyness.terms.filters import PartsOfSpeech
from spacy_keyness.terms.words import Stopwords


def keywords(
    target: Source,
    reference: Source = None,
    *,
    where: Conditions = None,
    against: Conditions = None,
    by: str | None = None,
    measure: str = "g2",
    test: str = "auto",
    alpha: float = 0.05,
    significant: bool = False,
    cluster_by: str | None = None,
    seed: int = 0,
    top: int = 20,
    under: bool = False,
    exclusive: bool = False,
    lockwords: bool = False,
    fold_nested: bool = False,
    min_count: int | None = None,
    min_docs: int = 1,
    pos: PartsOfSpeech = None,
    stopwords: Stopwords = None,
    background: Source = None,
    prior_size: float | None = None,
    yates: bool = False,
    smoothing: float = 1.0,
    denominator: str = "words",
    **options: Unpack[Options],
) -> Result:
    """The words and phrases that the target uses more (or, with `under`, less) than the reference.

    Each side is a path, a Corpus, Docs, texts or a mapping of counts. With no reference, the
    documents that `where` chooses stand against the rest, each group of `by` against the others,
    and otherwise the target against the language at large.

    `measure` ranks the rows. `q`, their false discovery rate, comes from shuffling whole documents
    between the sides, so a word that bursts in one document is not taken for a finding.
    """
    scoring = Scoring(measure, yates, smoothing, prior_size, alpha, denominator)
    criteria = Criteria(min_count, min_docs, pos, stopwords, cluster_by, seed, fold_nested, test)
    choice = Choice(top, under, significant, exclusive, lockwords)
    if background is not None:
        scoring.check_uses_prior("--background")
    with Run("keywords", options) as run:
        sides = resolve_sides(run, target, reference, where, against, by)
        comparison = Comparison(run, sides, background, scoring, criteria)
        return comparison.result(choice, {"where": where, "against": against, "by": by})
