"""CQL against a plain implementation, which never sees a query's text; and words in patterns."""

import random
import re
from dataclasses import replace

import pytest
import spacy
from plain import VOCAB
from spacy.tokens import Doc

import spacy_keyness as sk
from spacy_keyness.corpus.storage import builder
from spacy_keyness.notes import Notes
from spacy_keyness.terms.finder import TermFinder
from spacy_keyness.terms.options import TermOptions
from spacy_keyness.terms.search.cql import cql_query, query_for

WORDS = [
    ("dog", "dog", "NOUN", "NN"),
    ("dogs", "dog", "NOUN", "NNS"),
    ("Dogs", "dog", "NOUN", "NNS"),
    ("ran", "run", "VERB", "VBD"),
    ("runs", "run", "VERB", "VBZ"),
    ("big", "big", "ADJ", "JJ"),
    ("the", "the", "DET", "DT"),
    (",", ",", "PUNCT", ","),
    ("-", "-", "PUNCT", "HYPH"),
    ("yak", "yak", "NOUN", "NN"),
]
VALUES = {
    "word": ["dog", "Dogs", "d.*", "r.n.?", ",|-", "yak", "og", "(?i)DOGS?"],
    "lc": ["dogs", "the|big", "[a-z]{3}", "yak"],
    "lemma": ["dog", "run", "yak|big", "cat"],
    "pos": ["NOUN", "VERB|ADJ", "PUNCT"],
    "tag": ["NN", "N.*", "VB.", "DT|JJ"],
}
TREE_VALUES = VALUES | {"dep": ["nsubj", "obj|amod", "ROOT", ".*"]}
TREE_VALUES |= {f"head.{name}": values for name, values in TREE_VALUES.items()}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,3}": (0, 3)}
REPEATS |= {"{1,2}": (1, 2), "{2,}": (2, 99), "{,2}": (0, 2), "{2,4}": (2, 4)}


def random_condition(rng, values, depth=0):
    """Its text, and the same as a function of a token."""
    if depth < 2 and (draw := rng.random()) < 0.3:
        (one, first), (two, second) = (random_condition(rng, values, depth + 1) for _ in range(2))
        if draw < 0.08:
            return f"!({one})", lambda token: not first(token)
        if draw < 0.2:
            return f"({one} | {two})", lambda token: first(token) or second(token)
        return f"{one} & {two}", lambda token: first(token) and second(token)
    name = rng.choice(list(values))
    value, is_equal, flags = rng.choice(values[name]), rng.random() < 0.8, rng.choice([0, 0, re.I])
    text = f'{name}{"=" if is_equal else "!="}"{value}"{"%c" * bool(flags)}'
    return text, lambda it: bool(name in it and re.fullmatch(value, it[name], flags)) == is_equal


def random_query(rng, values, depth=0):
    """Its text, and a function from some tokens and places to the places after its matches."""
    draw = rng.random()
    if depth == 3 or (depth and draw < 0.15 * (depth + 1)):
        text, fits = ("", bool) if rng.random() < 0.25 else random_condition(rng, values)
        text = f"[{text}]"

        def after(tokens, places):
            return {at + 1 for at in places if at < len(tokens) and fits(tokens[at])}

    else:
        texts, parts = zip(*(random_query(rng, values, depth + 1) for _ in range(2)), strict=True)
        is_choice = rng.random() < 0.25
        text = f"({' | '.join(texts)})" if is_choice else f"({' '.join(texts)})"

        def after(tokens, places):
            if is_choice:
                return parts[0](tokens, places) | parts[1](tokens, places)
            return parts[1](tokens, parts[0](tokens, places))

    if rng.random() < 0.65:
        return text, after
    mark = rng.choice(list(REPEATS))

    def repeated(tokens, places):
        least, most = REPEATS[mark]
        for _ in range(least):
            places = after(tokens, places)
        reached = set(places)
        for _ in range(most - least):
            if not (places := after(tokens, places) - reached):
                break
            reached |= places
        return reached

    return text + mark, repeated


