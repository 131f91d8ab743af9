"""The methods of `keywords`."""

from collections.abc import Iterator

from spacy_keyness.analyses.prose.grammar import confidence, joined, sized
from spacy_keyness.analyses.prose.measures import association, keyness
from spacy_keyness.analyses.prose.terminology import ranked_terms
from spacy_keyness.analyses.prose.terms import (
    cut_off,
    kinds_counted,
    limits,
    phrases_counted,
    words_counted,
)
from spacy_keyness.analyses.prose.testing import SIGNIFICANT_FIRST, significance
from spacy_keyness.analyses.prose.texts import THE_OTHERS, About, preparation
from spacy_keyness.analyses.prose.themes import themes_counted
from spacy_keyness.compare.candidates import COHESION
from spacy_keyness.output.phrasing import counted, size_text
from spacy_keyness.stats.measures import MEASURES
from spacy_keyness.stats.terminology import TERM_MEASURES


def methods(meta: About) -> Iterator[str]:
    settings, tables = meta["settings"], meta["tables"]
    yield from preparation(meta, _opening(meta))
    if meta["measure"] in TERM_MEASURES:
        yield from ranked_terms(meta)
        return
    has_sizes = None not in (meta["target_words"], meta["reference_words"])
    if not (has_sizes or settings.get("along")):
        yield (
            "General-language rates came from wordfreq (Speer 2022); a word that it lacks was "
            "given a rate of one per million."
        )
    yield from words_counted(settings, meta["attr"])
    yield from phrases_counted(settings)
    yield from themes_counted(settings)
    least = (table["min_count"] for table in tables)
    where = " in the two sides together" * has_sizes
    if not (has_sizes or settings.get("along")):
        where = " or, if a word, be expected that often at its general-language rate"
    yield from limits(settings, least, "term", where)
    yield from _scoring(meta)
    yield from significance(meta, meta["test"].split(","), len(meta.get("groups", ())))
    yield from _selection(settings, is_tested=meta["test"] != "none")


def _opening(meta: About) -> str:
    settings = meta["settings"]
    kinds = kinds_counted(table["terms"] for table in meta["tables"])
    target, reference = (
        sized(meta[side], meta[f"{side}_words"], meta[f"{side}_docs"])
        for side in ("target", "reference")
    )
    if along := settings.get("along"):
        halves = f"counting them in {target} and {reference}"
        return f"We looked for the {kinds} that rise or fall with {along}, {halves}"
    if "groups" in meta:
        size = size_text(meta["target_words"], meta["target_docs"]).replace(")", " in all)")
        target = f"each of {counted(len(meta['groups']), 'group')} by {settings['by']}{size}"
        if meta["reference"] == THE_OTHERS:
            reference = "the other groups"
        elif any(group["reference_docs"] != meta["reference_docs"] for group in meta["groups"]):
            reference = f"{reference.removesuffix(')')} in all)"
    elif settings["by"]:
        reference += f", the two groups by {settings['by']}"
    return f"We identified key {kinds} by comparing {target} with {reference}"


def _scoring(meta: About) -> Iterator[str]:
    settings, measure = meta["settings"], meta["measure"]
    if within := settings.get("within"):
        yield (
            f"The documents were stratified by {joined(within)}: expected counts came from each "
            "stratum's own rate, and the ratio of rates was adjusted for the strata (Mantel and "
            "Haenszel 1959)."
        )
    if settings["denominator"] == "matches" and settings.get("terms") == "relations":
        yield "A pair's frequency was taken relative to all pairs, not all words."
    elif settings["denominator"] == "matches":
        yield "A phrase's frequency was taken relative to all matches of its length, not all words."
    cohesive = [table["terms"] for table in meta["tables"] if table["measure"] != measure]
    if len(cohesive) < len(meta["tables"]):
        verb = "scored" if settings["lockwords"] else "ranked"
        yield f"Terms were {verb} by {keyness(measure, settings)}."
        if MEASURES[measure].interval:
            level = confidence(settings["alpha"])
            yield f"Scores have {level} confidence intervals, which take tokens to be independent."
        if measure != "log_ratio":
            yield f"The effect size was the {keyness('log_ratio', settings)}."
    if cohesive:
        yield (
            f"As {kinds_counted(cohesive)} have no general-language rates, they were ranked by "
            f"how well their words hold together, by {association(COHESION)}."
        )


def _selection(settings: About, *, is_tested: bool) -> Iterator[str]:
    top = settings["top"]
    if settings["lockwords"]:
        yield (
            f"Lockwords (Baker 2011) were the terms whose {confidence(settings['alpha'])} interval "
            f"of the log ratio lay within ±1{' and that did not differ significantly' * is_tested}"
            ", ranked by how close to zero that interval stayed."
        )
        yield from cut_off(top, "in each table")
        return
    kept = ["were significant"] * settings["significant"]
    kept += ["were absent from one side"] * settings["exclusive"]
    if kept:
        yield f"Only terms that {joined(kept)} were kept."
    end = "underused" if settings["under"] else "overused"
    if settings.get("along"):
        end = "falling" if settings["under"] else "rising"
    order = SIGNIFICANT_FIRST if is_tested and not settings["significant"] else ""
    yield from cut_off(top, f"{end} terms in each table", order)
    if settings["under"] and not top:
        yield f"The ranking starts with the {end} terms."
