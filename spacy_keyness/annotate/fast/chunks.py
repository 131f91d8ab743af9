"""Text to word numbers, with each distinct chunk between spaces tokenised once."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.annotate.fast.splitting import Splitter, Word, text_of
from spacy_keyness.text.tokens import PARAGRAPH_END

# Text is split a little at a time, so that the strings stay in the processor's cache.
_SLICE_CHARACTERS = 100_000
_PARAGRAPH_CHUNK = 0

Key = TypeVar("Key")


class Numbering(dict[Key, int]):
    """A dictionary that asks a function for the number of a key it has not seen."""

    def __init__(self, number: Callable[[Key], int]) -> None:
        self._number = number

    def __missing__(self, key: Key) -> int:
        number = self[key] = self._number(key)
        return number

    def of(self, keys: Sequence[Key]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, keys), np.int32, len(keys))


@dataclass(frozen=True)
class Tokenized:
    codes: NDArray[np.int32]
    """Twice each token's word number, plus one if a space follows. A paragraph's end is 0."""
    lengths: NDArray[np.int64]

    @property
    def spaces(self) -> NDArray[np.bool_]:
        return (self.codes & 1).astype(np.bool_)


class Chunks:
    """The words and chunks met so far. It only grows: its owner replaces it when it is large."""

    def __init__(self, splitter: Splitter) -> None:
        self._splitter = splitter
        self.words: list[Word] = [""]
        self._word_numbers: dict[Word, int] = {"": PARAGRAPH_END}
        self._unsplit: dict[str, None] = {}
        self._chunks = Numbering(self._add_chunk)
        self._chunks["\n"] = _PARAGRAPH_CHUNK
        self._chunk_texts = ["\n"]
        self._codes = array("i", [PARAGRAPH_END])
        self._bounds = array("i", [0, 1])

        # A chunk's outer tokens tell whether a special case could reach into the next chunk.
        edges = sorted({text for pair in splitter.neighbours for text in pair})
        self._edge_numbers = {text: number for number, text in enumerate(edges, 1)}
        self._joins = np.zeros((len(edges) + 1, len(edges) + 1), np.bool_)
        for left, right in splitter.neighbours:
            self._joins[self._edge_numbers[left], self._edge_numbers[right]] = True
        self._heads = array("i", [0])
        self._tails = array("i", [0])

    @property
    def size(self) -> int:
        """The tokens in all distinct chunks, which no table here outgrows."""
        return len(self._codes)

    def clear(self) -> None:
        """Free the tables now: they refer to this object, so they would wait for the collector."""
        vars(self).clear()

    def tokenize(self, texts: Sequence[str]) -> Tokenized:
        parts = [self._chunks.of(chunks) for chunks in _chunks_of(texts)]
        chunks = self._join_neighbours(np.concatenate([np.empty(0, np.int32), *parts]))
        bounds = np.array(self._bounds, np.int32)
        starts = bounds[chunks]
        sizes = np.diff(bounds)[chunks]
        places = np.repeat(starts + sizes - np.cumsum(sizes, dtype=np.int32), sizes)
        places += np.arange(len(places), dtype=np.int32)
        codes = np.array(self._codes, np.int32)[places]

        ends = np.flatnonzero(codes == PARAGRAPH_END)
        codes[ends - 1] &= ~1
        paragraphs = np.array([text.count("\n") + bool(text) for text in texts], np.int64)
        return Tokenized(codes, np.diff(np.append(0, ends + 1)[np.cumsum(paragraphs)], prepend=0))

    def _join_neighbours(self, chunks: NDArray[np.int32]) -> NDArray[np.int32]:
        """Treat chunks that a special case may link as one chunk, spaces and all."""
        tails = np.array(self._tails, np.int32)[chunks[:-1]]
        links = np.flatnonzero(tails)
        links = links[self._joins[tails[links], np.array(self._heads)[chunks[links + 1]]]]
        if not len(links):
            return chunks
        firsts = links[np.diff(links, prepend=-2) > 1]
        ends = links[np.diff(links, append=len(chunks) + 1) > 1] + 2
        for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
            linked = map(self._chunk_texts.__getitem__, chunks[first:end].tolist())
            chunks[first] = self._chunks[" ".join(linked)]
        return np.delete(chunks, links + 1)

    def _add_chunk(self, chunk: str) -> int:
        parts = [self._splitter.first_pass(part, self._unsplit) for part in chunk.split(" ")]
        if parts == [[chunk]]:
            self._unsplit[chunk] = None
        for word, space in zip(*self._splitter.second_pass(parts), strict=True):
            number = self._word_numbers.setdefault(word, len(self.words))
            if number == len(self.words):
                self.words.append(word)
            self._codes.append(2 * number + space)
        self._bounds.append(len(self._codes))
        self._heads.append(self._edge_numbers.get(text_of(parts[0][0]), 0))
        self._tails.append(self._edge_numbers.get(text_of(parts[-1][-1]), 0))
        self._chunk_texts.append(chunk)
        return len(self._chunk_texts) - 1


def renumber(numbers: NDArray[np.int32], reserved: int) -> tuple[list[int], NDArray[np.uint32]]:
    """The numbers in use, and each one's place among them. Those below `reserved` keep theirs.

    They are in the order of the text, so nothing depends on what an annotator has met before.
    """
    firsts = np.full(int(numbers.max(initial=reserved)) + 1, len(numbers))
    np.minimum.at(firsts, numbers, np.arange(len(numbers)))
    firsts[:reserved] = np.arange(-reserved, 0)
    used = np.flatnonzero(firsts < len(numbers))
    used = used[np.argsort(firsts[used])]
    places = np.zeros(len(firsts), np.uint32)
    places[used] = np.arange(len(used))
    return used.tolist(), places.take(numbers)


def _chunks_of(texts: Sequence[str]) -> Iterator[list[str]]:
    """The texts' chunks, a slice at a time, with "\\n" after each paragraph."""
    whole = "\n".join([*filter(None, texts), ""]).replace("\n", " \n ")
    start = 0
    while start < len(whole):
        end = whole.find(" ", min(start + _SLICE_CHARACTERS, len(whole) - 1))
        yield whole[start:end].split(" ")
        start = end + 1
