import random

import pytest

from spacy_keyness.errors import InputError

PROSE = "The ferry left the harbour before the storm came in."
HEADER = """<teiHeader><fileDesc>
<titleStmt><title>The Ferry</title><author><persName><surname>Other</surname>
<forename>Ann</forename></persName><idno>Q1</idno></author></titleStmt>
<publicationStmt><p>Open licence</p><date>2020</date></publicationStmt>
<sourceDesc>{source}</sourceDesc></fileDesc><profileDesc>{profile}</profileDesc></teiHeader>"""


def tei(body, source="", profile="", front=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="en">'
        f"{HEADER.format(source=source, profile=profile)}"
        f"<text><front>{front}</front><body>{body}</body></text></TEI>"
    )


def column(found, name):
    return [fields.get(name) for fields in found.fields]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>One</head><p>two</p><p>three</p>", "One\ntwo\nthree"),
        ("<head><supplied>Letter 4</supplied></head><p>se<supplied>a</supplied></p>", "sea"),
        ("<lg><l>one</l><l>two</l></lg>", "one two"),
        ("<p><hi>T</hi>he sea\n\n<q>is</q><q>wet</q>, yes</p>", "The sea is wet, yes"),
        ("<p>one<lb/>two har\n<lb break='no'/>\nbour</p>", "one two harbour"),
        ("<p>Ha¬<lb/><fw>12 Title</fw><pb/>fen, Ge⸗<lb/>schenk</p>", "Hafen, Geschenk"),
        ("<p>har<g ref='char:EOLhyphen'/>bour<gap><desc>1 word</desc></gap></p>", "harbour"),
        ("<p>a<note>See p. 4</note>b<note>c</note>.</p>", "a b."),
        ("<p>s<choice>\n<sic>ee</sic>\n<corr>ea</corr>\n</choice>s</p>", "seas"),
        ("<p><choice><unclear>sea</unclear><unclear>tea</unclear></choice></p>", "sea"),
        ("<p><app><rdg>tea</rdg><lem>sea</lem></app></p>", "sea"),
        ("<p>b<subst>\n<del>ea</del>\n<add>oa</add>\n</subst>t</p>", "boat"),
        # Tokens as in the BNC, Folger's texts, ParlaMint, and with no sign of spaces at all.
        ("<s><w>It</w><w>'s </w><w>wet</w><c>.</c></s><s><w>Yes</w></s>", "It's wet. Yes"),
        ("<ab>\n<w>So</w>\n<c> </c>\n<w>wet</w>\n<pc>!</pc>\n</ab>", "So wet!"),
        ("<s><w>So</w><w join='right'>wet</w>\n<pc>!</pc><w>Yes</w></s>", "So wet! Yes"),
        ("<s><w>So</w><w>wet</w></s>", "So wet"),
        ("<l>\n<w>So</w>\n<w>wet</w>\n<pc>!</pc>\n</l>", "So wet!"),
    ],
)
def test_running_text_of_tei(read, write, body, text):
    assert read(write("a.xml", tei(body))).texts == [text]


def test_the_header_gives_fields_and_no_words(read, write):
    path = write("a.txt", tei("<p>Sea</p>", front="<titlePage><p>London</p></titlePage>"))
    found = read(path)
    assert found.texts == ["Sea"]
    assert found.fields == [
        {"id": "a.txt", "title": "The Ferry", "author": "Ann Other", "language": "en"}
    ]
    assert "front and back matter left out (--document-tag text" in found.said
    assert read(path, document_tag="text").texts == ["London\nSea"]
    assert "Open licence" in read(path, raw=True).texts[0]


@pytest.mark.parametrize(
    ("source", "profile", "date"),
    [
        (
            "<bibl><date>1900</date></bibl>",
            "<creation><date when='1850-03'/></creation>",
            "1850-03",
        ),
        ("<bibl type='digitalSource'><date>1999</date></bibl>", "", None),
        ("<bibl><date>1871</date></bibl><bibl><date>[1856?]</date></bibl>", "", "1856"),
        ("<bibl><editor>Leo</editor><date>1895</date></bibl>", "", None),
    ],
)
def test_the_date_is_the_works(read, write, source, profile, date):
    assert column(read(write("a.xml", tei("<p>Sea</p>", source, profile))), "date") == [date]


