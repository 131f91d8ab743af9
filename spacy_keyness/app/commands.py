"""The command that gives a page's numbers in a terminal."""

import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

from spacy_keyness.options import Option


def command_words(name: str, declared: Mapping[str, Option], given: Mapping[str, Any]) -> list[str]:
    arguments, flags = [], []
    for known in (it for it in declared.values() if it.name in given):
        value = given[known.name]
        if known.is_default(value):
            continue
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, bool):
                # A bare --stopwords would take the next word for its file.
                flags.append(f"{known.flag}={known.bare}" if known.bare else known.flag)
            elif known.is_argument and not known.flags:
                arguments.append(str(each))
            elif str(each).startswith("-"):
                flags.append(f"{known.flag}={each}")
            else:
                flags += [known.flag, str(each)]
    if any(argument.startswith("-") for argument in arguments):
        return ["keyness", name, *flags, "--", *arguments]
    return ["keyness", name, *arguments, *flags]


def command_line(words: list[str], *, windows: bool = os.name == "nt") -> str:
    return " ".join(map(_for_powershell, words)) if windows else shlex.join(words)


def _for_powershell(word: str) -> str:
    if re.fullmatch(r"[\w/\\:-][\w./\\:-]*", word) and word != "--":
        return word
    # It takes curly quotation marks for straight ones.
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
