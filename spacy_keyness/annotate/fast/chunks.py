"""Text to word numbers, with each distinct chunk between spaces tokenised once."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.annotate.fast.splitting import Splitter, Word, text_of
from spacy_keyness.arrays import take_stretches
from spacy_keyness.text.tokens import PARAGRAPH_END

# Text is split a little at a time, so that the strings stay in the processor's cache.
_SLICE_CHARACTERS = 100_000
_PARAGRAPH_CHUNK = 0
_FEWEST_FOR_ARRAYS = 5_000
_SLOT_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)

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


class ChunkNumbering(Numbering[str]):
    """Short chunks that were met lately are known by their bytes, with no string made of them."""

    def __init__(self, number: Callable[[str], int]) -> None:
        super().__init__(number)
        self._lately = np.zeros((1 << _SLOT_BITS, 3), np.uint64)
        """The two halves of a chunk's 16 bytes, its space among them, and one above its number."""

    def of_text(self, text: str) -> NDArray[np.int32]:
        """As `of(text.split(" "))`."""
        if len(text) < _FEWEST_FOR_ARRAYS:
            return self.of(text.split(" "))
        data = np.frombuffer(f"{text} ".encode(errors="surrogatepass") + bytes(16), np.uint8)
        bounds = np.append(0, np.flatnonzero(data == ord(" ")) + 1)
        starts, sizes = bounds[:-1], np.diff(bounds)
        eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        low = eights[starts] & _FIRST_BYTES.take(sizes, mode="clip")
        high = eights[starts + 8] & _FIRST_BYTES.take(sizes - 8, mode="clip")
        slots = ((low * _MIXER + high) * _MIXER >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        their_low, their_high, found = self._lately.take(slots, axis=0).T
        numbers = found.astype(np.int32) - 1
        missed = np.flatnonzero((their_low != low) | (their_high != high) | (numbers < 0))
        others = take_stretches(data, starts[missed], sizes[missed]).tobytes()
        numbers[missed] = self.of(others.decode(errors="surrogatepass").split(" ")[:-1])
        new = missed[sizes[missed] <= 16]
        new = new[np.unique(slots[new], return_index=True)[1]]
        above = (numbers[new] + 1).astype(np.uint64)
        self._lately[slots[new]] = np.column_stack([low[new], high[new], above])
        return numbers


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
        self._chunks = ChunkNumbering(self._add_chunk)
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
        parts = map(self._chunks.of_text, _slices_of(texts))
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
        splitter, words, codes = self._splitter, self.words, self._codes
        parts = list(map(splitter.first_pass, chunk.split(" "), repeat(self._unsplit)))
        for word, space in zip(*splitter.second_pass(parts), strict=True):
            number = self._word_numbers.setdefault(word, len(words))
            if number == len(words):
                words.append(word)
            codes.append(2 * number + space)
        self._bounds.append(len(codes))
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


def _slices_of(texts: Sequence[str]) -> Iterator[str]:
    """The texts' chunks between spaces, a slice at a time, with "\\n" after each paragraph."""
    whole = "\n".join([*filter(None, texts), ""]).replace("\n", " \n ")
    start = 0
    while start < len(whole):
        end = whole.find(" ", min(start + _SLICE_CHARACTERS, len(whole) - 1))
        yield whole[start:end]
        start = end + 1
