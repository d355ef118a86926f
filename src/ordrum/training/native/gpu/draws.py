"""Subsampling and negatives, drawn on the device.

Every draw is a hash of a key and a position, so it is the same on every device.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from ordrum.corpus.text import PIECE
from ordrum.training.native.backend import Problem
from ordrum.training.native.slices import SlicedText
from ordrum.training.schedule import (
    alias_table,
    as_thresholds,
    keep_within_slices,
    noise_probabilities,
    reaches,
)

_DRAWS_IN_A_CHUNK = {"cpu": 1 << 19, "gpu": 1 << 24}
"""The most tokens, or negatives, that are drawn at once. On a CPU they should stay in the cache."""
_BYTES_PER_DRAW = 96
_IDS_IN_A_COPY = 1 << 24


class Chunk(NamedTuple):
    """The kept tokens of some pieces, with `window` more at each end that belong to no segment."""

    words: Tensor
    targets: Tensor
    """The output row of each kept token. It differs from `words` only in a sliced text."""
    segments: Tensor
    """The number of each token's stretch of text. No window reaches into another stretch."""
    is_target: Tensor
    """Whether each token is predicted: not if it is alone, or only fills a piece's windows."""
    negatives: Tensor
    """The output rows of the negatives, with a row of them for each token."""
    reaches: Tensor
    """How far each token's window reaches on either side."""


def random_bits(key: int, positions: Tensor) -> Tensor:
    """Hash a key and positions to 64 random bits each: SplitMix64, in torch's signed integers."""
    bits = (positions * _signed(0x9E3779B97F4A7C15)).add_(key)
    bits.bitwise_xor_(_shifted(bits, 30)).mul_(_signed(0xBF58476D1CE4E5B9))
    bits.bitwise_xor_(_shifted(bits, 27)).mul_(_signed(0x94D049BB133111EB))
    return bits.bitwise_xor_(_shifted(bits, 31))


def _signed(bits: int) -> int:
    return bits - 2**64


def _shifted(bits: Tensor, by: int) -> Tensor:
    return (bits >> by).bitwise_and_(2 ** (64 - by) - 1)


def drawing_bytes(problem: Problem) -> int:
    """Estimate the GPU memory for drawing examples, without the text's token ids."""
    text = problem.text
    draws = min(_DRAWS_IN_A_CHUNK["gpu"], 3 * len(text.ids) * problem.settings.negatives)
    return draws * _BYTES_PER_DRAW + text.documents.nbytes + 5 * text.counts.nbytes


