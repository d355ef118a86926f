"""PELP over slices: a vector for each word in each slice, all in one space."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from ordrum.analysis.contrasts.settings import SliceModel
from ordrum.analysis.contrasts.slices import Slices, in_order
from ordrum.errors import UserError
from ordrum.graphs.edge_list import EdgeList, union
from ordrum.graphs.edges import Edges
from ordrum.graphs.graph import Graph, named_graphs
from ordrum.settings import checked
from ordrum.system import require
from ordrum.training.engines.native import Native
from ordrum.training.export import collapse, exported
from ordrum.training.model import Model
from ordrum.training.native import loop
from ordrum.training.native.slices import Passages, SlicedText, SliceRows
from ordrum.training.schedule import PASSES, first_rate
from ordrum.training.settings import Settings
from ordrum.training.spec import ModelSpec, Size
from ordrum.vectors.vectors import Vectors

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus

logger = logging.getLogger(__name__)

STRENGTHS = (1.0, 10.0, 100.0, 1000.0, 10_000.0)
HELD_OUT_EVERY = 10
MAX_HELD_OUT_TOKENS = 500_000
_TIED_RATE = 0.2
"""The tied training's share of the first learning rate. More would undo the pooled training."""
_STRONGEST_PULL = 0.5
"""The most that ties may pull in one sweep. More would undo a slice's steps before they spread."""


@dataclass(frozen=True)
class SliceVectors:
    vectors: dict[str, Vectors]
    """Each slice's vectors, for the words that occur in it."""
    strength: float
    held_out_losses: dict[float, float]
    """The held-out loss at each strength that was tried. Empty if the strength was given."""


