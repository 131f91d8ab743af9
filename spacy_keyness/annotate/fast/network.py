"""The forward pass of spaCy's small convolutional network, from features to labels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model

from spacy_keyness.annotate.fast.blas import product

Floats = NDArray[np.floating[Any]]
Rows = NDArray[np.integer[Any]]

# Toom-Cook convolution, F(6, 3): six outputs from eight products, where the plain way takes 18.
_TILE = 6
_POINTS = np.array([0, 1, -1, 2, -2, 0.5, -0.5])
_FEW_TILES = 40
_EPSILON = 1e-8
SCORES_AT_ONCE = 150_000

CLOSE_CALL = 0.002
"""Scores nearer than this are worked out again in float64. Rounding moves them far less."""


@dataclass(frozen=True)
class Maxout:
    """A maxout layer and the layer norm after it, as Thinc holds them."""

    weights: Floats
    bias: Floats
    gain: Floats
    shift: Floats


@dataclass(frozen=True)
class Weights:
    columns: list[str]
    """The token attributes that `hash_embed` takes."""
    hash_embed: Model
    mix: Maxout
    convolutions: list[Maxout]
    heads: list[tuple[Floats, Floats]]
    """Weights and bias for each component that picks a label."""


def _powers(count: int) -> Floats:
    """Evaluates a polynomial of `count` coefficients at each point, and at infinity."""
    return np.vstack([np.vander(_POINTS, count, increasing=True), np.eye(count)[-1]])


def _by_piece(layer: Maxout) -> tuple[Floats, Floats]:
    """Weights and bias with each maxout piece contiguous."""
    return layer.weights.swapaxes(0, 1).reshape(layer.bias.size, -1), layer.bias.T.ravel()


def _taps(layer: Maxout, shift: Floats) -> Floats:
    """A matrix for the token before, the token itself and the token after.

    The bias is the weight of an extra channel that is always 1. It adds the `shift` that the
    layer's input lacks.
    """
    weights, bias = _by_piece(layer)
    taps = np.zeros((3, len(weights), len(layer.gain) + 1))
    taps[:, :, :-1] = weights.reshape(len(weights), 3, -1).swapaxes(0, 1)
    taps[1, :, -1] = bias + (taps[:, :, :-1] @ shift).sum(axis=0)
    return taps


def maxout(pieces: Floats, out: Floats | None = None) -> Floats:
    best = np.maximum(pieces[0], pieces[-1], out=out)
    for piece in pieces[1:-1]:
        np.maximum(best, piece, out=best)
    return best


@dataclass(frozen=True)
class WordTable:
    """All that depends on a word alone, a row for each."""

    vectors: Floats
    shares: Floats
    """What the word adds to the first convolution. Axes: tap, row, piece and channel."""


class Network:
    """The weights in one precision. Its methods keep no state, so threads can share it."""

    def __init__(self, weights: Weights, dtype: type[np.floating[Any]]) -> None:
        self._weights = weights
        self._dtype = dtype
        self.width = len(weights.mix.gain)
        self.reach = len(weights.convolutions)
        """How many tokens on each side bear on a token's labels."""
        # The layer norms' shifts are the same for every token, so they go into later biases.
        shifts = [np.zeros(self.width), *(layer.shift for layer in weights.convolutions)]
        *shifts, shift = np.cumsum(shifts, axis=0)
        first, *others = map(_taps, weights.convolutions, shifts)
        self._shift = shift.astype(dtype)
        self._mix = [part.astype(dtype) for part in _by_piece(weights.mix)]
        self._first_taps = first.swapaxes(1, 2).astype(dtype, order="C")
        self._kernels = [np.tensordot(_powers(3), taps, 1).astype(dtype) for taps in others]
        self._to_points = np.linalg.inv(_powers(_TILE + 2)).T.astype(dtype, order="C")
        self._from_points = _powers(_TILE).T.astype(dtype, order="C")
        self._mean = np.full((1, self.width), 1 / self.width, dtype)
        self._heads = [
            np.column_stack([matrix, bias + matrix @ shift]).astype(dtype)
            for matrix, bias in weights.heads
        ]

    def new_table(self, rows: int) -> WordTable:
        """A table whose row 0 is the zero vector that pads texts."""
        shares = np.zeros((3, rows, self._first_taps.shape[2]), self._dtype)
        shares[:, 0] = self._first_taps[:, -1]
        return WordTable(np.zeros((rows, self.width), self._dtype), shares)

    def embed(self, features: NDArray[np.uint64], table: WordTable, rows: Rows) -> None:
        """Fill the table's rows for words with these features."""
        matrix, bias = self._mix
        pieces = matrix @ self._weights.hash_embed.predict(features).T
        pieces += bias[:, None]
        best = maxout(pieces.reshape(-1, 1, self.width, len(rows)))
        vectors = np.ones((len(rows), self.width + 1), self._dtype)
        vectors[:, :-1] = self._normalise(best, self._weights.mix)[0].T + self._weights.mix.shift
        table.vectors[rows] = vectors[:, :-1]
        for shares, tap in zip(table.shares, self._first_taps, strict=True):
            shares[rows] = vectors @ tap

    def label(
        self, table: WordTable, rows: Rows, keep: Callable[[Floats], None] | None = None
    ) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Label consecutive tokens, but for `reach` at each end, which are only context.

        Gives all heads' labels as one number (see `np.unravel_index`), and which were close calls.
        `keep` is given the tokens' vectors.
        """
        state = self._encode(table, rows)
        if keep:
            keep(self._by_token(state, len(rows)))
        labels, close = self._pick(state)
        inner = slice(self.reach, len(rows) - self.reach)
        return labels.T.ravel()[inner], close.T.ravel()[inner]

    def vectors(self, table: WordTable, rows: Rows) -> Floats:
        """What `tok2vec` gives consecutive tokens, but for `reach` at each end."""
        return self._by_token(self._encode(table, rows), len(rows))

    def _by_token(self, state: Floats, rows: int) -> Floats:
        vectors = state[:, :-1].transpose(2, 0, 1).reshape(-1, self.width)
        return vectors[self.reach : rows - self.reach] + self._shift

    def _encode(self, table: WordTable, rows: Rows) -> Floats:
        state = self._first_layer(table, rows)
        for kernel, layer in zip(self._kernels, self._weights.convolutions[1:], strict=True):
            state[1:-1, :-1] += self._normalise(self._convolve(state, kernel), layer)
        return state[1:-1]

    def _first_layer(self, table: WordTable, rows: Rows) -> Floats:
        """Axes: place in a tile (with room for a neighbour on each side), channel and tile."""
        tiles = -(-len(rows) // _TILE)
        padded = np.zeros(tiles * _TILE + 2, np.intp)
        padded[1 : len(rows) + 1] = rows
        by_place = padded.take(np.add.outer(np.arange(_TILE + 2), _TILE * np.arange(tiles)))
        best = np.empty((_TILE, tiles, self.width), self._dtype)
        # A long block goes a place at a time, to stay in the cache. A short one saves the calls.
        step = 1 if tiles > _FEW_TILES else _TILE
        for place in range(0, _TILE, step):
            before, itself, after = (by_place[place + tap :][:step] for tap in range(3))
            pieces = table.shares[0].take(before, axis=0)
            pieces += table.shares[1].take(itself, axis=0)
            pieces += table.shares[2].take(after, axis=0)
            pieces = pieces.reshape(step, tiles, -1, self.width).transpose(2, 0, 1, 3)
            maxout(pieces, best[place : place + step])
        self._normalise(best.swapaxes(1, 2), self._weights.convolutions[0])
        best += table.vectors.take(by_place[1:-1], axis=0)
        state = np.empty((_TILE + 2, self.width + 1, tiles), self._dtype)
        state[1:-1, :-1] = best.swapaxes(1, 2)
        state[0, :, 0] = state[-1, :, -1] = 0
        state[:, -1] = 1
        return state

    def _convolve(self, state: Floats, kernel: Floats) -> Floats:
        points, _, tiles = state.shape
        state[0, :, 1:] = state[-2, :, :-1]
        state[-1, :, :-1] = state[1, :, 1:]
        values = product(self._to_points, state.reshape(points, -1)).reshape(state.shape)
        # A piece at a time, which is a small product too.
        by_piece = product(kernel, values).reshape(points, -1, self.width * tiles).swapaxes(0, 1)
        return maxout(self._from_points @ by_piece).reshape(_TILE, self.width, tiles)

    def _normalise(self, values: Floats, layer: Maxout) -> Floats:
        """Layer norm without its shift, in place, over the second of three axes."""
        values -= self._mean @ values
        variance = np.einsum("pct,pct->pt", values, values) / self.width
        values *= (1 / np.sqrt(variance + _EPSILON))[:, None]
        values *= layer.gain[:, None]
        return values

    def _pick(self, vectors: Floats) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        tiles = vectors.shape[2]
        labels = np.zeros((_TILE, tiles), np.int64)
        close = np.zeros((_TILE, tiles), np.bool_)
        for head in self._heads:
            labels *= len(head)
            # Counts the labels near the top and adds their numbers: far quicker than argmax here.
            tally = np.array([np.ones(len(head)), np.arange(len(head))], self._dtype)
            step = max(1, SCORES_AT_ONCE // (len(head) * tiles))
            for start in range(0, _TILE, step):
                places = slice(start, start + step)
                scores = head @ vectors[places]
                near = scores >= scores.max(axis=1, keepdims=True) - CLOSE_CALL
                rivals, winners = (tally @ near.astype(self._dtype)).swapaxes(0, 1)
                unclear = rivals != 1
                winners[unclear] = scores.swapaxes(1, 2)[unclear].argmax(axis=1)
                labels[places] += winners.astype(np.int64)
                close[places] |= unclear
        return labels, close