class ChunkDrawer:
    """Subsamples pieces of the text and draws their negatives, on a torch device.

    Unless the ids are `resident` on the device, each chunk's are sent as it is drawn.
    """

    def __init__(self, problem: Problem, resident: bool) -> None:
        text, settings = problem.text, problem.settings
        self._device, self._settings = torch.device(problem.device), settings
        self._negatives_each = 0 if settings.has_tree else settings.negatives
        self._host_ids = np.asarray(text.ids)
        self._ids = self._copy_ids() if resident else None
        self._boundaries = self._indices(text.boundaries())
        self._keep = self._indices(as_thresholds(keep_within_slices(text, settings)))
        tables = [alias_table(noise_probabilities(c, settings)) for c in text.counts_by_slice()]
        self._thresholds, self._aliases = map(self._indices, np.vstack(tables).T)
        self._text, self._sides = text, None
        # For each slice: its first row, its number of rows, and where its text ends.
        self._slices = np.array([[0, len(text.counts), len(text.ids)]])
        if isinstance(text, SlicedText):
            self._sides = [self._indices(side) for side in text.sides(settings)]
            self._slices = np.column_stack([text.first_rows, list(map(len, tables)), text.ends])
        kept_share = problem.kept.sum() / text.counts.sum()
        # Tokens read on each side of a piece: nearly always enough to fill its outer windows.
        self._margin = min(PIECE, math.ceil((2 * settings.window + 10) / kept_share))
        tokens = PIECE + 2 * self._margin
        draws = _DRAWS_IN_A_CHUNK["cpu" if self._device.type == "cpu" else "gpu"]
        self._most_pieces = max(1, int(draws / tokens / max(1, kept_share * self._negatives_each)))

    def split(self, pieces: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        return np.array_split(pieces, -(-len(pieces) // self._most_pieces)) if len(pieces) else []

    def draw(self, pieces: NDArray[np.int64], key: int) -> Chunk:
        window, margin = self._settings.window, self._margin
        starts = pieces * PIECE - margin
        slices = self._indices(self._slices[self._text.slice_of(pieces)])
        positions, ids = self._read(starts, PIECE + 2 * margin)
        kept = _shifted(random_bits(key, positions), 33) < self._keep[ids]
        kept &= (positions >= 0) & (positions < slices[:, 2:])
        before, after = kept[:, :margin], kept[:, -margin:]
        before &= before.flip(1).cumsum(1).flip(1) <= window
        after &= after.cumsum(1) <= window

        # The host waits here, once a chunk, to learn how many tokens were kept.
        piece, column = kept.nonzero(as_tuple=True)
        stretch = torch.searchsorted(self._boundaries, positions[piece, column], right=True)
        ends = (window, window)
        segments = pad(piece * (len(self._boundaries) + 1) + stretch, ends, value=-1)
        in_piece = pad((column >= margin) & (column < margin + PIECE), ends)
        has_context = (segments == segments.roll(1)) | (segments == segments.roll(-1))
        words, noise_key = pad(ids[piece, column].long(), ends), key + 1 + int(pieces[0])
        if self._sides is None:
            targets, negatives = words, self._negatives(len(words), noise_key, 0, len(self._keep))
        else:
            first, size, _ = slices[pad(piece, ends)].split(1, dim=1)
            inputs, outputs = self._sides
            negatives = outputs[self._negatives(len(words), noise_key, first, size)]
            words, targets = inputs[words], outputs[words]
        reach = self._indices(reaches(pieces, key, self._settings))[pad(piece, ends)]
        return Chunk(words, targets, segments, in_piece & has_context, negatives, reach)

    def _read(self, starts: NDArray[np.int64], length: int) -> tuple[Tensor, Tensor]:
        """Read `length` positions and token ids from each start. Ids outside the text are junk."""
        streamed = self._gathered(starts, length) if self._ids is None else None
        positions = self._indices(starts)[:, None] + torch.arange(length, device=self._device)
        if self._ids is None:
            return positions, torch.as_tensor(streamed, device=self._device)
        return positions, self._ids[positions.clamp(0, len(self._ids) - 1)]

    def _gathered(self, starts: NDArray[np.int64], length: int) -> NDArray[np.int32]:
        ids = self._host_ids
        rows = np.empty((len(starts), length), np.int32)
        inside = (starts >= 0) & (starts + length <= len(ids))
        if inside.any():
            rows[inside] = sliding_window_view(ids, length)[starts[inside]]
        rows[~inside] = ids[np.clip(starts[~inside, None] + np.arange(length), 0, len(ids) - 1)]
        return rows

    def _negatives(self, count: int, key: int, first: Tensor | int, size: Tensor | int) -> Tensor:
        """Draw negatives for `count` tokens, from `size` vocabulary rows, from `first` on."""
        draws = torch.arange(count * self._negatives_each, device=self._device)
        bits = random_bits(key, draws).view(count, self._negatives_each)
        rows = (((bits & 0xFFFFFFFF) * size) >> 32).add_(first)
        stays = _shifted(bits, 33) < self._thresholds.take(rows)
        return torch.where(stays, rows, self._aliases.take(rows).add_(first))

    def _copy_ids(self) -> Tensor:
        """Copy the token ids to the device in parts, since they need not fit in main memory."""
        ids = torch.empty(len(self._host_ids), dtype=torch.int32, device=self._device)
        for start in range(0, len(ids), _IDS_IN_A_COPY):
            part = np.s_[start : start + _IDS_IN_A_COPY]
            ids[part] = torch.from_numpy(self._host_ids[part].copy())
        return ids

    def _indices(self, array: NDArray[np.integer]) -> Tensor:
        return torch.as_tensor(array.astype(np.int64), device=self._device)
