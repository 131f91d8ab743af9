"""Text to word numbers, with each distinct chunk between spaces tokenised once."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from itertools import chain, filterfalse, repeat
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from spacy_keyness.annotate.fast.splitting import Splitter, Word
from spacy_keyness.arrays import Ints, Mask, offsets_of, take_stretches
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
    """A dictionary that asks a function for the numbers of the keys it has not seen."""

    def __init__(self, number: Callable[[list[Key]], Iterable[int]]) -> None:
        self._number = number

    def of(self, keys: Sequence[Key]) -> NDArray[np.int32]:
        if new := list(dict.fromkeys(filterfalse(self.__contains__, keys))):
            self.update(zip(new, self._number(new), strict=True))
        return np.fromiter(map(self.__getitem__, keys), np.int32, len(keys))


def appended(table: list[Key], new: Iterable[Key]) -> range:
    """The places that these get at the end of the table."""
    before = len(table)
    table += new
    return range(before, len(table))


class ChunkNumbering(Numbering[str]):
    """Short chunks that were met lately are known by their bytes, with no string made of them."""

    def __init__(self, number: Callable[[list[str]], Iterable[int]]) -> None:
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
        self._word_numbers = Numbering(partial(appended, self.words))
        self._unsplit: dict[str, None] = {}
        self._chunks = ChunkNumbering(self._add_chunks)
        self._chunks["\n"] = _PARAGRAPH_CHUNK
        self._linked = Numbering(self._add_linked)
        self._chunk_texts = ["\n"]
        self._codes = array("i", [PARAGRAPH_END])
        self._bounds = array("i", [0, 1])
        # A chunk's outer tokens tell whether a special case could reach into the next chunk.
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
        links = links[self._splitter.joins[tails[links], np.array(self._heads)[chunks[links + 1]]]]
        if not len(links):
            return chunks
        firsts = links[np.diff(links, prepend=-2) > 1]
        ends = links[np.diff(links, append=len(chunks) + 1) > 1] + 2
        runs = (chunks[first:end].tolist() for first, end in zip(firsts, ends, strict=True))
        linked = [" ".join(map(self._chunk_texts.__getitem__, run)) for run in runs]
        chunks[firsts] = self._linked.of(linked)
        return np.delete(chunks, links + 1)

    def _add_chunks(self, chunks: list[str]) -> range:
        splitter = self._splitter
        parts = list(map(splitter.first_pass, chunks, repeat(self._unsplit)))
        edges, offsets = splitter.edges_of(chain.from_iterable(parts)), _offsets(parts)
        # The second pass is for the few chunks in which it may find something.
        is_special = splitter.joins[edges, np.roll(edges, -1)]
        is_special[offsets[1:] - 1] = False
        is_special |= splitter.is_phrase[edges]
        for number in np.flatnonzero(np.logical_or.reduceat(is_special, offsets[:-1])).tolist():
            parts[number], _ = splitter.second_pass([parts[number]])
        spaces = np.zeros(sum(map(len, parts)), np.bool_)
        spaces[_offsets(parts)[1:] - 1] = True
        return self._add(chunks, parts, spaces, edges[[offsets[:-1], offsets[1:] - 1]])

    def _add_linked(self, chunks: list[str]) -> range:
        split = partial(self._splitter.first_pass, known=self._unsplit)
        passes = (self._splitter.second_pass([*map(split, it.split(" "))]) for it in chunks)
        parts, spaces = zip(*passes, strict=True)
        return self._add(chunks, parts, np.concatenate(spaces), np.zeros((2, len(chunks)), int))

    def _add(
        self, chunks: list[str], parts: Sequence[list[Word]], spaces: Mask, edges: Ints
    ) -> range:
        self._bounds.extend((len(self._codes) + _offsets(parts)[1:]).tolist())
        numbers = self._word_numbers.of(list(chain.from_iterable(parts)))
        self._codes.extend((2 * numbers + spaces).tolist())
        self._heads.extend(edges[0].tolist())
        self._tails.extend(edges[1].tolist())
        return appended(self._chunk_texts, chunks)


def _offsets(parts: Sequence[Sized]) -> NDArray[np.int64]:
    return offsets_of(np.fromiter(map(len, parts), np.int64, len(parts)))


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
