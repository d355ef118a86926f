"""Made-up results of a whole study, as the stages write them."""

from dataclasses import asdict, replace
from functools import cache
from random import Random

import numpy as np

from ordrum import Corpus, Graph, Vectors
from ordrum.corpus.settings import CorpusSettings
from ordrum.evaluate.comparisons import ONE_RUN, Comparison, corrected, write_comparisons
from ordrum.evaluate.result import Result, Variant
from ordrum.evaluate.scores import write_scores
from ordrum.evaluate.summary import Mean, write_summary
from ordrum.io.files import write_json, write_text
from ordrum.study.layout import Layout
from ordrum.study.neighbours import look_up
from ordrum.study.report.contents import MAX_SHOWN, Contents
from ordrum.study.report.page import write_report
from ordrum.study.tuning import write_choice
from ordrum.training.settings import Settings

SCRIPT, AMPERSAND, FORMULA = "<script>", "a_b&c", "=1+1"
WORDS = ["hund", "katt", SCRIPT, AMPERSAND, FORMULA, "</svg>", "$x^$", "häst", "日本", "a\x01b"]
TASKS = {
    "supersim-similarity": ("spearman", ["dev", "test", "all"]),
    "supersim-relatedness": ("spearman", ["dev", "test", "all"]),
    "analogy": ("accuracy", ["all"]),
    "analogy:capitals": ("accuracy", ["all"]),
    "qvec": ("cca", ["all"]),
    "ner": ("f1", ["dev", "test"]),
}
_SIMILARITY = Variant("supersim", "supersim-similarity", "SuperSim similarity")
_ANALOGIES = Variant("analogy", "analogy", "Analogies")
VARIANTS = {
    variant.name: variant
    for variant in (
        _SIMILARITY,
        replace(_SIMILARITY, subset="untouched", is_main=False),
        replace(_SIMILARITY, subwords=True, is_main=False),
        Variant("supersim", "supersim-relatedness", "SuperSim relatedness"),
        Variant("wordsim", "wordsim", "WordSim-353"),
        _ANALOGIES,
        replace(_ANALOGIES, section="capitals", is_main=False),
        Variant("qvec", "qvec", "QVEC-CCA"),
        Variant("ner", "ner", "NER"),
    )
}


def comparison(model="pelp", task="supersim-similarity", split="test", **changes):
    """Make a paired comparison, which by default is a clear win."""
    row = Comparison("sv", model, "base", task, split, TASKS.get(task, ["spearman"])[0])
    numbers = {"difference": 0.05, "low": 0.02, "high": 0.08, "p": 0.001, "p_holm": 0.002}
    return replace(row, **{**numbers, "covered": 600, "seeds": 3, "baseline_seeds": 3, **changes})


def write_results(folder, models, seeds=(1, 2, 3)):
    """Write a study's made-up results, in which the first model is the baseline."""
    corpus = CorpusSettings(language="sv", files=["text.txt"], recipe="tokenised", max_tokens=5000)
    layout, shown = Layout(folder), models[:MAX_SHOWN]
    _corpus_and_graph(layout)
    _scores(layout, models, len(seeds))
    for place, model in enumerate(models):
        for seed in seeds:
            write_json(layout.record.at("sv", model, seed), _record(place, seed))
    write_json(
        layout.neighbours, {"answers": [_answers(n, corpus.policy) for n in range(len(shown))]}
    )
    Result(details=_tagger()).save(folder / "tagger.json")
    _tuning(layout.choice.at("sv", models[-1]))
    for name, seconds in (("corpus.sv", 30.0), ("corpus.gone", 999.0)):
        write_text(layout.benchmark(name), f"s\tmax_rss\tmax_pss\n{seconds}\t900\t667.57\n")
    return Contents(
        name=f"{SCRIPT}{AMPERSAND}",
        demo=False,
        corpora=["sv"],
        graphs=[("sv", "own")],
        runs=[("sv", model, seed) for model in models for seed in seeds],
        sources=["synpairs.xml"],
        replaced_sources={},
        study={
            "corpora": {"sv": corpus.model_dump(mode="json")},
            "graphs": {"own": {"file": "/home/someone/edges.tsv"}},
            "report": {"words": [*WORDS[:4], "saknas"], "analogies": None},
        },
        compared=True,
        languages={"sv": "sv"},
        tunings=[("sv", models[-1])],
        titles={name: variant.title for name, variant in VARIANTS.items()},
        taggers=[("sv", model, 1, "ner", "tagger.json") for model in models],
        neighbour_runs=[("sv", model, 1) for model in shown],
        jobs={"Corpora": ["corpus.sv"], "Training": []},
    )


