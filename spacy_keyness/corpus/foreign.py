"""Documents that are plainly in another language than the pipeline's."""

from collections import Counter
from collections.abc import Sequence

from spacy_keyness.errors import InputError
from spacy_keyness.read.log import Log
from spacy_keyness.read.types import Fields
from spacy_keyness.text.guessing import language_name, other_language
from spacy_keyness.text.languages import UNKNOWN
from spacy_keyness.text.normalise import UNSPACED_SHARE, unsegmented

FIELD = "looks_like"
_CHARACTERS = 1_500
_SHORTEST = 100
_POOLED_DOCUMENTS, _POOLED_WORDS = 200, 150


class LanguageCheck:
    """Of one source."""

    def __init__(self, lang: str, is_chosen: bool) -> None:
        """English is only the default, so a corpus in another language stops the run."""
        self._lang, self._is_chosen = lang, is_chosen
        self._name, self._log = language_name(lang), Log()
        self._is_first, self._characters = True, 0

    def marked(self, fields: list[Fields], texts: Sequence[str]) -> list[Fields]:
        """The fields, with the language of each foreign document."""
        codes = self._unsegmented(fields, texts)
        if self._lang != UNKNOWN:
            if self._is_first:
                self._check_whole(texts)
            for number, text in enumerate(texts):
                if len(text) >= _SHORTEST and (code := other_language({*_words(text)}, self._lang)):
                    codes.setdefault(number, code)
        self._is_first = False
        for number, code in sorted(codes.items()):
            heading = f"Tagged as {self._name}, but in {language_name(code)} ({FIELD}={code})"
            self._log.add(heading, fields[number]["id"])
            fields[number] = {FIELD: code, **fields[number]}
        return fields

    def notes(self) -> list[str]:
        return self._log.notes()

    def _unsegmented(self, fields: Sequence[Fields], texts: Sequence[str]) -> dict[int, str]:
        """A few such posts are only foreign. More would make nonsense of the counts."""
        found = {n: it for n, text in enumerate(texts) if (it := unsegmented(text, self._lang))}
        self._characters += sum(map(len, texts))
        if sum(len(texts[number]) for number in found) > UNSPACED_SHARE * self._characters:
            number, (example, _, remedy) = next(iter(found.items()))
            raise InputError(
                f"The document {fields[number]['id']} has text without spaces between its words "
                f"({example}...), which cannot be counted as the language {self._lang}. {remedy}."
            )
        return {number: it.lang for number, it in found.items()}

    def _check_whole(self, texts: Sequence[str]) -> None:
        """Posts are too short to tell one by one."""
        sample = texts[:: len(texts) // _POOLED_DOCUMENTS + 1]
        counts = Counter(word for text in sample for word in _words(text))
        code = other_language({word for word, _ in counts.most_common(_POOLED_WORDS)}, self._lang)
        if code is None:
            return
        looks = f"The text looks like {language_name(code)}"
        if not self._is_chosen:
            raise InputError(
                f"{looks}, and the default pipeline is for {self._name}. "
                f"Add --lang {code} (or --lang {self._lang} if it is {self._name})."
            )
        self._log.add(f"{looks}, and was tagged as {self._name}", f"try --lang {code}")


def _words(text: str) -> list[str]:
    """From the middle, past any title or abstract."""
    start = max(len(text) - _CHARACTERS, 0) // 2
    return text[start : start + _CHARACTERS].lower().split()
