"""Dictionaries of themes: a table, LIWC's .dic, quanteda's YAML, or a mapping."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy_keyness.errors import InputError
from spacy_keyness.paths import FilePath, user_path
from spacy_keyness.read.files import File, is_collection, single_file
from spacy_keyness.read.log import Log, one_line, quoted
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.reading import Reading
from spacy_keyness.text.normalise import even_out_token

MAX_ENTRIES = 500_000
MAX_LEVELS = 20
LEVEL = "."
"""Joins nested keys, as quanteda does."""

_COLUMNS = ["theme", "term"]
_CATEGORY = re.compile(r"(\d+)\s+(\S.*)")
# LIWC 2007 makes a category depend on a neighbour by `<of>131/125` and `(02 134)125/464`,
# and LIWC 2015 by `(to) like`.
_CONDITION = re.compile(r"[(<][^()<>]*[)>][\d/]*")
_NEIGHBOUR = re.compile(r"\([\w' ]+\) \w|[\w*] \([\w' ]+\)")


@dataclass
class Dictionary:
    name: str
    themes: dict[str, dict[str, None]] = field(default_factory=dict)
    """Each theme's entries, once each and in their order."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """What was not taken, under the reason."""
    _size: int = 0

    def add(self, keys: Iterable[str], *entries: str) -> None:
        theme = LEVEL.join(filter(None, map(_even, keys)))
        if not theme:
            first = f"the entry {quoted(entries[0])}" if entries else "a list of entries"
            raise InputError(f"In {self.name}, {first} has no theme. Give it one.")
        self._size += len(entries)
        if self._size > MAX_ENTRIES:
            raise InputError(f"{self.name} has over {MAX_ENTRIES:,} entries. Keep fewer themes.")
        self.themes.setdefault(theme, {}).update(dict.fromkeys(filter(None, map(_even, entries))))

    def leave_out(self, reason: str, *names: str) -> None:
        if names:
            self.left_out.setdefault(reason, []).extend(names)

    def check_depth(self, keys: Sequence[Any]) -> None:
        if len(keys) > MAX_LEVELS:
            raise InputError(f"{self.name} has over {MAX_LEVELS} levels. Nest its themes less.")


def _even(text: str) -> str:
    return " ".join(even_out_token(text.encode(errors="replace").decode()).split())


def read_dictionary(source: FilePath | Mapping[str, Any]) -> Dictionary:
    if isinstance(source, Mapping):
        dictionary = Dictionary("the dictionary")
        _add_nested(dictionary, [], source)
    else:
        if is_collection(path := user_path(source)):
            raise InputError(f"{one_line(source)} holds files. Give --dictionary one of them.")
        file = single_file(path)
        dictionary = Dictionary(file.name)
        reading = Reading(ReadOptions(text_column=_COLUMNS), Log())
        if file.suffix in (".yml", ".yaml"):
            _add_yaml(dictionary, "".join(reading.blocks(file)))
        elif file.suffix == ".dic" or (file.suffix == ".txt" and reading.head(file)[:1] == "%"):
            _add_liwc(dictionary, reading.lines(file))
        else:
            _add_tables(dictionary, file, reading)
    if not any(dictionary.themes.values()):
        raise InputError(f"There are no entries in {dictionary.name}. List each theme's terms.")
    return dictionary


def _add_nested(dictionary: Dictionary, keys: list[str], value: Any) -> None:
    dictionary.check_depth(keys)
    if isinstance(value, Mapping):
        for key, inner in value.items():
            _add_nested(dictionary, [*keys, str(key)], inner)
        return
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    entries = list(value) if is_list else [value]
    if not all(isinstance(entry, str) for entry in entries):
        theme = quoted(LEVEL.join(keys))
        raise InputError(f"The theme {theme} has an entry that is not text. Give it strings.")
    dictionary.add(keys, *(sorted(entries) if isinstance(value, set | frozenset) else entries))


