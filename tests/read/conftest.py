import re
from types import SimpleNamespace

import pytest

from spacy_keyness.read.log import Account
from spacy_keyness.read.options import ReadOptions
from spacy_keyness.read.sources import read_documents
from spacy_keyness.read.types import TextDocument
from spacy_keyness.text.tokens import PARAGRAPH_END, SENTENCE_END


def paragraphs(text):
    return "\n".join(" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """Reads a source. Tagged text is spelled out, with | after a sentence."""

    def read(source, **options):
        account = Account()
        found = SimpleNamespace(
            notes=account.notes, choices=account.choices, fields=[], texts=[], tokens=[], batches=0
        )
        for item in read_documents(source, ReadOptions(**options), account):
            found.batches += 1
            if isinstance(item, TextDocument):
                found.fields.append(dict(item.fields))
                found.texts.append(paragraphs(item.text))
                continue
            tokens, start = item.tokens, 0
            assert tokens.lengths.sum() == len(tokens.ids) == len(tokens.spaces)
            assert not tokens.spaces[tokens.ids <= SENTENCE_END].any()
            found.fields += map(dict, item.fields)
            found.tokens += [tokens.types[i] for i in tokens.ids if i > SENTENCE_END]
            marks = {PARAGRAPH_END: "\n", SENTENCE_END: "|"}
            for length in tokens.lengths:
                ids, spaces = (c[start : start + length] for c in (tokens.ids, tokens.spaces))
                assert not length or ids[-1] == PARAGRAPH_END
                pairs = zip(ids.tolist(), spaces.tolist(), strict=True)
                text = "".join(marks.get(i, tokens.types[i][0]) + " " * s for i, s in pairs)
                found.texts.append(text.removesuffix("\n"))
                start += length
        found.ids = [fields["id"] for fields in found.fields]
        assert len(set(found.ids)) == len(found.texts)
        assert all(note.isprintable() for note in found.notes)
        found.said = " ".join(found.notes)
        return found

    return read