def plain_hits(tokens, after, unit, strategy):
    spans = []
    for number in sorted({token[unit] for token in tokens}):
        own = [token for token in tokens if token[unit] == number]
        for start, first in enumerate(own):
            if ends := after(own, {start}) - {start}:
                end = max(ends) if strategy == "longest" else min(ends)
                spans.append((first["place"], own[end - 1]["place"]))

    def holds(outer, inner):
        return outer != inner and outer[0] <= inner[0] and inner[1] <= outer[1]

    if strategy == "shortest":
        return [span for span in spans if not any(holds(span, other) for other in spans)]
    if strategy == "standard":
        return [span for span in spans if span == min(it for it in spans if it[1] == span[1])]
    if strategy == "traditional":
        return spans
    return [span for span in spans if not any(holds(other, span) for other in spans)]


@pytest.fixture(scope="module")
def random_text(tmp_path_factory):
    """A saved corpus of several shards, and its tokens with their units and stored places."""
    rng, docs, tokens = random.Random(1), [], []
    place = sentence = paragraph = 0
    for number in range(14):
        rows, heads, deps = [], [], []
        for _ in range(rng.choice([0, 1, 2, 3])):
            for _ in range(rng.randint(1, 2)):
                drawn = rng.choices(WORDS, [5, 3, 2, 3, 2, 4, 5, 2, 1, 1], k=rng.randint(1, 8))
                for at, (word, lemma, pos, tag) in enumerate(drawn):
                    token = {"word": word, "lc": word.lower(), "lemma": lemma, "pos": pos}
                    units = {"s": sentence, "p": paragraph, "doc": number}
                    tokens.append(token | units | {"tag": tag, "place": place + at})
                own = tokens[-len(drawn) :]
                order, first = rng.sample(range(len(own)), len(own)), len(heads)
                heads += [first + order[0]] * len(own)
                own[order[0]]["dep"] = "ROOT"
                for count, at in enumerate(order[1:], 1):
                    head = rng.choice(order[:count])
                    heads[first + at] = first + head
                    own[at]["dep"] = rng.choice(["nsubj", "obj", "amod", "det"])
                    own[at] |= {f"head.{name}": own[head][name] for name in (*VALUES, "dep")}
                deps += [token["dep"] for token in own]
                rows += drawn
                place, sentence = place + len(drawn) + 1, sentence + 1
            rows.append(("\n\n", "\n\n", "SPACE", "_SP"))
            heads.append(len(heads) - 1)
            deps.append("dep")
            paragraph += 1
        words, lemmas, pos, tags = ([row[at] for row in rows] for at in range(4))
        docs.append(Doc(VOCAB, words, lemmas=lemmas, pos=pos, tags=tags, heads=heads, deps=deps))
    path = tmp_path_factory.mktemp("cql") / "random.keyness"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(builder, "SHARD_TOKENS", 50)
        sk.Corpus.from_docs(docs).save(path)
    corpus = sk.Corpus.read(path)
    assert len(corpus.store.shards) > 1
    return corpus, tokens


def check_random_queries(corpus, tokens, seed, count, values=VALUES):
    rng, finder, with_hits = random.Random(seed), TermFinder(corpus, TermOptions(), Notes()), 0
    for _ in range(count):
        (text, after), unit = random_query(rng, values), rng.choice(["s", "p", "doc"])
        strategy = rng.choice(["longest", "longest", "standard", "shortest", "traditional"])
        within = "" if unit == "doc" else rng.choice([f" within {unit}", f" within <{unit}/>;"])
        text = f"(?{strategy}) {text}{within}".removeprefix("(?longest) ")
        query, found, before = query_for(finder, text, Notes()), [], 0
        for part in corpus.parts():
            hits = query.hits(part)
            found += zip(before + hits.firsts, before + hits.lasts, strict=True)
            before += len(part.ids)
        assert found == plain_hits(tokens, after, unit, strategy), text
        with_hits += bool(found)
    assert with_hits > count / 2


def test_random_queries_agree_with_a_plain_implementation(random_text):
    check_random_queries(*random_text, seed=0, count=100)


def test_random_queries_of_trees_agree_too(random_text):
    check_random_queries(*random_text, seed=0, count=60, values=TREE_VALUES)


