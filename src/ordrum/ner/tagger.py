"""A Transformer encoder that gives each token a score for each tag."""

import torch
from torch import nn

from ordrum.ner.batches import Encoding, PaddedBatch
from ordrum.ner.settings import TaggerSettings
from ordrum.ner.words import UNKNOWN

CONVOLUTION_TOKENS = 3
LONGEST_WAVELENGTH = 10_000


class Tagger(nn.Module):
    def __init__(self, encoding: Encoding, settings: TaggerSettings) -> None:
        super().__init__()
        width, words = settings.width, encoding.words
        if words.frozen is None:
            # Stored small and scaled up, as is usual in Transformers, so that rare rows move.
            self.table, self.scale = nn.Embedding(words.size, width), width**0.5
            nn.init.normal_(self.table.weight, std=0.1 / self.scale)
        else:
            self.table, self.scale = nn.Embedding.from_pretrained(torch.tensor(words.frozen)), 1.0
        dim = self.table.embedding_dim
        self.to_width = nn.Identity() if dim == width else nn.Linear(dim, width)
        self.unknown = nn.Parameter(torch.zeros(width))
        self.shapes = nn.Embedding(len(encoding.shapes) + 1, width) if settings.shape else None
        self.neighbours = None
        if settings.positions == "convolution":
            self.neighbours = nn.Linear(CONVOLUTION_TOKENS * width, width)
        self.dropout = nn.Dropout(settings.input_dropout)
        # nn.TransformerEncoder would start every layer as a copy of the first.
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, settings.heads, settings.feed_forward, settings.dropout, batch_first=True
            )
            for _ in range(settings.layers)
        )
        self.to_tags = nn.Linear(width, len(encoding.tags))

    def forward(self, batch: PaddedBatch) -> torch.Tensor:
        states = self.to_width(self.table(batch.words) * self.scale)
        states = torch.where((batch.words == UNKNOWN)[..., None], self.unknown, states)
        if self.shapes is not None:
            states = states + self.shapes(batch.shapes)
        if self.neighbours is None:
            states = self.dropout(states + sinusoids(*states.shape[1:]).to(states))
        else:
            states = self.dropout(states).masked_fill(batch.padding[..., None], 0)
            states = states + self.neighbours(_windows(states)).relu()
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=batch.padding)
        return self.to_tags(states)


def sinusoids(length: int, width: int) -> torch.Tensor:
    """The position encoding of Vaswani et al., for a sentence of any length."""
    dimensions = torch.arange(width)
    angles = torch.arange(length)[:, None] * LONGEST_WAVELENGTH ** -(dimensions // 2 * 2 / width)
    return torch.where(dimensions % 2 == 0, angles.sin(), angles.cos())


def _windows(states: torch.Tensor) -> torch.Tensor:
    """Each token beside its neighbours. On a CPU, nn.Conv1d prepares anew for each batch shape."""
    reach, length = CONVOLUTION_TOKENS // 2, states.shape[1]
    wider = nn.functional.pad(states, (0, 0, reach, reach))
    return torch.cat([wider[:, start : start + length] for start in range(CONVOLUTION_TOKENS)], -1)
