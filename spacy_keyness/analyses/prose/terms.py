"""What was counted or looked for, and which terms were kept."""

from collections.abc import Iterable, Iterator

from spacy_keyness.analyses.prose.grammar import joined, listed, quoted, times
from spacy_keyness.analyses.prose.relations import relations_counted
from spacy_keyness.analyses.prose.texts import About
from spacy_keyness.analyses.prose.themes import themes_counted
from spacy_keyness.output.names import file_name
from spacy_keyness.output.view import Choice
from spacy_keyness.terms.count.nesting import FRAGMENT_PERCENT
from spacy_keyness.terms.cql import is_cql, parse_cql
from spacy_keyness.terms.options import parts_of_speech, stop_sources
from spacy_keyness.terms.relations.arrows import is_arrow
from spacy_keyness.text.languages import LANGUAGES, UNKNOWN, language

_COUNTED = {
    "lemma": "lower-cased lemmas",
    "lower": "lower-cased word forms",
    "text": "word forms, with their capitals",
    "stem": "stems",
    "pos": "universal parts of speech",
    "tag": "fine-grained tags",
}
_HYPHENS = {
    "split": ", and hyphenated compounds were split into their parts",
    "keep": ", and hyphenated compounds were kept whole",
}
_LONGEST_WORD_LIST = 120


def words_counted(settings: About, attr: str | None) -> Iterator[str]:
    """`attr` is None for a list that is taken as it stands."""
    if attr is not None:
        hyphens = _HYPHENS.get(settings.get("hyphens", ""), "")
        counted = f"Words were counted as {_COUNTED[attr]}{hyphens}."
        yield Choice(counted) if settings.get("hyphens") == "keep" else counted
        if settings.get("mend") is False:
            yield Choice("Tokens and lemmas were taken just as the tagger gave them.")
        elif settings.get("mend") and attr == "lemma":
            yield (
                "Capitals did not divide a word; in English, acronyms and participles before "
                "nouns were words of their own."
            )
    if isinstance(pairs := settings.get("conflate"), str):
        yield Choice(f"Variants were merged as in {file_name(pairs)}.")
    elif pairs:
        merged = (f"{quoted(old)} as {quoted(new)}" for old, new in pairs.items())
        yield Choice(f"Variants were merged, counting {listed(merged, most=_LONGEST_WORD_LIST)}.")
        if any(" " in entry for pair in pairs.items() for entry in pair):
            yield "A phrase among them was counted as one word."


def phrases_counted(settings: About) -> Iterator[str]:
    yield from relations_counted(settings)
    if not settings.get("n"):
        return
    if settings.get("pattern"):
        yield f"Phrases were sequences of {lengths(settings)} that matched {_patterns(settings)}."
        if settings.get("mend"):
            yield (
                "A phrase took in the whole of a hyphenated compound, and did not cut a name at an "
                "initial or join part of one to other words."
            )
    elif settings.get("terms") != "ngrams":
        yield f"Phrases had {lengths(settings)}."
    else:
        skips = ", passing over function words" if settings.get("skip_function_words") else ""
        if skips and settings["mend"]:
            skips += " but no negation, and never starting at the word that a negation governed"
        counted = f"N-grams were all sequences of {lengths(settings)}{skips}."
        yield Choice(counted) if skips else counted


def kinds_counted(tables: Iterable[str]) -> str:
    """Such as "words and phrases", given tables' names or the option `terms`."""
    names = {"both": "words and phrases", "ngrams": "n-grams"}
    return joined(names.get(name, name) for name in dict.fromkeys(tables))


def lengths(settings: About) -> str:
    n = str(settings["n"])
    return "1 word" if n == "1" else f"{n.replace('-', ' to ')} words"


def _patterns(settings: About) -> str:
    patterns = settings["pattern"]
    which = "the pattern" if len(patterns) == 1 else "one of the patterns"
    return f"{which} {listed(map(quoted, patterns), 'or')}"