@pytest.fixture(scope="module")
def text():
    return sk.Corpus.from_texts(
        [
            'We don\'t like well-off Zürich banks. Obama said "no" to 5G masts (twice).'
            "\n\nWhy? 👩‍🚀",
            "We fight international terrorism and global terrorism, and foreign terrorists "
            "spread pure terror. It is very very bad, and I agree.",
        ]
    )


def matches(corpus, *term, **options):
    return sk.kwic(corpus, *term, top=0, **options).table["match"].to_list()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"to" [] "masts"', ["to 5G masts"]),
        ('"5G" | [lemma="g"%c]', ["5G"]),
        ('"well" "-" "off"', ["well-off"]),
        ("[word=”do“] [lc=“n’t”];", ["don't"]),
        ("[word='zurich'%cd]", ["Zürich"]),
        ('[word="Zu\u0308rich"]', ["Zürich"]),
        ('[word="[[:upper:]][[:lower:]]{5}"]', ["Zürich"]),
        ('[lemma="Obama"] [lemma_lc="SAY"]', ["Obama said"]),
        ('[lemma="obama"]', ["Obama"]),
        (r'[word="\""] [] [word="\""]', ['"no"']),
        (r'[word="\("] []{1,5} [word==")"]', ["(twice)"]),
        ('[word=="."] [word!=="Obama" & word="W.*"%c]', [". ¶ Why"]),
        ('"?"%l []{2}', []),
        ('\ufeff"?"%l\n\u200b"👩‍🚀"', ["? 👩‍🚀"]),
        ('"banks" []{1,2} "Obama" within < s/>', []),
        ('"banks" []{1,2} "Obama" within p', ["banks. Obama"]),
        ('"very"+ "bad"', ["very very bad"]),
        ('(?traditional) "very"+ "bad"', ["very very bad", "very bad"]),
        ('(?shortest) "very"+ "bad"', ["very bad"]),
        ('"is" "very"*', ["is very very"]),
        ('(?standard) "is" "very"*', ["is"]),
        ('[word="a" | word="I" & pos="PRON" | word="Why"]', ["Why", "I"]),
        ('"pure" "terror" | "I"', ["pure terror", "I"]),
        ('"fight" []{0,15} "global" []{0,15} "and" []{0,15} "fight"', []),
    ],
)
def test_queries_as_people_write_them(text, query, expected):
    assert matches(text, cql=query) == expected


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ('[tag="N.*"] containing [word="a"]', "character 13, `containing"),
        ('<s> [tag="N.*"]', "character 1, .*Structures"),
        ("1:[] 2:[] & 1.tag = 2.tag", "Labels"),
        ('(meet "a" "b" -3 3)', "character 2, .*meet"),
        ('[ws("a-n", ".*", ".*")]', "Word sketches"),
        ('[word<="a"]', "Only ="),
        ('[lempos="a-n"]', "no attribute lempos"),
        ("[word=dog]", "character 7, .*single quotes"),
        ('[word="dog"', "its end"),
        ('[word="?"]', r"character 7, .*put \\ before"),
        ('[word="a)|(b"]', "regular expression"),
        ('[word="(?!a).*"]', "look-around"),
        (r'[word="((\w{100}){100}){100}"]', "too large"),
        ('[] within <doc id="1"/>', "--where"),
        ("[]{3,2}", "smaller number"),
        ("[]{0,101}", "100 tokens"),
        ("([]{60}){2}", "100 tokens"),
        ("(([]{0,99}){0,99}){0,99}", "too intricate"),
        ('[]{0,30} "We" []{30}', "too intricate"),
        ("(" * 900 + "[]" + ")" * 900, "20 deep"),
        ("[]" * 1_001, "too long"),
        ("|".join(f'"{number}"' for number in range(63)), "62 ways"),
        (" ", "its end"),
    ],
    ids=range(23),
)
def test_what_is_not_supported_is_pointed_at(text, query, said):
    with pytest.raises(sk.OptionError, match=said) as caught:
        sk.kwic(text, cql=query)
    assert "\n" not in str(caught.value)


