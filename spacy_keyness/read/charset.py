"""The encoding that a web page or an XML file declares."""

import re

_MARKUP = re.compile(rb"\s{0,1000}<")
# Pages that name the first are written in the second, and browsers read them so.
_SUPERSETS = {
    "ascii": "cp1252",
    "latin_1": "cp1252",
    "iso8859_9": "cp1254",
    "tis_620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def declared_encodings(start: bytes) -> list[str]:
    """Those to try, in order, on bytes that are not Unicode."""
    from charset_normalizer.utils import any_specified_encoding

    name = any_specified_encoding(start) if _MARKUP.match(start) else None
    if name is None or name.startswith("utf"):
        return []
    return [_SUPERSETS.get(name, name), name]
