"""HTML, XML, BBCode and Markdown's links in a text. What only looks like them stays."""

import re
from html import unescape
from html.entities import html5

# No pattern runs past the next place where it could start, so that time stays linear.
_TAG = re.compile(
    r"""<(/?)([A-Za-z][\w:.-]*+)"""
    r"""((?:\s++[\w:.-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++))?+)*+)\s*+(/?)>"""
)
_UNSEEN = re.compile(
    r"<(?:!--(?:[^<]|<(?!!--))*?-->|!doctype[^<>]*>|\?xml[^<>]*>|!\[CDATA\[([^<]*?)\]\]>"
    r"|(script|style)(?=[\s>])[^<>]*>(?:[^<]|<(?!script|style))*?</\2>)",
    re.I,
)
_BBCODE = re.compile(r"\[/?([a-z]+\d?|\*)(?:=[^\[\]\n]*+)?\]", re.I)
_LINK = re.compile(
    r"!?\[([^\[\]]*+)\]\((?:https?://|www\.|mailto:|\.{0,2}/|#)"
    r"""(?:[^\s()]++|\([^\s()]*+\))*+(?: "[^"\n]*+")?\)"""
)
_ENTITY = re.compile(
    r"&(?:amp;){0,3}(?:(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});|(amp|nbsp|quot|[lg]t)\b(?!=))"
)
_LOST_AMPERSAND = re.compile(r"(?<![\w&;])quot;|(?<=[^\W\d]) #39;(?=[a-z]|\s*$)")
# Before a small letter, \n may start a path or a command of TeX.
_ESCAPED_BREAK = re.compile(r"\\(?:r\\n|n(?:(?![a-z])|(?<=[.!?]\\n)|(?<=\\n\\n)))")
_ESCAPED_QUOTE = re.compile(r'\\"+')

_OFTEN_UNCLOSED = re.compile("br|wbr|hr|p|h[1-6]?|li|t[dr]|[bi]")
_INLINE = re.compile(
    "a|abbr|b|big|cite|code|del|em|font|hi|i|ins|mark|small|span|strong|su[bp]|u|url|wbr|colou?r"
)
HTML_BLOCKS = (
    "address|article|aside|blockquote|button|caption|center|dd|details|div|dl|dt|fieldset|figure"
    "|figcaption|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary|table"
    "|td|textarea|th|tr|ul"
)
"""The elements that start and end a paragraph."""
_BLOCK = re.compile(f"{HTML_BLOCKS}|body|head|title|h|quote")


def without_markup(text: str) -> str:
    text = _without_tags(text)
    # One character is found many times faster than several.
    if "quot;" in text or ("#" in text and " #39;" in text):
        text = _LOST_AMPERSAND.sub(lambda lost: "&quot;" if lost[0] == "quot;" else "&#39;", text)
    if "&" in text and (plain := _ENTITY.sub(_character, text)) != text:
        # Some exports escape their tags once more.
        text = _without_tags(plain)
    if "]" in text and "](" in text:
        text = _LINK.sub(r"\1", _LINK.sub(r"\1", text))  # A link may hold a picture.
    if "[" in text and "[/" in text:
        closed = {name.lower() for name in re.findall(r"\[/(\w+)\]", text)}
        closed |= {"*"} if closed & {"list", "olist"} else set()
        text = _BBCODE.sub(lambda tag: _gap(tag[1]) if tag[1].lower() in closed else tag[0], text)
    if "\\" in text and "\n" not in text.strip():
        text = _ESCAPED_QUOTE.sub('"', _ESCAPED_BREAK.sub("\n", text))
    return text


def _without_tags(text: str) -> str:
    if "<" not in text or ">" not in text:
        return text
    text = _UNSEEN.sub(lambda unseen: unseen[1] or " ", text)
    closed = {name.lower() for name in re.findall(r"</([\w:.-]+)\s*>", text)}

    def replacement(tag: re.Match[str]) -> str:
        closes, name, attributes, is_empty = tag.groups()
        if not attributes:
            # <source> or <unclear> alone may be a word in brackets.
            is_tag = closes or is_empty or name.lower() in closed
            is_tag = is_tag or _OFTEN_UNCLOSED.fullmatch(name.lower())
        else:
            # And a<b and c>d is arithmetic.
            has_values = len(attributes.split()) <= attributes.count("=")
            is_tag = has_values or re.search(r"""=\s*["']""", attributes)
        return _gap(name) if is_tag else tag[0]

    return _TAG.sub(replacement, text)


def _gap(element: str) -> str:
    name = element.lower()
    if name == "br":
        return "\n"
    return "\n\n" if _BLOCK.fullmatch(name) else "" if _INLINE.fullmatch(name) else " "


def _character(entity: re.Match[str]) -> str:
    name = f"{entity[1] or entity[2]};"
    if name[0] == "#" or name in html5:
        return unescape(f"&{name}")
    return entity[0].replace("amp;", "")
