"""What is said of themes, in a view and in the methods."""

from collections.abc import Iterable, Iterator

from spacy_keyness.analyses.prose.texts import About
from spacy_keyness.output.charts.labels import clipped
from spacy_keyness.output.columns import text_column
from spacy_keyness.output.names import file_name
from spacy_keyness.output.phrasing import counted
from spacy_keyness.output.view import Advice, Column, Section

_LONGEST_NAME = 32


def themes_counted(settings: About) -> Iterator[str]:
    if (source := settings.get("dictionary")) is None:
        return
    name = file_name(source) if isinstance(source, str) else "a dictionary of our own"
    size, themes = settings["dictionary_entries"], counted(settings["dictionary_themes"], "theme")
    forms = {"lemma": "in any form of its lemma", "stem": "by its stem"}
    yield (
        f"Themes came from {name} ({size:,} {'entry' if size == 1 else 'entries'} in {themes}, "
        f"checksum {settings['dictionary_checksum']}). An entry was counted wherever it stood, "
        f"{forms.get(settings['attr'], 'as it is spelled')}; a phrase counted once, and a token "
        "at most once in each theme."
    )


def theme_column(themes: Iterable[str]) -> Column:
    """Nested names differ at their ends, so they keep those, and are not cut to fit."""
    names = [clipped(name, _LONGEST_NAME, keep_end=True) for name in themes]
    return Column("theme", names, "left", strong=True)


def makeup_section(title: str, themes: Iterable[str], texts: Iterable[str]) -> Section:
    columns = [theme_column(themes), text_column("entries", texts)]
    return Section(title, columns)


def themes_legend(attr: str | None) -> list[str]:
    """In place of `what_was_counted`."""
    fact = f"An entry counts all the forms of its {attr}"
    forms = Advice(f"{fact}; --attr lower goes by spelling alone.").stating(fact)
    return ["A token counts once in a theme.", *[forms] * (attr in ("lemma", "stem"))]
