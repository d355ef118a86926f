from pathlib import Path

import pytest
from gensim.models import KeyedVectors
from training_cases import stem_sentences
from typer.testing import CliRunner

import ordrum
from ordrum.cli.main import app


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("\n".join(map(" ".join, stem_sentences(200))), "utf-8")
    Path("my edges.csv").write_text("hund,fisk\nhund,okänd\n", "utf-8")


def run(*arguments):
    return CliRunner().invoke(app, arguments)


def test_the_version():
    assert run("--version").output == f"ordrum {ordrum.__version__}\n"


def test_a_models_keys_are_options():
    done = run(
        *("train", "text.txt", "--output", "out/v.npz", "--language", "sv", "--dim", "8"),
        *("--subwords", "3", "5", "--learning-rate=1e-2", "--min_count", "1", "--keep-case"),
        *("--graphs", "my edges.csv", "--strengths", "my edges=4"),
    )
    assert done.stdout == "Wrote 60 words of 8 dimensions to out/v.npz.\n"
    assert "1 of its 2 pairs are used" in done.stderr
    vectors = ordrum.load("out/v.npz")
    expected = {"subwords": [3, 5], "learning_rate": 0.01, "strengths": {"my edges": 4}}
    assert expected.items() <= vectors.record["settings"].items()
    assert (vectors.policy.language, vectors.policy.keep_case) == ("sv", True)

    run("train", "*.txt", "-o", "more.vec.gz", "--start", "out/v.npz", "--subwords", "none")
    assert KeyedVectors.load_word2vec_format("more.vec.gz").vectors.shape == (60, 8)


@pytest.mark.parametrize("pattern", ["*.txt", "*"])
def test_a_second_run_with_the_shells_pattern_gives_the_same_vectors(pattern):
    Path("my edges.csv").unlink()
    saved = []
    for output in ("vectors.txt", "vectors.txt", "other.txt"):
        names = sorted(map(str, Path().glob(pattern)))
        done = run("train", *names, "-o", output, "--dim", "8", "--threads", "1")
        assert done.exit_code == 0, done.output
        saved.append(Path(output).read_bytes())
    assert saved[0] == saved[1] == saved[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.vec", "en text"), ("a.bin", "en text"), ("a.txt", "2010 2\nen kort text\n")],
)
def test_an_input_is_never_overwritten(name, content):
    Path(name).write_text(content)
    done = run("train", "text.txt", name, "-o", name, "--dim", "8")
    assert (done.exit_code, Path(name).read_text()) == (1, content)
    assert "would be lost" in done.stderr


def test_a_table_is_filtered_by_where():
    rows = "1998;S;ett\n2004;M;två\n2004;V;tre\n2015;S;på ön\n"
    Path("tal.csv").write_text(f"år;parti;tal\n{rows}", "cp1252")
    run(
        *("train", "tal.csv", "-o", "v.vec", "--text-column", "tal", "--encoding", "cp1252"),
        *("--where", "parti=S,M", "år=2000..", "--min-count", "1", "--dim", "8"),
    )
    assert ordrum.load("v.vec").words == ["på", "två", "ön"]


def test_help_lists_the_keys():
    shown = run("train", "--help").output
    assert all(option in shown for option in ("--output", "--preset", "--window", "--text-column"))
    assert "None" not in shown


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["text.txt", "-o", "v.vec", "--vector_size", "8"], "ordrum's is `dim`"),
        (["text.txt", "-o", "v.vec", "-minCount", "1"], "ordrum's is `min_count`"),
        (["text.txt", "-o", "v.vec", "--sample=0.001"], "ordrum's is `subsample`"),
        (["text.txt", "-o", "v.vec", "--dim", "many"], "dim: "),
        (["text.txt", "-o", "v.vec", "--graphs", "edges.tsv"], "edges.tsv: No such file"),
        (["txet.txt", "-o", "v.vec"], "Did you mean 'text.txt'"),
        (["text.txt", "-o", "v.model"], "end the name in .vec"),
        (["*.txt", "-o", "text.txt"], "this file holds no vectors"),
        (["text.txt", "-o", "text.txt/v.vec"], "text.txt is no folder"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(arguments, cause):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    done = run("train", *arguments)
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_best_takes_a_thesaurus_and_the_keys_that_join_and_mix():
    Path("th.dat").write_text("UTF-8\nhund|1\n-|fisk\n", "utf-8")
    done = run(
        *("train", "text.txt", "--output", "v.npz", "--language", "da", "--dim", "8"),
        *("--preset", "best", "--mythes", "th.dat", "--mix", "synonym=1"),
        *("--join", "{window: 2}", "{subwords: null}", "--tie-contexts", "false"),
    )
    assert done.exit_code == 0, done.output
    vectors = ordrum.load("v.npz")
    assert vectors.record["settings"]["join"] == [{"window": 2}, {"subwords": None}]
    assert vectors.lexicons == {"mythes.synonyms"} and vectors.similarity("hund", "fisk") > 0.5
