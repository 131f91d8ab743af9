"""What is said of `--terms relations`, in a view and in the methods."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.texts import About
from spacy_keyness.output.view import Advice
from spacy_keyness.terms.options import PAIRS, WordFilters


def relations_counted(settings: About) -> Iterator[str]:
    if settings.get("terms") == PAIRS:
        yield (
            "A term was a pair of words in a grammatical relation, read from dependency trees at "
            "any distance; pronouns counted as words, and a negated pair was counted apart."
        )


def relations_legend(meta: About) -> list[str]:
    settings = meta["settings"]
    if settings.get("terms") != PAIRS:
        return []
    fact = "A row is head → dependent (relation)."
    legend: list[str] = [Advice(f"{fact} Give it to kwic for its lines.").stating(fact)]
    if not any(map(settings.get, WordFilters.declared)):
        legend.append(Advice("Grammar words count too: --exclude-pos PRON,AUX leaves them out."))
    return legend
