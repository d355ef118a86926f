from ordrum.io.files import write_json
from ordrum.study.job import JobContext
from ordrum.study.neighbours import look_up_all
from ordrum.study.stored import StoredVectors


def main(
    job: JobContext,
    vectors: list[StoredVectors],
    words: list[str] | None,
    analogies: list[list[str]] | None,
) -> None:
    answers = list(look_up_all((each.load() for each in vectors), words, analogies))
    write_json(job.outputs["answers"], {"answers": answers})