def report(folder, contents):
    write_report(Layout(folder), contents)
    return folder / "report.html"


def _corpus_and_graph(layout):
    text, pairs = layout.folder / "text.txt", layout.folder / "pairs.tsv"
    write_text(text, f"hund katt {SCRIPT} hund\n\n" * 300)
    write_text(pairs, "hund\tkatt\t1\n")
    corpus = Corpus.read(text, "sv", recipe="tokenised", max_tokens=5000, threads=1)
    corpus.save(layout.ids.at("sv").parent)
    graph = Graph.from_pairs([("hund", SCRIPT), ("hund", "katt")])
    graph.within(corpus, [pairs]).save(layout.edges.at("sv", "own"))


def _scores(layout, models, seeds):
    random, means, comparisons = Random(1), [], []
    for place, model in enumerate(models):
        for task, (metric, splits) in TASKS.items():
            gain = 0 if place == 0 else 0.06 if place == 1 else random.gauss(0.01, 0.03)
            for split in splits:
                value = gain + (0.4 if split == "dev" else 0.5)
                interval = value - 0.05, value + 0.04
                means.append(
                    Mean("sv", model, task, split, metric, value, *interval, seeds, 1250, 1360)
                )
                if place and ":" not in task:
                    p = float(np.exp(-((gain / 0.014) ** 2) / 2))
                    row = comparison(model, task, split, baseline=models[0], difference=gain, p=p)
                    row = replace(
                        row, low=gain - 0.03, high=gain + 0.03, note=ONE_RUN * (seeds < 2)
                    )
                    comparisons.append(row)
    write_scores([], layout.scores)
    write_summary(means, layout.summary)
    write_comparisons(corrected(comparisons), layout.comparisons)
    write_json(layout.variants, {"variants": {name: asdict(v) for name, v in VARIANTS.items()}})


def _record(place, seed):
    return {
        "settings": _default_settings() | {"window": 4 + place % 2},
        "seed": seed,
        "versions": {"numpy": "2.0", "code": "digest"},
        "seconds": 100.0,
        "peak_memory_mb": 400.0 + seed,
        "epochs": [
            {"loss": 1 + (1 + seed / 20) / n, "held_out_loss": 1.4 + 0.7 / n} for n in range(1, 6)
        ],
    }


@cache
def _default_settings():
    return asdict(Settings())


def _answers(place, policy):
    vectors = Vectors(WORDS, np.random.default_rng(place).normal(size=(len(WORDS), 5)), policy)
    return look_up(vectors, [*WORDS[:4], "saknas"], [("hund", "katt", AMPERSAND)])


def _tuning(output):
    trials = [
        {"values": {"lambda0": a, "lambda1": b}, "scores": {"wordsim": score}, "objective": score}
        for a in (1.0, 2.5, 5.0)
        for b in (3.5, 7.0)
        for score in [0.4 + b / 100 - abs(a - 2.5) / 50]
    ]
    trials[0] |= {"scores": {}, "objective": None}
    write_choice(trials, "grid", output)


def _tagger():
    trials = [
        {"choice": {"optimiser": name, "layers": layers, "heads": 2}, "dev_f1": layers / 10 + gain}
        for name, gain in (("adam", 0.3), ("rmsprop", 0.2))
        for layers in (1, 2, 4)
    ]
    return {
        "settings": {"layers": 4},
        "splits": {"dev": {"sentences": 90, "tokens": 900, "entities": 70, "dropped": 0}},
        "repeats": [{"dev_f1": [0.2, 0.6, best], "best_epoch": 2} for best in (0.55, 0.58)],
        "example": {
            "tokens": ["Åsa", SCRIPT],
            "gold": ["B-PER", "O"],
            "tags_by_epoch": [["O", "O"], ["B-PER", "O"], ["B-PER", "B-LOC"]],
        },
        "search": {"choice": trials[2]["choice"], "trials": trials},
    }
