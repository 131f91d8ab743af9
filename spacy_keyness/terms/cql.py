"""The Corpus Query Language of CQP and Sketch Engine, read into an expression over tokens."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from spacy_keyness.errors import OptionError, suggest
from spacy_keyness.terms.automaton import Choice, Expression, Repeat, Row, Token, extent, tests_in
from spacy_keyness.terms.conditions import ATTRIBUTES, AllOf, AnyOf, Condition, Fits, Not, fits_in
from spacy_keyness.text.normalise import even_out_token

MAX_TOKENS = 100
"""The longest match."""
MAX_QUERY_LENGTH = 2_000
MAX_NESTING = 20

STRATEGIES = {
    "longest": "A hit is the longest match from its first token, unless it lies inside another",
    "standard": "A hit is the shortest match from its first token, unless it is another's tail",
    "shortest": "A hit is the shortest match from its first token, unless another lies inside it",
    "traditional": "A hit is the shortest match from its first token, even inside another",
}
"""CQP's matching strategies."""
UNITS = {"s": "sentence", "p": "paragraph", "doc": "document", "text": "document"}

_SYMBOL = re.compile(
    r"""(?P<value> "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
        | [“”„](?:\\.|[^“”"\\])*[“”"] | [‘’](?:\\.|[^‘’\\])*[‘’] )
    | \(\?\w+\) | %\w+ | head(?:\.\w+)+ | \w+ | !?[=<>]= | != | :: | \S""",
    re.VERBOSE,
)
_OPENING = re.compile(
    r"""\s*(\(\?\w+\))?[\s(]*(\[|<s>|"[^"]+"(%\w+)?[\s)?*+]*([\[|"(]|within\b))"""
)
_KEPT = " \u200c\u200d"
"""The space, and the joiners that emoji and some scripts need."""
_MARKS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_UNSUPPORTED = {
    r"!? ?containing\b": "containing is not supported. Write what the match must hold into it",
    r"! ?within\b": "!within is not supported. Leave it out",
    r"within\b": "A query may have one within, at its end",
    r"(meet|union|MU|TAB)\b": "meet and union are not supported. Write both orders, joined by |",
    r"!?[<>]=": "Only =, !=, == and !== compare values",
    r"<": "Structures can only follow within. --where chooses documents",
    r"\w+ ?:|::|@": "Labels, targets and global conditions are not supported. Leave them out",
    r"~|(ws|swap|ccoll|term) ?\(": "Word sketches and the thesaurus are not supported",
}


@dataclass(frozen=True)
class Cql:
    text: str
    expression: Expression
    within: str
    """One of the values of UNITS."""
    strategy: str
    has_bare_values: bool

    @property
    def longest(self) -> int:
        return min(extent(self.expression, MAX_TOKENS)[1], MAX_TOKENS)

    @property
    def needs_trees(self) -> bool:
        every = (fits for test in tests_in(self.expression) for fits in fits_in(test))
        return any(fits.is_of_head or fits.name == "dep" for fits in every)

    @property
    def rule(self) -> str:
        """How its hits are counted, where that is open to doubt."""
        least, most = extent(self.expression, MAX_TOKENS + 1)
        if most == 1:
            return ""
        ends = f"{STRATEGIES[self.strategy]}. " if least < most else ""
        limit = f" and {MAX_TOKENS} tokens" if most > MAX_TOKENS else ""
        return f"{ends}Hits may overlap, and each lies within one {self.within}{limit}."


def is_cql(term: object) -> bool:
    """Whether a term starts with [ or with a quoted token that more follows, parentheses aside."""
    return isinstance(term, str) and _OPENING.match(term) is not None


@lru_cache(maxsize=64)
def parse_cql(text: str) -> Cql:
    if len(text) > MAX_QUERY_LENGTH:
        raise OptionError(f"The query is too long. Keep it to {MAX_QUERY_LENGTH:,} characters.")
    # Text that is pasted from a page brings line breaks and invisible characters along.
    kept = (char for char in " ".join(text.split()) if char in _KEPT or even_out_token(char))
    return _Parser("".join(kept)).query()


