import pytest

import spacy_keyness as sk


@pytest.mark.parametrize(("left", "right"), [(5, 5), (1, 0), (0, 2)])
def test_the_hits_are_those_of_a_plain_walk(made_up, left, right):
    corpus, documents, _ = made_up
    lemmas = [token[1] for token in documents[0] if token and token[1] != ","]
    term, other = list(dict.fromkeys(lemmas))[:2]

    def within(tokens, reach):
        tokens = [*tokens, None]
        return [token[1] for token in tokens[: tokens.index(None)] if token[1] != ","][:reach]

    expected = [
        (str(number), sum(bool(it) and it[1] != "," for it in tokens[:at]))
        for number, tokens in enumerate(documents, 1)
        for at, token in enumerate(tokens)
        if token and token[1] == term
        if other in within(tokens[:at][::-1], left) + within(tokens[at + 1 :], right)
    ]
    found = sk.kwic(corpus, f"term={term}", near=f"term={other}", left=left, right=right, top=0)
    assert expected and found.table.select("doc", "position").rows() == expected