@dataclass(frozen=True)
class SliceTrainer:
    """Trains one vector for all slices, and then lets the slices part.

    From random vectors, each slice would have to learn from its own text what they all share.
    """

    rows: SliceRows
    settings: Settings
    graph: Edges
    """The prior's edges, in the corpus's own vocabulary."""

    def pooled(self, text: SlicedText) -> Model:
        return Native(Path(), self.graph).train(text.pooled(), self.settings)

    def tied(self, text: SlicedText, pooled: Model, strength: float) -> Model:
        graph, ties = self.rows.in_each_slice(self.graph), self.rows.ties()
        edges = Edges.summed([(self.settings.lambda1, graph), (strength, ties)])
        start = Model(pooled.word[self.rows.word_of_vector], pooled.context)
        return loop.train_further(text, edges, self.going_on(pooled, strength), start)

    def going_on(self, pooled: Model, strength: float) -> Settings:
        """Derive the settings for the tied training from those that the pooled training ran
        with."""
        ran = pooled.settings or self.settings
        rate = _TIED_RATE * first_rate(ran)
        if strength:
            rate = min(rate, _STRONGEST_PULL * PASSES / strength)
        epochs = -(-2 * ran.epochs // 3)
        return replace(ran, learning_rate=rate, epochs=epochs, lambda1=1.0, seed=ran.seed + 1)

    def held_out_losses(self, passages: Passages) -> dict[float, float]:
        """Try strengths from the middle of `STRENGTHS`, until the best one's neighbours are
        tried."""
        every = max(HELD_OUT_EVERY, int(passages.lengths.sum()) // MAX_HELD_OUT_TOKENS)
        rest, spared = passages.split(every)
        if not (spared.lengths > 1).any():
            raise UserError("The slices have too little text to hold any out: give `strength`.")
        text, held_out = self.rows.text_of(rest), self.rows.held_out_text(spared)
        pooled, best = self.pooled(text), len(STRENGTHS) // 2
        losses: dict[float, float] = {}
        while untried := [s for s in STRENGTHS[max(best - 1, 0) : best + 2] if s not in losses]:
            for strength in untried:
                model = self.tied(text, pooled, strength)
                loss = loop.measure(held_out, model, self.settings).mean_loss
                if loss is None:
                    raise UserError("`subsample` left no held-out text: give `strength`.")
                logger.info(f"Strength {strength:g}: held-out loss {loss:.4f}.")
                losses[strength] = loss
            best = STRENGTHS.index(min(losses, key=losses.__getitem__))
        return dict(sorted(losses.items()))


def slice_training(
    corpus: "Corpus", graphs: Iterable[str | Graph] = (), **keys: Any
) -> Callable[..., SliceVectors]:
    """Check the keys of a `SliceModel`, and return `train_slices` for the slices and a seed."""
    named, language = named_graphs(graphs), corpus.policy.language
    model = checked(SliceModel, {**keys, "graphs": list(named)})
    require("This model", *model.needs())
    defined = {name: graph.settings for name, graph in named.items()}
    if unused := list(model.unused_keys(language, defined)):
        raise UserError(" ".join(unused))
    return partial(
        train_slices,
        corpus,
        graphs={name: graph.within(corpus) for name, graph in named.items()},
        spec=model.for_language(language, defined),
        strength=model.strength,
        threads=model.threads,
    )


def train_slices(
    corpus: "Corpus",
    slices: Slices,
    *,
    graphs: Mapping[str, EdgeList],
    spec: ModelSpec,
    strength: float | None,
    seed: int,
    threads: int,
) -> SliceVectors:
    """Train a vector for each word in each slice, all in one space.

    Without a `strength`, it is chosen on held-out text. The vectors are of all the text.
    """
    passages = Passages.of(in_order(corpus, slices.order), slices.of_document[slices.order])
    rows = SliceRows.of(passages, len(slices.names), slices.ordered)
    for name, words in zip(slices.names, np.diff(rows.starts), strict=True):
        if not words:
            raise UserError(f"The slice {name!r} has no text.")
    size = Size(int(rows.counts.sum()), len(corpus.words))
    settings = spec.resolve(size, seed=seed, threads=threads)
    places = {word: place for place, word in enumerate(corpus.words)}
    graph = union(graphs, places, size.words, settings.strengths)
    trainer = SliceTrainer(
        rows, settings, graph.with_contexts(size.words) if settings.tie_contexts else graph
    )
    losses = {}
    # Otherwise the cores of the machine could change how sums are rounded.
    with threadpool_limits(threads):
        if strength is None:
            losses = trainer.held_out_losses(passages)
            strength = min(losses, key=losses.__getitem__)
            if strength == STRENGTHS[-1]:
                logger.warning(
                    "Held-out text chose the strongest ties, so the slices' vectors hardly differ. "
                    "If the text does differ, the model overfits: raise `lambda0`."
                )
        text = rows.text_of(passages)
        pooled = trainer.pooled(text)
        model = trainer.tied(text, pooled, strength)
        # All slices at once, so that the export is the same map for each.
        contexts = None if model.context is None else model.context[rows.words]
        matrix = exported(Model(model.word[: len(rows.words)], contexts), rows.counts, settings)

    ran = {
        "preset": spec.preset_in_force,
        **asdict(pooled.settings or settings),
        "strength": strength,
    }
    lexicons = frozenset[str]().union(*(each.lexicons for each in graphs.values()))
    vectors = {}
    for number, name in enumerate(slices.names):
        first, end = rows.starts[number : number + 2]
        own = first + np.argsort(-rows.counts[first:end], kind="stable")
        row_of_word = np.full(size.words, -1)
        row_of_word[rows.words[own]] = np.arange(len(own))
        pairs = row_of_word[graph.rows(size.words)]
        vectors[name] = Vectors(
            [text.words[row] for row in own.tolist()],
            matrix[own],
            corpus.policy,
            rows.counts[own],
            record={"settings": ran, "seed": seed, "slice": name},
            edges=pairs[(pairs >= 0).all(axis=1)],
            lexicons=lexicons,
        )
    largest = max(vectors.values(), key=len).matrix
    subsample = spec.training_keys().get("subsample", 0)
    if sentence := collapse(largest, subsample, size.tokens, settings.has_prior(graphs)):
        logger.warning(sentence)
    return SliceVectors(vectors, strength, losses)
