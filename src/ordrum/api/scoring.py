"""`ordrum.score`."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ordrum.api.loading import load
from ordrum.cache import Cache
from ordrum.errors import UserError
from ordrum.evaluate.result import Result
from ordrum.evaluate.scores import TASK_COLUMNS
from ordrum.graphs.ties import Ties
from ordrum.progress import progress_bar
from ordrum.settings.explain import checked
from ordrum.settings.fields import Language
from ordrum.sources.locations import fetched_file, fetched_source
from ordrum.tasks.choice import Evaluation
from ordrum.tasks.task import Context, Task
from ordrum.text.languages import UNDETERMINED, serves
from ordrum.vectors.vectors import Vectors

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)


class CallEvaluation(Evaluation):
    language: Language


def score(
    vectors: Vectors | str | PathLike[str],
    tasks: str | Iterable[str] | None = None,
    language: str | None = None,
    *,
    tests: Mapping[str, Mapping[str, Any]] | None = None,
    **settings: Any,
) -> "pd.DataFrame":
    """Score vectors on test sets, which are fetched once to the user's cache folder.

    Args:
        vectors: `Vectors`, or their file.
        tasks: Any of `supersim`, `wordsim`, `analogy`, `qvec` and `ner`. Left out, all but `ner`
            that the language has, or none if `tests` is given.
        language: Left out, that of the vectors.
        tests: Your own test sets by name, with the keys of a study's `tests`.
        **settings: A task's section of a study, such as `ner={"epochs": 5}`.

    Returns:
        A row for each score, with the columns `task`, `split`, `metric`, `value`, `low`, `high`,
        `covered` and `total`. `low` and `high` bound a 95% interval.

    Example:
        >>> import numpy as np
        >>> words = [a + b for a in "abcde" for b in "fghij"]
        >>> vectors = Vectors(words, np.float32([[1, n] for n in range(25)]))
        >>> rows = "".join(f"af {word} {-place}\\n" for place, word in enumerate(words))
        >>> _ = Path("rated.tsv").write_text(rows)
        >>> table = score(vectors, language="sv", tests={"mine": {"pairs": "rated.tsv"}})
        >>> table.query("split == 'all' and metric == 'spearman'")[["task", "value", "covered"]]
           task  value  covered
        2  mine    1.0       25
    """
    import pandas as pd

    if not isinstance(vectors, Vectors):
        vectors = load(vectors)
    language = language or vectors.policy.language
    if language == UNDETERMINED:
        raise UserError("Give the `language` of the vectors, such as 'sv'. It chooses the tests.")
    keys = {"language": language, **settings}
    if tasks is not None or tests:
        keys["evaluate"] = [tasks] if isinstance(tasks, str) else list(tasks or ())
    if tests:
        keys["tests"] = {
            name: {"language": language, **test} if isinstance(test, Mapping) else test
            for name, test in tests.items()
        }
    chosen = checked(CallEvaluation.with_task_sections(), keys)
    for key, cause in chosen.task_mistakes((), [chosen.language]):
        raise UserError(f"{key.replace('evaluate', 'tasks')}: {cause}")
    sets = [task for task in chosen.test_sets() if serves(task.language, chosen.language)]
    if not sets:
        raise UserError(f"No built-in test set is in {language!r}. Give your own with `tests`.")

    vectors = replace(vectors, policy=replace(vectors.policy, language=chosen.language))
    scores = Result.joined(_results(vectors, sets)).scores
    for note in dict.fromkeys(
        f"{s.task}: {s.note}." for s in scores if s.note and s.split != "dev"
    ):
        logger.info(note)
    table = pd.DataFrame(map(vars, scores), columns=TASK_COLUMNS)
    return table.astype(dict.fromkeys(("value", "low", "high"), float))


def _results(vectors: Vectors, tasks: list[Task]) -> Iterable[Result]:
    pairs = [(vectors.words[a], vectors.words[b]) for a, b in vectors.joined.tolist()]
    ties = [Ties(pairs, vectors.policy)] if pairs else []
    with progress_bar("Scoring", len(tasks), " tasks") as bar, TemporaryDirectory() as folder:
        for task in tasks:
            paths = [
                fetched_file(f, task.name) if task.is_own else fetched_source(f) for f in task.files
            ]
            task = replace(task, paths=tuple(paths))
            prepared = Path(folder, task.test) if task.is_prepared else None
            if prepared:
                task.prepare(prepared, Cache(Path(folder, "cache"), task.test), task.threads)
            yield task.score(vectors, Context(ties, prepared, threads=task.threads))
            bar.update()