def test_speeches_are_documents(read, write):
    people = """<particDesc><listPerson>
    <person xml:id="m" sex="F"><persName>Mary</persName></person>
    <person xml:id="s1"><persName>Sailor</persName></person>
    <person xml:id="s2"><persName>Sailor</persName></person></listPerson></particDesc>"""
    body = """<castList><castItem>Mary, a pilot</castItem></castList>
    <div type="act" n="1"><head>Act 1</head><stage>A quay.</stage>
    <sp who="#m"><speaker>MARY.</speaker><p>Cast<stage>aside</stage>off</p></sp>
    <sp who="#s1 #s2"><speaker>BOTH.</speaker><p>Aye</p></sp>
    <sp who="#m"><stage>She nods.</stage></sp>
    <sp><speaker>Boy.</speaker><p>Wait</p></sp><trailer>The end</trailer></div>"""
    path = write("a.xml", tei(body, profile=people, front="<sp who='#p'><l>Hark</l></sp>"))
    found = read(path)
    assert found.texts == ["Hark", "Cast off", "Aye", "Wait"]
    assert column(found, "speaker") == ["p", "Mary", "Sailor (s1) & Sailor (s2)", "Boy"]
    assert column(found, "sex") == [None, "F", None, None]
    assert set(column(found, "conversation")) == {"a.xml"}
    acts = read(path, document_tag="act")
    assert acts.texts == ["Act 1\nCast off\nAye\nWait\nThe end"]
    assert (column(acts, "n"), column(acts, "head")) == (["1"], ["Act 1"])


def test_narration_around_speeches_is_kept(read, write):
    found = read(write("a.xml", tei("<p>She said:</p><sp who='m'><p>Go</p></sp><p>He went.</p>")))
    assert found.texts == ["She said:\nHe went.", "Go"]


def test_a_corpus_of_sittings_has_parties_by_date(read, write):
    people = """<particDesc><org xml:id="a" role="politicalParty"><orgName>Sea</orgName></org>
    <org xml:id="b" role="politicalParty"><orgName>Land</orgName></org>
    <person xml:id="m"><persName>Mary</persName><sex value="F"/>
    <affiliation ref="#a" to="2018"/><affiliation ref="#b" from="2019-01-01"/></person>
    </particDesc>"""
    speeches = "<u who='#m'><seg>One</seg><seg>two</seg></u><u who='#x'>No</u>"
    sittings = "".join(
        tei(speeches, profile=f"<settingDesc><setting><date when='{day}'/></setting></settingDesc>")
        for day in ("2018-05-01", "2019-05-01")
    )
    header = HEADER.format(source="", profile=people)
    found = read(write("a.xml", f"<teiCorpus>{header}{sittings}</teiCorpus>"))
    assert found.texts == ["One\ntwo", "No"] * 2
    assert column(found, "party") == ["Sea", None, "Land", None]
    assert column(found, "conversation") == ["a.xml:1", "a.xml:1", "a.xml:2", "a.xml:2"]


def test_p4_with_entities_of_its_own_and_of_html(read, write):
    source = """<?xml version="1.0" encoding="ISO-8859-2"?>
    <!DOCTYPE TEI.2 SYSTEM "tei2.dtd" [<!ENTITY % more SYSTEM "more.dtd"> %more;
    <!ENTITY ship "łódź">]><TEI.2><teiHeader/><text><body><div1>
    <p>caf&eacute; &ship; R&D 1 < 2 <![CDATA[&eacute;]]>&odd;&#11;</p>
    </div1></body></text></TEI.2>"""
    found = read(write("a.xml", source.encode("iso-8859-2")), raw=True)
    assert found.texts == ["café łódź R&D 1 < 2 &eacute;"]
    assert "does not define" in found.said


