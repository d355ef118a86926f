"""Sets our engine beside the fastText library, on the grid of the study `adewumi`.

    ORDRUM_DATA=DATA python benchmarks/fasttext_grid.py speed --build FOLDER
    ORDRUM_DATA=DATA python benchmarks/fasttext_grid.py quality --build FOLDER

`speed` times an epoch of each of the sixteen models at 300 dimensions, and needs an idle machine.
`quality` scores the eight with window 4, at 100 dimensions. Both use the Swedish Wikipedia text.
FOLDER has fastText built for this processor, which `quality` then uses in place of the wheel:

    CXXFLAGS='-O3 -DNDEBUG -march=native -ffast-math' pip install --no-deps --target FOLDER \\
        --no-binary fasttext-community fasttext-community
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from cases import presets, training
from cases.case import CHECKOUT, SEED, Input, Side, with_path
from cases.inputs import data, write_tokens
from cases.runner import Runner

SHARED = {"preset": "thesis", "like_fasttext": True, "lambda0": 0, "subsample": 1e-4}
ARCHITECTURES = {"s1": "skipgram", "s0": "cbow"}
LOSSES = {"h1": "hierarchical-softmax", "h0": "negative-sampling"}
SUBWORDS = {"": None, "-subwords": (3, 6)}


def grid(*windows: int) -> dict[str, dict[str, Any]]:
    return {
        f"w{window}{s}{h}{end}": SHARED
        | {"window": window, "architecture": ARCHITECTURES[s], "loss": LOSSES[h]}
        | {"subwords": SUBWORDS[end]}
        for end, window, s, h in product(SUBWORDS, windows, ARCHITECTURES, LOSSES)
    }


def speed(runner: Runner, text: Path, build: Path | None) -> pd.DataFrame:
    tokens, seconds = Input("svwiki-tokens.txt", partial(write_tokens, text)), {}
    for name, keys in grid(4, 8).items():
        keys |= {"dim": 300, "epochs": 2}
        sides: dict[str, Side] = {
            "ordrum": partial(training.train, text, keys, SEED, training.last_epoch),
            "wheel": partial(training.fasttext, tokens, keys),
        }
        if build:
            sides["built"] = partial(with_path, build, sides["wheel"])
        seconds[name] = {side: runner.run(side, sides[side], 1)["seconds"] for side in sides}
        print(name, seconds[name], flush=True)
    table = pd.DataFrame(seconds).T
    table.loc["all"] = table.sum()
    return table.join(table.iloc[:, 1:].div(table["ordrum"], axis=0).add_suffix(" / ordrum"))


def quality(runner: Runner, text: Path, build: Path | None, engines: list[str]) -> pd.DataFrame:
    runs = []
    for (name, keys), engine, seed in product(grid(4).items(), engines, (1, 2)):
        side = partial(presets.ordrum, text, SEED, **keys, engine=engine, dim=100, epochs=10)
        figures = runner.run(engine, partial(with_path, build, side) if build else side, seed)
        runs.append({"model": name, "engine": engine, **figures})
        print(runs[-1], flush=True)
    shown = ["similarity, all", "relatedness, all", "analogies"]
    return pd.DataFrame(runs).groupby(["model", "engine"], sort=False)[shown].mean()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["speed", "quality"])
    parser.add_argument("--build", type=lambda folder: Path(folder).resolve())
    parser.add_argument("--engines", nargs="*", default=["ordrum", "fasttext"])
    parser.add_argument("--work", type=Path, default=CHECKOUT / "results/benchmarks")
    options = parser.parse_args()
    given = Runner(options.work.resolve(), "large"), data() / "corpus/sv/svwiki_2011.txt.gz"
    if options.what == "speed":
        print(speed(*given, options.build).round(2).to_string())
    else:
        print(quality(*given, options.build, options.engines).round(3).to_string())


if __name__ == "__main__":
    main()
