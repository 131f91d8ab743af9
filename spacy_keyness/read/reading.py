"""What every format's reader is handed: the options, the text, and the making of fields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from io import StringIO
from typing import Protocol

from spacy_keyness.read.decoding import text_blocks
from spacy_keyness.read.expressions import Expression
from spacy_keyness.read.fields.maker import FieldMaker
from spacy_keyness.read.fields.values import overlay
from spacy_keyness.read.files import File
from spacy_keyness.read.log import Log, quoted
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.types import Fields

HEAD_SIZE = 30_000


class Join(Protocol):
    def fields_of(self, file: File, given_id: str | None, known: Fields) -> Fields: ...


@dataclass
class Reading:
    """The state of one pass over one source."""

    options: ReadOptions
    log: Log
    in_collection: bool = False
    name_fields: Mapping[str, Fields] = field(default_factory=dict)
    """What each file's path says, by its id."""
    metadata: Join | None = None
    latest_tagset: str | None = None
    heeded: set[str] = field(default_factory=set)
    """The options that have had a say."""
    _given_ids: dict[str, int] = field(default_factory=dict)
    _kept: tuple[File, str] | None = None

    @cached_property
    def splitter(self) -> Expression | None:
        split = self.options.split
        return None if split is None else Expression(split, "--split")

    def blocks(self, file: File) -> Iterator[str]:
        """The file's text, in runs of whole lines."""
        if self._kept and self._kept[0] is file:
            return iter([self._kept[1]])
        return text_blocks(file, self.options, self.log)

    def lines(self, file: File) -> Iterator[str]:
        """Lines with their ends. Only "\\n" ends one, unlike with `str.splitlines`."""
        for block in self.blocks(file):
            yield from StringIO(block, newline="\n")

    def head(self, file: File) -> str:
        """The first lines. A small file is kept, so that looking at it costs no second read."""
        blocks = self.blocks(file)
        text = next(blocks)
        if (more := next(blocks, None)) is None:
            self._kept = file, text
        else:
            text += more
        if len(text) <= HEAD_SIZE:
            return text
        return text[: text.rfind("\n", 0, HEAD_SIZE) + 1 or HEAD_SIZE]

    def field_maker(self, every_record: Callable[[], Iterable[Fields]]) -> FieldMaker:
        return FieldMaker(every_record, self.options, self.log, in_collection=self.in_collection)

    def fields(self, file: File, own: Fields | None = None, part: int | None = None) -> Fields:
        """All fields of a document: a whole file, or the numbered `part` of one."""
        fields = {"id": file.id}
        folder, below, _ = file.id.partition("/")
        if below:
            fields["folder"] = folder.removesuffix(".zip")
        fields |= (named := self.name_fields.get(file.id, {}))
        if part is not None and self.in_collection:
            fields["file"] = file.id
        given_id = own.get("id") if own else None
        if own:
            overlay(fields, own)
            if part is None and self.options.name_fields:  # The user's word against a header's.
                overlay(fields, named)
        if self.metadata:
            overlay(fields, self.metadata.fields_of(file, given_id, fields))
        if given_id:
            wanted = f"{file.id}#{given_id}" if self.in_collection else given_id
            fields["id"] = self.unique_id(wanted)
        elif part is not None:
            fields["id"] = f"{file.id}:{part}"
        return fields

    def unique_id(self, wanted: str) -> str:
        unique = wanted
        while unique in self._given_ids:
            self._given_ids[wanted] += 1
            unique = f"{wanted}~{self._given_ids[wanted]}"
        if unique != wanted:
            self.log.add("Ids that occur twice were numbered", quoted(unique))
        self._given_ids[unique] = 1
        return unique
