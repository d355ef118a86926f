"""Whole words: rho on alpha, with each word's n-grams composed into its input vector."""

import torch
from torch import Tensor

from ordrum.training.gpu.sparse import SparseRows
from ordrum.training.parameters import ThetaLayout


class WholeWords:
    def __init__(self, layout: ThetaLayout, device: str) -> None:
        self._words, self._ngrams = slice(layout.ngrams), slice(layout.ngrams, None)
        self._inputs = slice(layout.inputs, layout.inputs + layout.words)
        self._subwords = layout.subwords
        if layout.subwords:
            incidence = layout.subwords.incidence()
            self._ngrams_of_word = SparseRows(incidence, device)
            self._words_of_ngram = SparseRows(incidence.T.tocsr(), device)
            self._parts = torch.as_tensor(layout.subwords.parts, device=device)[:, None]

    def of(self, theta: Tensor) -> Tensor:
        """Theta itself without subwords, and otherwise a copy."""
        if not self._subwords:
            return theta
        whole = theta[self._words].clone()
        self._ngrams_of_word.add_product(theta[self._ngrams], whole[self._inputs]).div_(self._parts)
        return whole

    def spread(self, gradient: Tensor) -> None:
        """As in the CPU kernel and fastText, every n-gram gets its words' whole gradient."""
        if self._subwords:
            self._words_of_ngram.add_product(gradient[self._inputs], gradient[self._ngrams])

    def put_back(self, whole: Tensor, theta: Tensor) -> None:
        """Undo `of` through each word's own row, which disturbs no other word."""
        if self._subwords:
            moved = whole - self.of(theta)
            moved[self._inputs] *= self._parts
            theta[self._words] += moved