def test_an_open_repeat_stops_at_the_longest_match():
    corpus = sk.Corpus.from_docs([Doc(VOCAB, ["a"] + ["b"] * 150)])
    result = sk.kwic(corpus, '[word="a"] []*')
    assert [len(match.split()) for match in result.table["match"]] == [100]
    assert any("100 tokens" in note for note in result.meta["notes"])
    with pytest.raises(sk.InputError, match="no tag"):
        sk.kwic(corpus, '[tag="NN"]')


def test_the_rule_and_tests_that_nothing_passes_are_stated(text):
    result = sk.kwic(text, '[tag="NP|JJ"]+ [word="terror" | word="well-off"]')
    rule, tags, word = result.meta["notes"]
    assert "longest match" in rule and rule in result.methods
    assert 'tag="NP"' in tags and " NNP " in tags
    assert "test of its own" in word


def test_a_search_starts_from_the_rarest_token(random_text):
    corpus, _ = random_text
    finder = TermFinder(corpus, TermOptions(), Notes())
    query = cql_query(finder, '[pos!="VERB"] []? "yak"', Notes())
    assert corpus.store.types["text"].gather(query.anchor).to_list() == ["yak"]


def test_collocates_and_trend_take_queries(made_up):
    corpus, documents, _ = made_up
    count = sum(token is not None and token[1] == "na" for each in documents for token in each)
    typed, by_query = sk.collocates(corpus, "na"), sk.collocates(corpus, cql='"na"%c')
    assert by_query.meta["hits"] == count and by_query.table.equals(typed.table)
    assert sk.collocates(corpus, '[word=","]', min_count=1).table.height
    result = sk.trend(corpus, "na", '[lc="na"]', cql=['"na|NA"'])
    assert result.meta["hits"] == dict.fromkeys(["na", '[lc="na"]', '"na|NA"'], count)
    some = replace(corpus, rows=corpus.rows[::3])
    assert sk.kwic(some, "[] []").meta["hits"] == sum(
        sum(map(bool, each)) - 1 for each in documents[::3]
    )


@pytest.mark.parametrize("options", [{"n": 2}, {"attr": "lower"}, {"pattern": "NN"}, {"term": "a"}])
def test_options_that_a_query_leaves_idle_are_refused(text, options):
    with pytest.raises(sk.OptionError, match=r"no effect|not both"):
        sk.kwic(text, cql="[]", **options)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("ADJ terror*", "international terrorism|global terrorism|foreign terrorists|pure terror"),
        ("ADJ *ists|terr?r", "foreign terrorists|pure terror"),
        ("is|be (very)* bad", "is very very bad"),
        ("be very+ bad", "is very very bad"),
        ("Obama VERB", "Obama said"),
        ("I VERB", "I agree"),
    ],
)
def test_words_in_patterns(text, pattern, expected):
    assert matches(text, pattern=pattern) == expected.split("|")


def test_the_component_takes_wildcards():
    nlp = spacy.blank("en")
    config = {"terms": "phrases", "pattern": "ADJ terror*"}
    words, pos = ["pure", "Terrorism", "pure", "error"], ["ADJ", "NOUN"] * 2
    doc = nlp.add_pipe("keyness", config=config)(Doc(nlp.vocab, words, lemmas=words, pos=pos))
    assert [span.text for span in doc.spans["keyness"]] == ["pure Terrorism"]


@pytest.mark.parametrize("query", ['"pure" [pos="NOUN"]', '("pure"|"mere") "terror"'])
def test_a_term_that_can_only_be_a_query_is_one(text, query):
    assert matches(text, query) == ["pure terror"]


def test_a_query_is_never_searched_as_plain_text():
    texts = sk.Corpus.from_texts(["We cut the tax. Then we cut it again."], tags=False)
    assert len(sk.kwic(texts, '"cut" within s').table) == 2
    with pytest.raises(sk.OptionError, match="takes no CQL"):
        sk.context(texts, '[word="cut"]')


def test_the_help_keeps_its_brackets(keyness):
    assert "[pos=" in keyness("kwic", "--help").out
