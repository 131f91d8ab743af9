import gzip
import io
import os
import random
import subprocess
import sys
import zipfile

import pytest

from spacy_keyness.errors import InputError, OptionError
from spacy_keyness.read import decoding

TEXT = "The café isn’t “open” – naïve.\n\nSecond\nparagraph."
EVEN = "The café isn’t “open” – naïve.\nSecond paragraph."


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_every_way_to_save_a_text_reads_the_same(read, write, encoding, line_end):
    assert read(write("a.txt", TEXT.replace("\n", line_end).encode(encoding))).texts == [EVEN]


def test_utf8_pasted_into_a_windows_file(read, write):
    assert read(write("b.txt", b"caf\xe9 " + "a—b é".encode())).texts == ["café a—b é"]


def test_short_and_odd_texts_are_never_misread(read, write):
    rng = random.Random(1)
    for _ in range(150):
        odd = "".join(rng.choices("aé€中ж😀§¤ñ¿", k=rng.randint(1, 6)))
        assert read(write("a.txt", odd)).texts == [odd]
        legacy = "".join(rng.choices("abéüñç€£", k=rng.randint(0, 4))) + "é"
        assert read(write("b.txt", legacy.encode("cp1252"))).texts == [legacy]


@pytest.mark.parametrize(
    ("lang", "page", "text"),
    [("ru", "cp1251", "Привет"), ("pl", "cp1250", "Łódź"), ("ja", "cp932", "日本語です")],
)
def test_the_code_page_follows_the_language(read, write, lang, page, text):
    path = write("a.txt", text.encode(page))
    assert read(path, lang=lang).texts == read(path, encoding=page).texts == [text]
    assert page in read(path, lang=lang).said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_blocks_may_end_anywhere(read, write, monkeypatch, encoding):
    lines = ["plain words only here"] * 9 + ["é and “x” " * n + "end" for n in range(9)]
    path = write("a.txt", "\r\n".join(lines).encode(encoding))
    for size in range(64, 128, 4):
        monkeypatch.setattr(decoding, "BLOCK_SIZE", size)
        found = read(path, lines=True)
        assert (found.texts, found.ids[-1]) == (lines, "a.txt:18")


def test_a_folder_in_order_with_one_note_for_the_rest(read, write, tmp_path):
    for name in ["z.txt", "b/deep/2008-09-01_x.txt", "a/1999 speech.txt", "a/ca01"]:
        write(name, "Some words.")
    for name in [".hidden.txt", ".git/x.txt", "~$lock.docx", "Thumbs.db", "__MACOSX/z.txt"]:
        write(name, "unseen")
    for name in ["README.md", "LICENSE", "photo.jpg", "old.keyness/x.json"]:
        write(name, "noted")
    write("program", b"\x7fELF\0\0")
    found = read(tmp_path)
    assert found.fields == [
        {"id": "a/1999 speech.txt", "folder": "a", "date": "1999", "year": "1999"},
        {"id": "a/ca01", "folder": "a"},
        {"id": "b/deep/2008-09-01_x.txt", "folder": "b", "date": "2008-09-01"}
        | {"year": "2008", "month": "2008-09"},
        {"id": "z.txt"},
    ]
    [note] = found.notes
    assert all(name in note for name in ["README", "LICENSE", "photo", "old.keyness", "program"])


def test_numbered_files_have_no_dates(read, write, tmp_path):
    for number in [*range(990, 1010), 1999]:
        write(f"{number}.txt", "Words.")
    assert not any("year" in fields for fields in read(tmp_path).fields)


needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


@needs_links
def test_a_loop_of_links_is_read_once(read, write, tmp_path):
    write("a/x.txt", "Words.")
    (tmp_path / "a" / "back").symlink_to(tmp_path)
    found = read(tmp_path)
    assert found.ids == ["a/x.txt"]
    assert "a/back" in found.said


def test_archives(read, write):
    assert read(write("a.txt.gz", gzip.compress(TEXT.encode(), mtime=0))).texts == [EVEN]
    members = {"c/b/y.txt": TEXT, "c/a/x.txt": TEXT, "__MACOSX/c/._x.txt": "\0"}
    found = read(write("c.zip", zipped(members | {"c/metadata.csv": "file,k\nx,1\ny,2"})))
    assert found.fields == [
        {"id": "a/x.txt", "folder": "a", "file": "x", "k": "1"},
        {"id": "b/y.txt", "folder": "b", "file": "y", "k": "2"},
    ]


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.xlsx", "a.txt.gz"])
def test_an_archive_past_the_limit_is_refused(read, write, name):
    big = b"a" * 35 * 2**20
    with pytest.raises(InputError, match="100 times"):
        read(write(name, gzip.compress(big, 6) if name[-2:] == "gz" else zipped({"a.txt": big})))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("a.txt", b"one\ntwo \x81\x8d", "line 2"),
        ("a.doc", "x", ".docx"),
        ("a.txt.gz", gzip.compress(b"words " * 99, mtime=0)[:-9], "damaged"),
        ("a.zip", "not a zip", "damaged"),
        ("a.zip", zipped({"b.zip": zipped({"a.txt": "x"})}), "inside an archive"),
        *((f"a.{suffix}", "x", f"a.{suffix}") for suffix in ["pdf", "docx", "xlsx", "parquet"]),
        ("a.txt", "the\t9\nof\t5\ncat\t1\n", "frequency list"),
    ],
)
def test_a_bad_file_is_one_clear_error(read, write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


@needs_links
def test_skip_bad_lists_what_it_leaves_out(read, write, tmp_path):
    write("bad.txt", b"\0\1")
    write("good.txt", "Words.")
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError):
        read(tmp_path)
    found = read(tmp_path, skip_bad=True)
    assert found.ids == ["good.txt"]
    assert "bad.txt" in found.said and "gone.txt" in found.said


def test_nothing_to_read(read, tmp_path):
    with pytest.raises(InputError, match="no documents"):
        read(tmp_path)
    with pytest.raises(InputError, match="no file or folder"):
        read(tmp_path / "missing")


@pytest.mark.parametrize("option", ["encoding", "input_format", "date_order"])
def test_unknown_option_values(read, write, option):
    with pytest.raises(OptionError, match=option.replace("_", "-")):
        read(write("a.txt", "Words."), **{option: "nonsense"})


def test_standard_input(read, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"one\n\ntwo\n")))
    assert read("-", lines=True).ids == ["stdin:1", "stdin:3"]


def test_reading_imports_nothing_heavy():
    heavy = "{'spacy', 'pandas', 'scipy', 'docx', 'pypdfium2', 'fastexcel'}"
    code = f"import sys, spacy_keyness.read.sources; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("suffix", ["zip", "xlsx", "docx", "odt"])
def test_any_damaged_byte_of_a_zip_is_read_or_refused(read, write, suffix):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("xl/worksheets/é.txt", "Words.")
    data, refused = packed.getvalue(), 0
    for place in range(len(data)):
        try:
            read(write(f"a.{suffix}", data[:place] + b"\xf5" + data[place + 1 :]))
        except InputError:
            refused += 1
    assert refused > len(data) / 3
