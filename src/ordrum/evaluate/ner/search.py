"""A Bayesian search for the optimiser, layers and heads with the best F1 on `dev`."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ordrum.errors import UserError
from ordrum.evaluate.ner.settings import SearchSpace, TaggerSettings
from ordrum.evaluate.ner.splits import Splits
from ordrum.evaluate.ner.training import TaggerDiverged, train_tagger, using_torch
from ordrum.evaluate.ner.words import random_table
from ordrum.io.cache import Cache
from ordrum.training.device import Device
from ordrum.training.search import SEED, OptunaSpace, Trial, TrialValues, describe, search

logger = logging.getLogger(__name__)


def search_settings(
    splits: Splits,
    settings: TaggerSettings,
    space: SearchSpace,
    device: Device,
    threads: int,
    cache: Cache,
) -> dict[str, Any]:
    """Search for the tagger's settings with the random table, which favours no model."""
    train, dev = splits.train, splits.dev
    words = random_table(train, {token for sentence in train + dev for token in sentence.tokens})
    with using_torch(device, threads) as claimed:

        def dev_f1(choice: TrialValues) -> float:
            try:
                trained = train_tagger(
                    train, dev, words, replace(settings, **choice), SEED, claimed
                )
            except TaggerDiverged:
                return 0.0
            return trained.epochs[trained.best].dev_f1

        trials = run_trials(space, dev_f1, cache)
    best = max(trials, key=lambda trial: trial["dev_f1"])
    if not best["dev_f1"]:
        raise UserError(
            "No trial found an entity in `dev`. Lower `ner.learning_rate`, or raise `ner.epochs`."
        )
    return {"choice": best["choice"], "trials": trials}


def run_trials(
    space: SearchSpace, dev_f1: Callable[[TrialValues], float], cache: Cache
) -> list[dict[str, Any]]:
    def run(choice: TrialValues) -> Trial:
        f1 = cache.value(partial(dev_f1, choice), choice)
        logger.debug(f"{describe(choice)}: dev F1 {f1:.3f}")
        return Trial(values=choice, scores={}, objective=f1)

    layers = {"low": space.layers[0], "high": space.layers[1], "log": False, "integer": True}
    options = {"optimiser": list(space.optimisers), "layers": layers, "heads": list(space.heads)}
    trials = search(OptunaSpace(options, space.trials), run)
    return [{"choice": trial["values"], "dev_f1": trial["objective"]} for trial in trials]