def test_nothing_outside_the_file_is_loaded(read, write):
    text, dtd = write("other.txt", "outside"), write("other.dtd", '<!ENTITY b "outside">')
    source = (
        f'<!DOCTYPE text SYSTEM "{dtd}" [<!ENTITY a SYSTEM "{text}">]><text>in &a; &b;'
        f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{text}" parse="text"/>'
        "</text>"
    )
    assert read(write("a.xml", source)).texts == ["in"]


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "sea water">{BOMB}]><a>&e10;</a>', "expand without bound"),
        ("<a>" * 5000 + PROSE + "</a>" * 5000, "too deeply"),
        ("<a>\n<b>sea</a>", "line 2: this is not well-formed"),
        (PROSE, "is not XML"),
        (
            f"<shelf>{f'<book><about>{PROSE}</about></book>' * 2}</shelf>",
            "book for many, or .* shelf",
        ),
        ("<config><width>3</width></config>", "no prose"),
    ],
    ids=["bomb", "deep", "broken", "text", "ambiguous", "data"],
)
def test_what_cannot_be_read_says_why(read, write, source, message):
    with pytest.raises(InputError, match=message):
        read(write("a.xml", source))


def test_a_folder_passes_over_xml_with_no_prose(read, write):
    write("c/settings.xml", "<config><item n='1'/><item n='2'/></config>")
    write("c/root.xml", f"<teiCorpus>{HEADER}</teiCorpus>")
    write("c/mets.xml", f"<mets:mets><rights>{PROSE}</rights></mets:mets>")
    found = read(write("c/a.xml", tei("<p>Sea</p>")).parent)
    assert found.ids == ["a.xml"]
    assert "Passed over as not documents: mets.xml, root.xml, settings.xml" in found.said


def test_records_with_text_in_children(read, write):
    review = "<review stars='{}'><section>Boats</section><title>Wet</title><body>{}</body></review>"
    source = f"<reviews site='x'>{review.format(1, 'It <b>s</b>ank')}{review.format(5, 'Fine')}"
    path = write("a.xml", source + "</reviews>")
    found = read(path)
    assert found.texts == ["Wet\nIt sank", "Wet\nFine"]
    expected = {"id": "a.xml:1", "site": "x", "stars": "1", "section": "Boats", "title": "Wet"}
    assert found.fields[0] == expected
    assert "XML, 2 texts, one for each <review>" in found.choices
    assert read(path, text_column="body").texts == ["It sank", "Fine"]
    assert read(path, document_tag="Body").texts == ["It sank", "Fine"]
    assert len(read(path, document_tag="reviews").texts) == 1
    with pytest.raises(InputError, match=r"no element 'post'.*review"):
        read(path, document_tag="post")


def test_records_with_text_in_attributes(read, write):
    rows = '<row Id="7" CreationDate="2014-01-21T20:26:05" Body="Hops" /><row Id="8" Body="Malt" />'
    found = read(write("a.xml", f"<posts>{rows}</posts>"))
    assert (found.ids, found.texts) == (["7", "8"], ["Hops", "Malt"])
    assert column(found, "date") == ["2014-01-21", None]


def test_dates_that_stand_beside_their_posts(read, write):
    posts = "<date>1,May,2004</date><post>Tea & urlLink cake</post><date>2,June,2004</date>"
    found = read(write("a.xml", f"<Blog>{posts}<post>I <3 it</post></Blog>"))
    assert found.texts == ["Tea & cake", "I <3 it"]
    assert column(found, "date") == ["2004-05-01", "2004-06-02"]


def test_documents_with_no_root(read, write):
    source = f"<DOC><DOCNO>1</DOCNO>{PROSE}</DOC>\n<DOC><DOCNO>2</DOCNO>Land</DOC>"
    found = read(write("a.xml", source))
    assert (found.texts, column(found, "docno")) == ([PROSE, "Land"], ["1", "2"])