def search(settings: About, terms: list[str]) -> Iterator[str]:
    """How typed terms were matched."""
    given = settings.get("cql") or []
    texts = [*([given] if isinstance(given, str) else given), *filter(is_cql, terms)]
    if queries := {query.text: query for query in map(parse_cql, texts)}:
        yield "The search was in the Corpus Query Language (CQL), with punctuation as tokens."
        for text, query in queries.items():
            if query.rule:
                yield f"For {quoted(text)}: {query.rule}" if len(terms) > 1 else query.rule
        if not (terms := [term for term in terms if term not in queries]):
            return
    if any(map(is_arrow, terms)):
        yield (
            "A term with an arrow found its two words where the dependency trees linked them, "
            "however far apart. Negated and affirmed uses were kept apart."
        )
        if not (terms := [term for term in terms if not is_arrow(term)]):
            return
    if terms == [" | ".join(settings["pattern"] or ())]:
        yield f"The search was for a pattern, whose matches had {lengths(settings)}."
        return
    typed = settings["term"] or []
    is_exact = [text.startswith("term=") for text in ([typed] if isinstance(typed, str) else typed)]
    is_phrase = any(len(term.replace("-", " ").split()) > 1 for term in terms)
    if settings.get("dictionary") is not None:
        yield from themes_counted(settings)
        return
    if not all(is_exact):
        yield "A search found its text wherever it stood, and the term that it usually spelled."
    if settings["skip_function_words"]:
        yield "A phrase was also found where function words stood between its words."
    elif settings["pattern"] and (settings["terms"] == "phrases" or is_phrase):
        presets = [list(it.patterns) for it in (*LANGUAGES.values(), language(UNKNOWN))]
        if any(is_exact) or list(settings["pattern"]) not in presets:
            yield f"A term that can match {_patterns(settings)} was counted only where it did."


def stop_list(stopwords: bool | str | list[str]) -> str:
    sources = stop_sources(stopwords)
    own = [
        quoted(source) if isinstance(source, str) else file_name(str(source))
        for source in sources
        if source is not True
    ]
    lists = ["spaCy's stop list"] if True in sources else []
    if own:
        lists.append(f"a stop list of our own ({listed(own, most=_LONGEST_WORD_LIST)})")
    return joined(lists, "or")


def limits(
    settings: About, least: Iterable[int], noun: str, where: str = "", *, are_words: bool = False
) -> Iterator[str]:
    """`least` has each table's minimum count, and `where` says in what."""
    counts, needs = sorted(set(least)), []
    are_words = are_words or settings.get("terms") == "words"
    if len(counts) > 1:
        needs.append(f"occur at least {counts[0]} to {counts[-1]} times{where} (by table)")
    elif counts and counts[0] > 1:
        needs.append(f"occur at least {times(counts[0])}{where}")
    if settings.get("min_docs", 1) > 1:
        needs.append(f"appear in at least {settings['min_docs']:,} documents")
    if settings.get("pos"):
        tags = joined(sorted(parts_of_speech(settings["pos"])), "or")
        needs.append(f"{'be' if are_words else 'have a word'} most often tagged {tags}")
    if needs:
        yield f"A {noun} had to {joined(needs)}."
    if settings.get("exclude_pos"):
        tags = joined(sorted(parts_of_speech(settings["exclude_pos"])), "or")
        verb = "was" if are_words else "had a word"
        yield f"A {noun} was left out if it {verb} most often tagged {tags}."
    if stopwords := settings.get("stopwords"):
        stops = stop_list(stopwords)
        edges = "" if are_words else ", as was any sequence that began or ended with one"
        edges = ", as was any pair with one" if settings.get("terms") == "relations" else edges
        yield f"Words on {stops} were left out of the results{edges}."
    if settings.get("fold_nested"):
        yield (
            f"A {noun} was left out if one longer term accounted for {FRAGMENT_PERCENT}% or more "
            "of its occurrences."
        )


def cut_off(top: int | None, which: str, more: str = "") -> Iterator[str]:
    if top:
        yield f"We report the top {top:,} {which}{more}."