def _add_tables(dictionary: Dictionary, file: File, reading: Reading) -> None:
    """Every sheet that has the two columns."""
    # The readers take a while to load, and every comparison imports this module.
    from spacy_keyness.read.formats import BY_SUFFIX, FORMATS
    from spacy_keyness.read.tables.cells import FORMULA_GUARD
    from spacy_keyness.read.tables.records import columns_of

    read = FORMATS[BY_SUFFIX.get(file.suffix, "tsv")].tables or FORMATS["tsv"].tables
    assert read is not None
    sheets = [(table, columns_of(table.sample())) for table in read(file, reading)]
    unfit = [table.label for table, columns in sheets if not set(_COLUMNS) <= set(columns)]
    if len(unfit) == len(sheets):
        raise InputError(
            f"{file.label} has no rows under the columns theme and term. Name them so in its first "
            "line, or give a LIWC .dic or a quanteda .yml file."
        )
    dictionary.leave_out("sheets with no theme and term", *unfit)
    for table, columns in sheets:
        if table.label in unfit:
            continue
        others = [name for name in columns if name not in _COLUMNS]
        dictionary.leave_out("columns, as every row counts alike", *others)
        for number, record in table.records(reading.log):
            theme, term = (FORMULA_GUARD.sub("", record.get(it, "").strip()) for it in _COLUMNS)
            if term and not theme:
                raise InputError(f"{table.place(number)}: {quoted(term)} has no theme. Fill it in.")
            if theme:
                dictionary.add([theme], term)


def _add_liwc(dictionary: Dictionary, lines: Iterable[str]) -> None:
    """Between two lines of `%`, numbered categories; then each entry with its numbers."""
    rows = ((number, line.strip()) for number, line in enumerate(lines, 1) if line.strip())
    categories = _categories(dictionary.name, rows)
    for name in categories.values():
        dictionary.add([name])
    for _, line in rows:
        entry, tab, rest = line.partition("\t")
        if not tab:
            # With spaces alone, the entry ends where only numbers follow.
            entry, *more = re.split(r" (?=[\d(<])", line, maxsplit=1)
            rest = "".join(more)
        numbers = _CONDITION.sub(" ", rest).replace(",", " ").split()
        if _NEIGHBOUR.search(entry) or _CONDITION.search(rest):
            dictionary.leave_out("conditions on a neighbouring word", " ".join(line.split()))
            numbers = [] if _NEIGHBOUR.search(entry) else numbers
        elif not numbers:
            dictionary.leave_out("entries with no category", entry)
        for number in numbers:
            if theme := categories.get(number.lstrip("0")):
                dictionary.add([theme], entry)
            else:
                dictionary.leave_out("categories that are not declared", f"{number} for {entry}")


def _categories(name: str, rows: Iterator[tuple[int, str]]) -> dict[str, str]:
    categories: dict[str, str] = {}
    if any(line == "%" for _, line in rows):
        for number, line in rows:
            if line == "%":
                return categories
            found = _CATEGORY.fullmatch(line)
            if not found or found[1].lstrip("0") in categories:
                raise InputError(
                    f"{name}, line {number}: expected a new number and a name, such as: 1 care. "
                    "The categories end with a line of %."
                )
            categories[found[1].lstrip("0")] = found[2]
    raise InputError(f"{name} is no LIWC dictionary. List its categories between two lines of %.")


def _add_yaml(dictionary: Dictionary, text: str) -> None:
    """From the parser's events, so that `no` and `007` stay text and a repeated key adds on."""
    import yaml

    # For each open mapping, the key whose value comes next, or None. A list has an empty key.
    keys: list[str | None] = []
    in_mapping: list[bool] = []
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            wants_key = bool(keys) and keys[-1] is None
            if isinstance(event, yaml.ScalarEvent) and wants_key:
                keys[-1] = event.value
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                del keys[-1], in_mapping[-1]
            elif isinstance(event, yaml.AliasEvent) or wants_key:
                raise yaml.MarkedYAMLError(problem_mark=event.start_mark)
            elif isinstance(event, yaml.ScalarEvent):
                dictionary.add(filter(None, keys), event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                in_mapping.append(isinstance(event, yaml.MappingStartEvent))
                keys.append("")
                dictionary.check_depth(keys)
            if keys and in_mapping[-1]:
                keys[-1] = None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"{dictionary.name}{f', line {mark.line + 1}' if mark else ''}: this is not YAML of "
            "themes and their entries. Indent with spaces, and quote an entry such as '*ism'."
        ) from None
