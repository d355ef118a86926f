from ordrum.files import write_json
from ordrum.study.job import Running
from ordrum.study.neighbours import look_up
from ordrum.study.stored import StoredVectors


def main(
    job: Running,
    vectors: list[StoredVectors],
    words: list[str] | None,
    analogies: list[list[str]] | None,
) -> None:
    answers = [look_up(each.load(), words, analogies) for each in vectors]
    write_json(job.outputs["answers"], {"answers": answers})
