from pathlib import Path

import pytest
from training_cases import stem_sentences
from typer.testing import CliRunner

import ordrum
from ordrum.cli.main import app


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("\n".join(map(" ".join, stem_sentences(100))), "utf-8")


def train(output, whole):
    numbers = {"threads": 1, "dim": 8, "epochs": 2, "min-count": 2, "max-tokens": 500}
    options = [f"--{key}={whole.format(number)}" for key, number in numbers.items()]
    return CliRunner().invoke(app, ["train", "text.txt", "-o", output, *options])


def test_a_whole_number_with_a_decimal_point_works_to_the_end():
    assert train("a.vec", "{}").exit_code == train("b.vec", "{}.0").exit_code == 0
    assert Path("a.vec").read_bytes() == Path("b.vec").read_bytes()


def test_a_fraction_of_a_thread_is_refused_before_the_text_is_read():
    done = CliRunner().invoke(app, ["train", "missing.txt", "-o", "v.vec", "--threads", "1.5"])
    assert done.exit_code == 1 and done.stderr.startswith("Error: threads: ")


def test_a_file_of_pairs_states_its_relation():
    Path("a=b.csv").write_text("hund,fisk\n", "utf-8")

    def best(graph):
        options = ["--preset", "best", "--dim", "8", "--graphs", graph]
        return CliRunner().invoke(app, ["train", "text.txt", "-o", "v.npz", *options])

    assert "the list 'a=b' states none" in best("a=b.csv").stderr
    assert "Did you mean 'antonym'" in best("antonyms=a=b.csv").stderr
    assert best("antonym=a=b.csv").exit_code == 0
    assert ordrum.load("v.npz").record["settings"]["mix"] == {"a=b": -0.2}
