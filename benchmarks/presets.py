"""Times and scores the presets beside gensim and fastText, and plots quality against time.

    ORDRUM_DATA=DATA python benchmarks/presets.py
    ORDRUM_DATA=DATA python benchmarks/presets.py fast gensim --seeds 1

Each side runs in a fresh process, from the reference corpus as one file. Its runs are kept in the
folder of work, so the slow sides can be run apart. Leave the machine idle. It needs Linux.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import pandas as pd
import yaml
from cases import presets
from cases.case import CHECKOUT, LATEST, SEED, Side
from cases.inputs import Inputs
from cases.runner import Runner
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from ordrum.io.figures import STYLE

COLOURS = {"ordrum": "#0072b2", "gensim": "#d55e00", "fastText": "#009e73"}
PANELS = {
    "similarity, test": "SuperSim similarity",
    "relatedness, test": "SuperSim relatedness",
    "analogies": "Analogies",
}


def sides(inputs: Inputs) -> dict[str, Side]:
    ours = partial(presets.ordrum, inputs.text, SEED)
    study = yaml.safe_load((CHECKOUT / "config/studies/local/best.yaml").read_text("utf-8"))
    return {
        **{name: partial(ours, preset=name) for name in ("thesis", "fast", "general", "best")},
        "gensim": partial(presets.gensim, inputs.tokens, SEED),
        "fastText": partial(presets.fasttext, inputs.tokens, SEED),
        "gensim tuned": partial(ours, preset="thesis", **study["models"]["gensim"]),
        "fastText tuned": partial(ours, preset="thesis", **study["models"]["fasttext"]),
        f"{LATEST} best": partial(ours, preset="best"),
    }


def plot(means: pd.DataFrame, path: Path) -> None:
    with style.context(STYLE):
        figure = Figure((9.6, 3.5), layout="constrained")
        for panel, (column, title) in zip(figure.subplots(1, 3), PANELS.items(), strict=True):
            for name, side in means[~means.index.str.startswith(LATEST)].iterrows():
                place, library = (side["seconds"], side[column]), name.split()[0]
                if library in COLOURS:
                    marker = "D" if name.endswith("tuned") else "o"
                    panel.plot(*place, marker, color=COLOURS[library], label=name)
                else:
                    panel.plot(*place, "o", color=COLOURS["ordrum"])
                    panel.annotate(name, place, (6, 0), textcoords="offset points", va="center")
            panel.set(title=title, xscale="log", xlabel="Seconds from the file")
            panel.margins(0.08, 0.12)
            panel.xaxis.set_major_formatter("{x:,.0f}")
            panel.xaxis.set_minor_formatter(NullFormatter())
            panel.grid()
        figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=4)
        figure.savefig(path, dpi=130)


def main() -> None:
    known = sides(Inputs(is_large=True))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sides", nargs="*", default=list(known), help=", ".join(known))
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--work", type=Path, default=CHECKOUT / "results/benchmarks")
    options = parser.parse_args()
    if unknown := set(options.sides) - known.keys():
        parser.error(f"no side is called {unknown.pop()!r}")
    runner, kept = Runner(work := options.work.resolve(), "large"), work / "presets"
    kept.mkdir(parents=True, exist_ok=True)
    for seed in options.seeds:
        for name in options.sides:
            print(run := {"side": name, **runner.run(name, known[name], seed)}, flush=True)
            (kept / f"{name} {seed}.json").write_text(json.dumps(run))
    runs = pd.DataFrame(json.loads(file.read_text()) for file in kept.glob("*.json"))
    by_side = runs.drop(columns="mb").groupby("side")
    means = by_side.mean().assign(runs=by_side.size()).sort_values("seconds")
    print(means.round(3).to_string())
    plot(means, work / "presets.png")


if __name__ == "__main__":
    main()
