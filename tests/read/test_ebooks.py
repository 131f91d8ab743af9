"""RTF, ODT and EPUB, and the charset of a page."""

import contextlib
import io
import random
import zipfile

import pytest

from spacy_keyness.errors import InputError

FONTS = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 Mincho;}}"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("one\\par two\\line three\\\nfour", "one\ntwo three\nfour"),
        ("har\r\nbo{\\b u}r\\-s \\{a\\}\\~\\ldblquote b", "harbours {a} “b"),
        (r"caf\'e9 {\f1 \'ec\'e8\'f0} \'e9", "café мир é"),
        (r"\f2 \'8aC\'95\\", "海表"),
        (r"\u322?\u243\'f3d{\uc0\u378}{\uc2\u-10179??\u-8704??}", "łódź😀"),
        (r"\trowd\cellx1 a\cell b\cell\row c", "a\nb\nc"),
        (r"a{\pict\pngblip 89504e}{\pict\bin3 }{}}{\*\unknown {x}}b", "ab"),
        (r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{\ul sea}}}', "sea"),
        (r"{\header Page}{\footerr Page}{\info{\title T}}{\listtext 1.\tab}sea", "sea"),
        (r"a{\footnote\chftn note} b{\v hidden}{\deleted gone}", "a b\nnote"),
        (r"{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt box\par}}{\shprslt box}}a", "box\na"),
    ],
)
def test_rtf(read, write, body, text):
    assert read(write("a.rtf", rf"{{\rtf1\ansi\deff0{FONTS}{body}}}")).texts == [text]


def test_rtf_by_its_signature_with_the_documents_code_page(read, write):
    assert read(write("a.txt", rb"{\rtf1\ansi\ansicpg1250 \'b3\'f3d" + b"\x9f}")).texts == ["łódź"]


def test_damaged_rtf_is_read_or_refused(read, write):
    chance = random.Random(1)
    words = ("u", "uc", "bin", "f", "'e9", "*", "pict", "ansicpg", "cpg", "footnote", "fonttbl")
    bits = [*"{}\\ a-9", *(f"\\{word}" for word in words)]
    for _ in range(200):
        with contextlib.suppress(InputError):
            read(write("a.rtf", r"{\rtf1" + "".join(chance.choices(bits, k=30))))


def test_odt(read, write):
    content = """<office:document-content><office:body><office:text><text:tracked-changes>
    <text:deletion><text:p>gone</text:p></text:deletion></text:tracked-changes>
    <text:h>Title</text:h><text:p><text:span>S</text:span>ea<text:s/>and<text:tab/>land<text:note>
    <text:note-citation>1</text:note-citation><text:note-body><text:p>Note</text:p></text:note-body>
    </text:note>.<office:annotation><text:p>Why?</text:p></office:annotation><draw:frame>
    <svg:desc>A map</svg:desc><draw:text-box><text:p>Box</text:p></draw:text-box></draw:frame>
    </text:p><table:table><table:table-cell><text:p>Cell</text:p></table:table-cell></table:table>
    </office:text></office:body></office:document-content>"""
    found = read(write("a.odt", zipped({"content.xml": content})))
    assert found.texts == ["Title\nSea and land.\nBox\nCell\nNote"]


BOOK = {
    "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
    "OPS/book.opf": """<package><metadata><dc:title>The Ferry</dc:title><dc:creator>Ann</dc:creator>
    </metadata><manifest><item id="a" href="a%20b.xhtml"/><item id="z" href="../z.xhtml"/>
    <item id="toc" href="toc.xhtml"/></manifest>
    <spine><itemref idref="toc"/><itemref idref="z"/><itemref idref="a"/></spine>
    <guide><reference type="toc" href="toc.xhtml#top"/></guide></package>""",
    "OPS/toc.xhtml": '<html><nav>Contents</nav><p><a href="z.xhtml">Chapter</a></p></html>',
    "z.xhtml": '<html><head><title/></head><p>First<a epub:type="noteref">1</a></p></html>',
    "OPS/a b.xhtml": '<html><p><span epub:type="pagebreak"/>Café<br/>last</p></html>',
}


def encrypting(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


def test_epub(read, write):
    path = write("a.epub", zipped(BOOK | encrypting("OPS/font.otf")))
    found = read(path, encoding="cp1252")
    assert found.texts == ["First\nCafé last"]
    assert found.fields == [{"id": "a.epub", "title": "The Ferry", "author": "Ann"}]
    assert read(path, raw=True).texts == ["Contents\nChapter\nFirst1\nCafé last"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.epub", zipped(BOOK | encrypting("OPS/a%20b.xhtml")), "epub is locked by DRM"),
        ("a.epub", zipped(dict(list(BOOK.items())[:-1])), "lacks its page 'OPS/a b.xhtml'"),
        ("a.epub", zipped({"a": "b"}), "no EPUB"),
        ("a.odt", zipped({"content.xml": b"\x93\0\x11"}), "has a password"),
        ("a.odt", b"plain", "no OpenDocument file"),
        ("a.rtf", b"plain", "no RTF file"),
        ("a.rtf", rb"{\rtf1\ansicpg9 \'e9}", "cp9"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_says_why(read, write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


@pytest.mark.parametrize(
    ("declared", "actual", "options", "text"),
    [
        ("iso-8859-2", "iso-8859-2", {"lang": "pl"}, "świąteczne"),
        ("KOI8-R", "koi8-r", {}, "море"),
        ("iso-8859-1", "cp1252", {"lang": "pl"}, "cœur è"),
        ("gb2312", "gbk", {}, "海龍"),
        ("iso-8859-2", "utf-8", {}, "świąteczne"),
        ("iso-8859-2", "utf-16", {}, "świąteczne"),
        ("iso-8859-2", "cp1250", {"encoding": "cp1250"}, "świąteczne"),
        ("utf-8", "cp1252", {}, "café au lait"),
        ("nonsense", "cp1252", {}, "café au lait"),
    ],
)
def test_a_pages_declared_charset(read, write, declared, actual, options, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}"><p>{text}</p>'
    assert read(write("a.html", page.encode(actual)), **options).texts == [text]