class _Symbol(NamedTuple):
    text: str
    place: int
    is_value: bool = False


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        found = [_Symbol(it[0], it.start(), bool(it["value"])) for it in _SYMBOL.finditer(text)]
        self._left = [_Symbol("", len(text)), *reversed(found)]
        self._depth = 0
        self._has_bare_values = False

    def query(self) -> Cql:
        strategy = "longest"
        if self._next.text.startswith("(?"):
            if (strategy := self._next.text[2:-1]) not in STRATEGIES:
                self._fail(f"No such matching strategy. {suggest(strategy, STRATEGIES)}")
            self._left.pop()
        expression = self._choice()
        within = self._unit() if self._take("within") else "document"
        self._take(";")
        if self._next.text:
            self._expected("a token in [ ], within s, or the end of the query")
        if extent(expression, MAX_TOKENS)[0] > MAX_TOKENS:
            raise OptionError(f"A match has at most {MAX_TOKENS} tokens. Shorten the query.")
        return Cql(self._text, expression, within, strategy, self._has_bare_values)

    def _unit(self) -> str:
        remedy = "Write within s, within p or within doc. --where chooses documents."
        is_tag = self._take("<")
        if self._next.text not in UNITS:
            self._fail(remedy)
        unit = UNITS[self._left.pop().text]
        if is_tag:
            self._take("/")
            if not self._take(">"):
                self._fail(remedy)
        return unit

    def _choice(self) -> Expression:
        return self._joined("|", self._row, Choice)

    def _row(self) -> Expression:
        parts = [self._repeat()]
        while self._next.is_value or self._next.text in ("[", "("):
            parts.append(self._repeat())
        return Row(tuple(parts))

    def _repeat(self) -> Expression:
        body = self._token_or_group()
        if self._next.text in _MARKS:
            return Repeat(body, *_MARKS[self._left.pop().text])
        opening = self._next
        if not self._take("{"):
            return body
        least = most = self._number()
        if self._take(","):
            most = self._number()
        if (least is None and most is None) or not self._take("}"):
            self._expected("a repeat such as {2}, {0,5} or {2,}")
        if most is not None and most < (least or 1):
            self._fail("A repeat ends at 1 or more, and the smaller number comes first.", opening)
        return Repeat(body, least or 0, most)

    def _number(self) -> int | None:
        if not self._next.text.isdecimal():
            return None
        if int(self._next.text) > MAX_TOKENS:
            self._fail(f"A match has at most {MAX_TOKENS} tokens. Give a smaller number.")
        return int(self._left.pop().text)

    def _token_or_group(self) -> Expression:
        if self._next.is_value:
            self._has_bare_values = True
            return Token(self._value("word"))
        if self._take("("):
            return self._closed(self._choice)
        if not self._take("["):
            self._expected(
                'a token such as [lemma="tax"], [] or "tax", in quotes that the shell keeps'
            )
        test = None if self._next.text == "]" else self._any_of()
        if not self._take("]"):
            self._expected("&, | or ]")
        return Token(test)

    def _any_of(self) -> Condition:
        return self._joined("|", lambda: self._joined("&", self._condition, AllOf), AnyOf)

    def _condition(self) -> Condition:
        is_negated = False
        while self._take("!"):
            is_negated = not is_negated
        condition = self._closed(self._any_of) if self._take("(") else self._comparison()
        return Not(condition) if is_negated else condition

    def _comparison(self) -> Condition:
        name = self._next.text
        if name not in ATTRIBUTES:
            if name.replace(".", "").isidentifier() and self._left[-2].text.endswith("="):
                self._fail(f"There is no attribute {name}. {suggest(name, ATTRIBUTES)}")
            self._expected('a test such as word="tax"')
        self._left.pop()
        if self._next.text not in ("=", "!=", "==", "!=="):
            self._expected("= or !=")
        operator = self._left.pop().text
        if not self._next.is_value:
            self._expected(
                "a value between two quotes. If the shell has taken them, put the whole query in "
                "single quotes"
            )
        fits = self._value(name, is_literal=operator.endswith("=="))
        return Not(fits) if operator.startswith("!") else fits

    def _value(self, attribute: str, *, is_literal: bool = False) -> Fits:
        value, flags = self._left.pop(), ""
        if self._next.text.startswith("%"):
            if not re.fullmatch("%[cdl]+", self._next.text):
                self._expected("%c (any case), %d (any accents) or %l (no regular expression)")
            flags = self._left.pop().text
        fits = Fits(
            attribute, value.text[1:-1], is_literal or "l" in flags, "c" in flags, "d" in flags
        )
        if fault := fits.fault():
            self._fail(
                f"The regular expression is refused: {fault}. To find one of "
                ". ? * + ( ) [ ] { } | ^ $ itself, put \\ before it.",
                value,
            )
        return fits

    def _joined(self, mark: str, part: Callable[[], Any], whole: Callable[[Any], Any]) -> Any:
        parts = [part()]
        while self._take(mark):
            parts.append(part())
        return whole(tuple(parts)) if len(parts) > 1 else parts[0]

    def _closed(self, inside: Callable[[], Any]) -> Any:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self._fail(f"Parentheses may be {MAX_NESTING} deep. Leave some out.")
        found = inside()
        if not self._take(")"):
            self._expected("a closing )")
        self._depth -= 1
        return found

    @property
    def _next(self) -> _Symbol:
        return self._left[-1]

    def _take(self, text: str) -> bool:
        return self._next.text == text and bool(self._left.pop())

    def _expected(self, what: str) -> NoReturn:
        rest = self._text[self._next.place :]
        known = (said for start, said in _UNSUPPORTED.items() if re.match(start, rest))
        self._fail(f"{next(known, f'Write {what}')}.")

    def _fail(self, remedy: str, symbol: _Symbol | None = None) -> NoReturn:
        place = (symbol or self._next).place
        rest = self._text[place:]
        where = (
            f"character {place + 1}, `{rest[:30]}{'…' * (len(rest) > 30)}`" if rest else "its end"
        )
        raise OptionError(f"Cannot read the CQL query at {where}. {remedy}")
