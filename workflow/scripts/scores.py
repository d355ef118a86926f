from dataclasses import asdict
from pathlib import Path

from ordrum.evaluate.comparisons import compare_models, write_comparisons
from ordrum.evaluate.effects import Factor, factor_effects, write_effects
from ordrum.evaluate.result import Result
from ordrum.evaluate.scores import Label, by_model, write_scores
from ordrum.evaluate.summary import summarise, write_summary
from ordrum.io.files import write_json
from ordrum.study.job import JobContext


def main(
    job: JobContext, results: list[tuple[Label, Path]], baseline: str | None, factors: list[Factor]
) -> None:
    write_scores(((label, Result.load(file)) for label, file in results), job.outputs["scores"])
    models = by_model((label, Result.load(file)) for label, file in results)
    write_summary(summarise(models), job.outputs["summary"])
    if "comparisons" in job.outputs:
        write_comparisons(compare_models(models, baseline), job.outputs["comparisons"])
    if "effects" in job.outputs:
        write_effects(factor_effects(models, factors), job.outputs["effects"])
    variants = {name: asdict(each) for model in models for name, each in model.variants.items()}
    write_json(job.outputs["variants"], {"variants": variants})
