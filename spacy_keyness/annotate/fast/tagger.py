"""The fast tagger: a small spaCy pipeline's own weights and rules, and the same results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from spacy.language import Language

from spacy_keyness.annotate.annotator import Annotator
from spacy_keyness.annotate.fast.architecture import UnsupportedError, read_weights
from spacy_keyness.annotate.fast.blas import one_blas_thread
from spacy_keyness.annotate.fast.chunks import Tokenized
from spacy_keyness.annotate.fast.features import Features
from spacy_keyness.annotate.fast.labelling import Codes, Labeller, Labels
from spacy_keyness.annotate.fast.network import Floats
from spacy_keyness.annotate.fast.parser import Parser, Passage
from spacy_keyness.annotate.fast.splitting import Splitter
from spacy_keyness.annotate.fast.tokenizer import TokenizingAnnotator, splitter_for
from spacy_keyness.annotate.fast.trees import Trees
from spacy_keyness.annotate.fast.word_types import Steps, WordTypes
from spacy_keyness.arrays import offsets_of, sum_stretches
from spacy_keyness.text.docs import docs_to_tokens
from spacy_keyness.text.tokens import DEP, HEAD, PARAGRAPH_END, SENTENCE_END, Tokens, with_arcs

# Contractions, affixes, special cases and inflected words, in more than one language.
PROBE = (
    "Let's see: Mr. Lee's geese weren't gonna pay $3.50 (or 12%) for well-known taxes :) "
    '"Die Kinder gingen z.B. ins Haus", dit-elle à l\'école; los niños comían più tardi...'
)
PARSED_AT_ONCE = 250_000
"""About this many tokens' vectors are held. A paragraph that has more is cut into such parts."""


def fast_annotator(nlp: Language) -> Annotator | None:
    """An annotator, or None unless it can repeat what the pipeline does."""
    splitter = splitter_for(nlp)
    if splitter is None:
        return None
    with one_blas_thread:
        try:
            tagger = FastTagger(nlp, splitter)
        except UnsupportedError:
            return None
        ours = tagger.annotate([PROBE])
        theirs, _ = docs_to_tokens([nlp(PROBE)])
    return tagger if _spelled_out(ours) == _spelled_out(theirs) else None


def _spelled_out(tokens: Tokens) -> tuple[list, ...]:
    labels = DEP.in_use(tokens.extras).labels
    return (
        [tokens.types[number] for number in tokens.ids.tolist()],
        [labels[number] for number in tokens.column(DEP).tolist()],
        tokens.column(HEAD).tolist(),
        tokens.spaces.tolist(),
    )


class FastTagger(TokenizingAnnotator):
    task_size = 1_000_000

    def __init__(self, nlp: Language, splitter: Splitter) -> None:
        super().__init__(splitter)
        self._steps = Steps(nlp)
        weights = read_weights(nlp, self._steps.heads)
        self._features_for = partial(Features, nlp.vocab, weights.columns)
        self._labeller = Labeller(weights, self._features_for(self._chunks.words))
        self._word_types = WordTypes(self._steps, self._chunks.words)

    def _remembered(self) -> int:
        return super()._remembered() + len(self._word_types)

    def _forget(self) -> None:
        super()._forget()
        self._labeller.reset(self._features_for(self._chunks.words))
        old, self._word_types = self._word_types, WordTypes(self._steps, self._chunks.words)
        old.clear()

    def _columns(self, tokenized: Tokenized, threads: int) -> Tokens:
        codes, parser = tokenized.codes, self._steps.parser
        trees = Trees(*np.zeros((2, len(codes) if parser else 0), np.int32))
        if parser:
            labels = self._parse(parser, codes, trees, threads)
        else:
            labels = self._labeller.label(codes, threads)
        types, ids = self._word_types.finish(self._word_types.number(codes >> 1, labels))
        tokens = Tokens(types, ids, tokenized.spaces, tokenized.lengths)
        return _with_trees(tokens, trees, parser.labels.names) if parser else tokens

    def _parse(self, parser: Parser, codes: Codes, trees: Trees, threads: int) -> Labels:
        """The labels, the parser's among them. It fills in `trees`."""
        labels = np.zeros(len(codes), np.int64)
        for batch in _batches(codes):
            labels[batch], passage = self._read(parser, codes[batch], threads)
            with one_blas_thread:
                heads, deps = parser.parse(passage, threads)
            trees.heads[batch], trees.labels[batch] = heads, deps * (codes[batch] != PARAGRAPH_END)
        return self._steps.with_deps(labels, trees.labels)

    def _read(self, parser: Parser, codes: Codes, threads: int) -> tuple[Labels, Passage]:
        inputs = parser.new_inputs(len(codes))

        def keep(at: int, vectors: Floats) -> None:
            inputs[at : at + len(vectors), :-1] = parser.project(vectors)

        labels = self._labeller.label(codes, threads, keep)
        edges = np.flatnonzero(np.diff(codes != PARAGRAPH_END, prepend=False, append=False))
        precise = partial(self._labeller.precise_vectors, codes)
        return labels, Passage(inputs, edges[::2], edges[1::2], precise_vectors=precise)


def _batches(codes: Codes) -> Iterator[slice]:
    """Whole paragraphs. Where one has to be cut, the place depends on that paragraph alone."""
    bounds = np.append(0, np.flatnonzero(codes == PARAGRAPH_END) + 1)
    start = 0
    while start < len(codes):
        end = int(bounds[bounds.searchsorted(start + PARSED_AT_ONCE + 1, "right") - 1])
        end = end if end > start else start + PARSED_AT_ONCE
        yield slice(start, end)
        start = end


def _with_trees(tokens: Tokens, trees: Trees, labels: tuple[str, ...]) -> Tokens:
    """The same tokens with their heads and labels, and with a boundary between sentences."""
    is_token = tokens.ids != PARAGRAPH_END
    follows_sentence = trees.sentence_starts() & is_token & np.roll(is_token, 1)
    (places,) = follows_sentence.nonzero()
    columns = with_arcs({replace(DEP, labels=labels): trees.labels}, trees.heads)
    return Tokens(
        tokens.types,
        np.insert(tokens.ids, places, SENTENCE_END),
        np.insert(tokens.spaces, places, False),
        tokens.lengths + sum_stretches(follows_sentence, offsets_of(tokens.lengths)),
        {key: np.insert(values.astype(key.dtype), places, 0) for key, values in columns.items()},
    )