def test_sections_and_paragraphs_make_one_document(read, write):
    source = "<report><year>1990</year><section><p>One</p></section><section><p>Two</p></section>"
    found = read(write("a.xml", source + "</report>"))
    assert (found.texts, column(found, "year")) == (["One\nTwo"], ["1990"])


@pytest.mark.parametrize(
    "source",
    [
        "<rss><channel><title>Post</title><item><title>Storm</title><description>It…</description>"
        "<content:encoded>It rained</content:encoded><dc:creator>Ann</dc:creator>"
        "<pubDate>Tue, 02 Mar 2021 10:00:00 GMT</pubDate></item></channel></rss>",
        "<feed><title>Post</title><entry><title>Storm</title><summary>It rained</summary><author>"
        "<name>Ann</name></author><updated>2021-03-02T10:00:00Z</updated></entry></feed>",
        "<article><front><article-meta><title-group><article-title>Storm</article-title>"
        "</title-group><contrib-group><contrib contrib-type='author'><name><surname>Ann</surname>"
        "</name></contrib></contrib-group><pub-date><day>2</day><month>3</month><year>2021</year>"
        "</pub-date></article-meta></front><body><p><italic>I</italic>t rained<xref>1</xref></p>"
        "</body><back><ref-list><ref>Smith</ref></ref-list></back></article>",
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal><JournalIssue><PubDate>"
        "<Year>2021</Year><Month>03</Month><Day>02</Day></PubDate></JournalIssue></Journal>"
        "<ArticleTitle>Storm</ArticleTitle><Abstract><AbstractText>It rained</AbstractText>"
        "</Abstract><AuthorList><Author><LastName>Ann</LastName></Author></AuthorList></Article>"
        "</MedlineCitation></PubmedArticle></PubmedArticleSet>",
    ],
    ids=["rss", "atom", "jats", "pubmed"],
)
def test_articles(read, write, source):
    found = read(write("a.xml", source))
    assert found.texts == ["Storm\nIt rained"]
    assert (column(found, "author"), column(found, "date")) == (["Ann"], ["2021-03-02"])


@pytest.mark.parametrize("name", ["a.xml", "a.txt"])
def test_a_vertical_file_may_have_a_declaration(read, write, name):
    rows = "The\tDT\tthe\nboats\tNNS\tboat\nsank\tVBD\tsink\n"
    found = read(write(name, f'<?xml version="1.0"?>\n<text>\n<s>\n{rows}</s>\n</text>\n'))
    assert [token[1] for token in found.tokens] == ["the", "boat", "sink"]


def test_damaged_xml_is_read_or_refused(read, write):
    chance = random.Random(1)
    whole = tei("<sp who='#a'><l>a<choice><sic>b</sic></choice><lb/><w>c</w></l></sp>")
    for _ in range(200):
        start = chance.randrange(len(whole))
        insert = chance.choice(["", "&", "<", "&#0;", "<u/>", "<choice/>", "<TEI/>", "\x01"])
        try:
            read(write("a.xml", whole[:start] + insert + whole[start + chance.randrange(2) :]))
        except InputError as error:
            assert "\n" not in str(error)


def test_a_feeds_pictures_and_footers_are_not_its_text(read, write):
    item = (
        '<item><title>Tide</title><media:content url="a.jpg"><media:credit>Photograph: Ann'
        "</media:credit></media:content>"
        "<description><![CDATA[Boats came home. {}]]></description></item>"
    )
    footers = [
        '<a href="x">Continue reading...</a>',
        'submitted by <a href="u">/u/ann</a> <a href="l">[link]</a> <a href="c">[comments]</a>',
        '<p>The post <a href="x">Tide</a> appeared first on <a href="y">Quay</a>.</p>',
    ]
    items = "".join(map(item.format, footers))
    feed = f'<rss xmlns:media="http://search.yahoo.com/mrss/"><channel>{items}</channel></rss>'
    assert read(write("a.rss", feed)).texts == ["Tide\nBoats came home."] * 3
