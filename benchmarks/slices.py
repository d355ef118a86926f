"""Tied slices against one model for all the text and against untied slices, on unseen text.

    python benchmarks/slices.py data/dated/riksdag.jsonl.gz --by year

One passage in 20 is the test text, which neither trains a model nor chooses the strength. All
models meet the same test examples and negatives, drawn within each slice. An interval is of the
paired differences on 10 parts of the test text, after the mean over the seeds.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import stats

from ordrum import Corpus
from ordrum.analysis.contrasts.settings import ContrastSettings, SliceModel
from ordrum.analysis.contrasts.slices import slices_of
from ordrum.analysis.contrasts.tied import SliceTrainer
from ordrum.graphs.edges import Edges
from ordrum.training.model import Model
from ordrum.training.native import loop
from ordrum.training.native.slices import Passages, SliceRows
from ordrum.training.spec import Size

TEST_EVERY, PARTS = 20, 10


def models(trainer: SliceTrainer, passages: Passages, strength: float) -> Iterator[tuple]:
    """Each has a word vector for every row."""
    rows, settings, none = trainer.rows, trainer.settings, Edges.none()

    def in_each_slice(model: Model) -> Model:
        return Model(model.word[rows.word_of_vector], model.context)

    text = rows.text_of(passages)
    pooled = trainer.pooled(text)
    yield "tied", trainer.tied(text, pooled, strength)
    unsliced = replace(passages, slices=np.zeros_like(passages.slices))
    plain = SliceRows.of(unsliced, 1, ordered=True).text_of(unsliced)
    yield "one model", in_each_slice(trainer.pooled(plain))
    yield "one model, negatives within slices", in_each_slice(pooled)
    longer = loop.train_further(text.pooled(), none, trainer.going_on(pooled, 0), pooled)
    yield "the same, with as many epochs as tied", in_each_slice(longer)
    yield "untied, from random vectors", loop.train(text, none, settings)
    yield "untied, from the one model", trainer.tied(text, pooled, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--by", default="year")
    parser.add_argument("--language", default="sv")
    parser.add_argument("--lambda0", type=float, default=SliceModel().lambda0)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    corpus = Corpus.read(options.file, options.language)
    slices = slices_of(corpus, ContrastSettings(by=options.by))
    every = Passages.of(corpus, slices.of_document)
    rows = SliceRows.of(every, len(slices.names), slices.ordered)
    passages, test = every.split(TEST_EVERY)
    parts = [rows.held_out_text(test[np.arange(len(test)) % PARTS == n]) for n in range(PARTS)]
    size = Size(int(passages.lengths.sum()), len(corpus.words))
    settings = SliceModel(lambda0=options.lambda0).for_language().resolve(size)

    choosing = SliceRows.of(passages, len(slices.names), slices.ordered)
    tried = SliceTrainer(choosing, settings, Edges.none()).held_out_losses(passages)
    strength = min(tried, key=tried.__getitem__)
    print(f"{len(slices.names)} slices, {test.lengths.sum():,} test tokens, strength {strength:g}")
    print("held out:", ", ".join(f"{s:g}: {loss:.4f}" for s, loss in tried.items()), flush=True)

    losses = defaultdict(list)
    for seed in range(1, options.seeds + 1):
        trainer = SliceTrainer(rows, replace(settings, seed=seed), Edges.none())
        for name, model in models(trainer, passages, strength):
            losses[name].append([loop.measure(part, model, settings).mean_loss for part in parts])
    print("model\ttest loss\tabove tied\t95% interval\tby seed")
    for name, own in losses.items():
        above = np.subtract(own, losses["tied"])
        half_width = stats.t.ppf(0.975, PARTS - 1) * stats.sem(above.mean(axis=0))
        figures = f"{np.mean(own):.4f}", f"{above.mean():.4f}", f"±{half_width:.4f}"
        print(name, *figures, above.mean(axis=1).round(4), sep="\t")


if __name__ == "__main__":
    main()
