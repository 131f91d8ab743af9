"""Which texts were used, and how they were read and tagged."""

from collections.abc import Iterator, Mapping
from typing import Any

from spacy_keyness.analyses.prose.grammar import joined, listed, quoted, sized
from spacy_keyness.corpus.copies import PASTED
from spacy_keyness.corpus.select import Conditions, parse_conditions
from spacy_keyness.output.names import LONGEST_SETTING, file_name, public
from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.view import Choice
from spacy_keyness.terms.search.separable import APART
from spacy_keyness.text.languages import LANGUAGES, UNKNOWN

About = Mapping[str, Any]
"""Any analysis's `meta`, or its settings."""

THE_OTHERS = "the others"
"""The reference of groups that stand against each other."""

_READING = {
    "input_format": "the files were read in the format {}",
    "encoding": "the files were decoded as {}",
    "raw": "the text was read as it stood, with any headers and markup",
    "split": "a document began at each match of “{}”",
    "ignore": "matches of “{}” were left out",
    "name_fields": "fields were taken from the files' names by the pattern {}",
    "separator": "cells were separated by “{}”",
    "header": "a table's header was taken from line {} (0 for none)",
    "text_column": "the text was taken from the column “{}”",
    "date_column": "dates were taken from the field “{}”",
    "lines": "each line was a document",
    "document_tag": "each <{}> element was a document",
    "columns": "the files' columns were read as {}",
    "tagset": "tags were mapped to universal ones by the tagset {}",
    "metadata": "the documents' metadata came from {}",
    "metadata_key": "it was joined on “{}”",
    "date_order": "dates were read in the order {}",
    "list_size": "a frequency list was taken to stand for {:,} words",
    "skip_bad": "any file that could not be read was left out",
}


def corpus_of(meta: About) -> str:
    return sized(meta["corpus"], meta["words"], meta["docs"])


def program(meta: About) -> str:
    return f"spacy-keyness {meta['versions']['spacy-keyness']}"


def conditions(given: Conditions) -> str:
    return listed(map(str, parse_conditions(given)))


def preparation(meta: About, opening: str) -> Iterator[str]:
    """The opening, and all that came before counting. What the opening names is not repeated."""
    settings = meta["settings"]
    yield f"{opening}, using {program(meta)}."
    has_sides = meta.get("reference", THE_OTHERS) != THE_OTHERS or settings.get("against")
    # Two groups are compared as two sides, and a condition holds for both.
    are_two_groups = settings.get("by") and "reference" in meta and "groups" not in meta
    first = "target" if has_sides and not are_two_groups else "corpus"
    for name, whose in (("where", first), ("against", "reference")):
        if settings.get(name) and not _are_named(settings[name], opening):
            yield f"The {whose} was limited to the documents with {conditions(settings[name])}."
    yield from map(Choice, _chosen(meta))
    yield from map(Choice, _reading(settings))
    if choices := meta.get("reading"):
        yield Choice(f"The input was read as follows: {'; '.join(choices)}.")
    yield from _tagging(meta)
    if trees := meta["pipeline"].get("trees"):
        makers = {"parser": "from the pipeline's parser", "input": "with the texts"}
        yield f"Dependency trees came {' or '.join(makers[it] for it in trees.split(','))}."
    if any(APART in note for note in meta["notes"]):
        yield f"A verb was also found {APART} in the trees, with the verb alone as the hit."
    yield from _copies(meta)


def _are_named(given: Conditions, opening: str) -> bool:
    return all(f" {condition} " in f"{opening} " for condition in parse_conditions(given))


def _chosen(meta: About) -> Iterator[str]:
    if "chosen" not in meta:
        return
    unit = meta["settings"]["unit"]
    size = {key: sum(each[key] for each in meta["chosen"]) for key in meta["chosen"][0]}
    nouns = {"units": unit, "words": "word"} | ({} if unit == "document" else {"docs": "document"})
    units, words, *docs = (
        f"{size[key]:,} of {counted(size[f'all_{key}'], noun)}" for key, noun in nouns.items()
    )
    terms = listed(map(quoted, dict.fromkeys(meta["settings"]["containing"])), "or")
    yield (
        f"We chose the {unit}s that contained {terms}, in any form: "
        f"{' in '.join([units, *docs])}, with {words}."
    )


def _reading(settings: About) -> Iterator[str]:
    clauses = []
    for name, clause in _READING.items():
        if (value := settings.get(name)) or (name == "header" and value == 0):
            if name in ("tagset", "metadata"):
                value = file_name(str(value))
            elif isinstance(value, str):
                value = public(value, LONGEST_SETTING)
            elif isinstance(value, list):
                value = "” and “".join(public(each, LONGEST_SETTING) for each in value)
            clauses.append(clause.format(value))
    if clauses:
        text = joined(clauses)
        yield f"{text[0].upper()}{text[1:]}."


def _tagging(meta: About) -> Iterator[str]:
    pipeline, settings = meta["pipeline"], meta["settings"]
    code = pipeline.get("lang") or settings.get("lang") or UNKNOWN
    language = LANGUAGES[code].name if code in LANGUAGES else quoted(code)
    if not pipeline:
        if code != UNKNOWN:
            yield f"The language was taken to be {language}."
        return
    texts = "The texts" if code == UNKNOWN else f"The {language} texts"
    if "spacy" not in meta["versions"]:
        yield f"{texts} were used with the tokens and any annotation that they came with."
        return
    spacy = f"spaCy {meta['versions']['spacy']} (Honnibal et al. 2020)"
    if "model" in pipeline:
        model = f"{file_name(pipeline['model'])} {pipeline.get('model_version', '')}".strip()
        spacy += f" and its pipeline {model}"
    if config := settings.get("config"):
        spacy += f", configured by {file_name(config)}"
    components = pipeline.get("components", "").split(",")
    work = "tokenised and annotated" if any(components) else "tokenised, and not tagged,"
    if splits := {"parser", "senter", "sentencizer"} & set(components):
        work = "tokenised, split into sentences and annotated"
    yield f"{texts} were {work} with {spacy}."
    if not splits:
        yield "Sentences were found by the punctuation rule of spaCy's sentencizer."


def _copies(meta: About) -> Iterator[str]:
    found = "found as repeated runs of eight words (Pomikálek 2011)"
    if any(PASTED in note for note in meta["notes"]):
        found += f" or as short documents {PASTED}"
    if meta["settings"].get("dedupe"):
        is_compared = "test" in meta or any(map(meta["settings"].get, ("against", "along")))
        is_compared |= meta["analysis"] in ("collocates", "profile") and bool(
            meta["settings"]["by"]
        )
        is_compared |= meta["analysis"] == "sketch" and "groups" in meta and len(meta["terms"]) == 1
        each = " on each side" * is_compared
        yield Choice(f"A passage that recurred, {found}, was counted once{each}.")
    elif copied := meta.get("copied_words"):
        yield (
            f"Copied passages ({counted(copied, 'word')}), {found}, were counted, but were "
            "evidence only once in the significance test."
        )
