"""From words and the network's labels to token types, once for each distinct pair."""

from array import array
from collections.abc import Sequence
from functools import partial
from itertools import starmap
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.pipeline import (
    AttributeRuler,
    DependencyParser,
    EditTreeLemmatizer,
    Lemmatizer,
    Morphologizer,
    Tagger,
    TrainablePipe,
)

from spacy_keyness.annotate.fast import components
from spacy_keyness.annotate.fast.architecture import require, spacy_class
from spacy_keyness.annotate.fast.chunks import Numbering, renumber
from spacy_keyness.annotate.fast.components import Draft, Step
from spacy_keyness.annotate.fast.parser import Parser
from spacy_keyness.annotate.fast.ruler import Ruler
from spacy_keyness.annotate.fast.splitting import Word, text_of
from spacy_keyness.arrays import Ints
from spacy_keyness.text.normalise import even_out_token
from spacy_keyness.text.tokens import BOUNDARY_TYPES, PARAGRAPH_END, TokenType

_HEAD_STEPS: dict[type, Any] = {
    Tagger: components.tagger_step,
    Morphologizer: components.morphologizer_step,
    EditTreeLemmatizer: components.edit_tree_step,
}
_LABEL_BITS = 36


class Steps:
    """The components after the shared network, in the pipeline's order."""

    def __init__(self, nlp: Language) -> None:
        self.heads: list[TrainablePipe] = []
        self.ruler: Ruler | None = None
        self.parser: Parser | None = None
        self._steps: list[Step] = []
        pipe: Any
        for _, pipe in nlp.pipeline[1:]:
            kind = spacy_class(pipe)
            if kind in _HEAD_STEPS:
                self.heads.append(pipe)
                self._steps.append(_HEAD_STEPS[kind](pipe))
            elif kind is DependencyParser and self.parser is None:
                self.parser = Parser(pipe)
                self._steps.append(components.parser_step)
            elif kind is AttributeRuler and self.ruler is None:
                self.ruler = Ruler(pipe)
                self._steps.append(self.ruler)
            else:
                require(isinstance(pipe, Lemmatizer), "components that it knows")
                self._steps.append(components.lemmatizer_step(pipe))
        self._label_counts = [len(head.labels) for head in reversed(self.heads)]
        self._deps = self.parser.labels.names if self.parser else ("",)
        require(prod(self._label_counts) * len(self._deps) < 1 << _LABEL_BITS, "fewer labels")
        views = [self.ruler.view_of(dep) if self.ruler else 0 for dep in self._deps]
        self._first_alike = np.array(list(map(views.index, views)))
        relabels = self.parser and self.ruler and self.ruler.relabels_words
        require(not relabels, "rules that leave the parser's labels alone")

    def with_deps(self, labels: NDArray[np.int64], deps: Ints) -> NDArray[np.int64]:
        """Pack in the parser's labels, as far as they matter to a token's type."""
        return labels + prod(self._label_counts) * self._first_alike[deps]

    def run(self, word: Word, packed_labels: int, rules: tuple[int, ...]) -> Draft:
        labels = []
        for count in self._label_counts:
            packed_labels, label = divmod(packed_labels, count)
            labels.append(label)
        token = Draft(word, text_of(word), labels, rules, parsed=self._deps[packed_labels])
        for step in self._steps:
            step(token)
        return token


class WordTypes:
    """Numbers each word with its labels. It only grows, and belongs with one lexicon's words."""

    def __init__(self, steps: Steps, words: Sequence[Word]) -> None:
        self._steps = steps
        self._words = words
        self._types: list[TokenType] = list(BOUNDARY_TYPES)
        self._keys = array("q", [0] * len(BOUNDARY_TYPES))
        self._matched = array("Q", [0] * len(BOUNDARY_TYPES))
        self._plain: Numbering[int] = Numbering(partial(map, self._add))
        self._plain[0] = PARAGRAPH_END
        self._in_phrase: Numbering[tuple[int, tuple[int, ...]]] = Numbering(
            partial(starmap, self._add)
        )

    def __len__(self) -> int:
        return len(self._types)

    def clear(self) -> None:
        """Free the tables now: they refer to this object, so they would wait for the collector."""
        vars(self).clear()

    def number(self, words: NDArray[np.int32], labels: NDArray[np.int64]) -> NDArray[np.int32]:
        """Each token's type number, as if it stood alone."""
        keys, places = np.unique(
            words.astype(np.int64) << _LABEL_BITS | labels, return_inverse=True
        )
        return self._plain.of(keys.tolist())[places]

    def finish(self, numbers: NDArray[np.int32]) -> tuple[list[TokenType], NDArray[np.uint32]]:
        """Types and ids for whole paragraphs, after the rules that span several tokens."""
        if self._steps.ruler:
            matched = np.array(self._matched, np.uint64)[numbers]
            rules_at = self._steps.ruler.find_phrases(matched)
            keys = [(self._keys[numbers[place]], rules) for place, rules in rules_at.items()]
            numbers[list(rules_at)] = self._in_phrase.of(keys)
        used, ids = renumber(numbers, len(BOUNDARY_TYPES))
        return [self._types[number] for number in used], ids

    def _add(self, key: int, rules: tuple[int, ...] = ()) -> int:
        number, labels = divmod(key, 1 << _LABEL_BITS)
        token = self._steps.run(self._words[number], labels, rules)
        text = token.text
        lemma = text if token.lemma == text else even_out_token(token.lemma)
        self._types.append((text, lemma, token.pos, token.tag))
        self._keys.append(key)
        self._matched.append(token.matched)
        return len(self._types) - 1
