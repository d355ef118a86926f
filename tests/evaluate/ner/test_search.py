from contextlib import suppress
from dataclasses import replace

from ner_cases import TINY, planted_splits

from ordrum.evaluate.ner.search import run_trials, search_settings
from ordrum.evaluate.ner.settings import NerSettings, SearchSpace
from ordrum.evaluate.task import Context
from ordrum.evaluate.tasks.ner import Ner
from ordrum.io.cache import Cache
from ordrum.io.files import write_json

PAPER = SearchSpace(45, ("adam", "rmsprop"), (6, 12), (2, 3, 4, 5, 6))


def objective(calls, killed_at=None):
    def dev_f1(choice):
        if len(calls) == killed_at:
            raise KeyboardInterrupt
        calls.append(choice)
        distance = abs(choice["layers"] - 8) + abs(choice["heads"] - 2)
        return 1 / (1 + distance + (choice["optimiser"] != "rmsprop"))

    return dev_f1


def test_a_killed_search_goes_on_as_if_it_had_not_stopped(tmp_path):
    whole_calls, calls = [], []
    whole = run_trials(PAPER, objective(whole_calls), Cache(tmp_path / "whole"))
    with suppress(KeyboardInterrupt):
        run_trials(PAPER, objective(calls, killed_at=14), Cache(tmp_path / "killed"))
    assert len(calls) == 14
    assert run_trials(PAPER, objective(calls), Cache(tmp_path / "killed")) == whole
    assert calls == whole_calls
    assert len(whole) == 45 and max(trial["dev_f1"] for trial in whole) == 1


def test_the_search_needs_no_test_set_and_its_choice_is_trained(tmp_path):
    splits, file = planted_splits(), tmp_path / "data.txt"
    space = SearchSpace(3, ("adam", "rmsprop"), (2, 3), (3, 4))
    untested = replace(splits, dev=splits.train[:30], test=[])
    found = search_settings(untested, TINY, space, "cpu", 1, Cache(tmp_path))
    best = max(found["trials"], key=lambda trial: trial["dev_f1"])["choice"]
    write_json(tmp_path / "search.json", found)

    file.write_text("\n".join("".join(map("{} {}\n".format, *each)) for each in splits.train))
    settings = NerSettings(data={"own": {"language": "sv", "train": str(file)}}, repeats=1)
    [task] = Ner.test_sets(False, settings)
    task = replace(task, paths=(file,), tagger=TINY)
    result = task.score(None, Context(prepared=tmp_path / "search.json"))
    assert best.items() <= result.details["settings"].items()
