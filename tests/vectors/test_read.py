import bz2
import gzip
import lzma
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from ordrum.api.loading import load
from ordrum.errors import UserError
from ordrum.evaluate.task import known_vectors, spelling_in
from ordrum.vectors.formats import BATCH_ROWS
from ordrum.vectors.read import read_vectors


def saved(tmp_path, content):
    path = tmp_path / "model.vec"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_it_reads_what_gensim_writes(tmp_path, options):
    words = [f"örd{i}" for i in range(BATCH_ROWS + 5)]
    peer = KeyedVectors(7)
    peer.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 7)))
    peer.save_word2vec_format(str(tmp_path / "peer.vec"), **options)
    vectors = read_vectors(tmp_path / "peer.vec")
    assert vectors.rows == peer.key_to_index
    np.testing.assert_array_equal(vectors.matrix, peer.vectors)
    some = read_vectors(tmp_path / "peer.vec", first=BATCH_ROWS + 1)
    assert some.words == words[: BATCH_ROWS + 1]
    np.testing.assert_array_equal(some.matrix, peer[some.words])


def test_a_number_is_read_as_python_reads_it(tmp_path):
    # The last rounds otherwise if it goes straight to 32 bits.
    numbers = ["+1.5", ".5", "5.", "-.5e-3", "1E+5", "007", "1e-999", "1.0000000596046447753906251"]
    vectors = read_vectors(saved(tmp_path, "a " + " \t".join(numbers)))
    np.testing.assert_array_equal(vectors["a"], np.float32(list(map(float, numbers))))


def test_rows_whose_lengths_only_add_up_are_refused(tmp_path):
    with pytest.raises(UserError, match="line 2: 'a' has 1 numbers"):
        read_vectors(saved(tmp_path, "2 2\na 1.0\nb 2.0 3.0 4.0\n"))


def test_odd_but_valid_rows(tmp_path):
    text = "\ufeff4 2\r\nba\u030at 1 2 \r\n10\u00a0000 3 4\r\n\r\nbåt 9 9\r\n# -5e-1 6"
    (tmp_path / "model.vec.gz").write_bytes(gzip.compress(text.encode()))
    vectors = read_vectors(tmp_path / "model.vec.gz")
    assert vectors.index == {"båt": 0, "10\u00a0000": 1, "#": 2}
    assert vectors.matrix.tolist() == [[1, 2], [3, 4], [-0.5, 6]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hund 1 2\nkatt 1\n", "line 2: 'katt' has 1 numbers, and line 1 has 2"),
        ("hund,1,2\n", "line 1: expected a word and its numbers, with spaces or tabs"),
        ("My vectors\n1 2\nhund 1 2\n", "line 1: 'My' has a value that is no number, 'vectors'"),
        ("1 2\rhund 1 2\r", "line 1: the line doesn't end"),
        ("1 99999999\nhund 1 2\n", "line 1: 99,999,999 dimensions"),
        ("2 2\nhund 1 2\nkatt 1e99 2\n", "line 3: 'katt' has a value that is not finite"),
        ("2 2\nhund 1 2\nkatt 1\n", "line 3: 'katt' has 1 numbers"),
        ("2 2\nhund 1 2 3\nkatt 1\n", "line 2: 'hund' has 3 numbers"),
        ("2 2\nhund 1 2\nkatt\n", "line 3: expected a word"),
        ("2 2\nhund 1 2\nkatt 1,5 2\n", "line 3: 'katt' has a value that is no number"),
        ("2 2\nhund 1 2\nkatt nan 2\n", "line 3: 'katt' has a value that is not finite"),
        (b"2 2\nhund 1 2\nb\xc3 1 2\n", "line 3: the word .* is not UTF-8"),
        ("9000000000000 2\nhund 1 2\n", "promises 9,000,000,000,000 words, and the file has 1"),
    ],
)
def test_a_malformed_file_is_an_error_with_its_line(tmp_path, content, message):
    with pytest.raises(UserError, match=f"model.vec, .*{message}"):
        read_vectors(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("test_glove.txt", {"no_header": True}),
        ("lee_fasttext.vec", {}),
    ],
)
def test_real_files_of_word2vec_glove_and_fasttext(name, options):
    peer = KeyedVectors.load_word2vec_format(datapath(name), **options)
    vectors = read_vectors(Path(datapath(name)))
    assert vectors.rows == peer.key_to_index
    np.testing.assert_array_equal(vectors.matrix, peer.vectors)


def binary(rows, end=b"", count=None):
    body = b"".join(word + b" " + np.float32(values).tobytes() + end for word, values in rows)
    return b"%d 2\n" % (count or len(rows)) + body


ROWS = [(b"hund", [1, 2]), ("båt".encode(), [3, 4])]


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zip"])
@pytest.mark.parametrize(
    "content", [binary(ROWS), binary(ROWS, b"\n"), "hund\t1\t2\nbåt\t3\t4\n".encode()]
)
def test_the_content_tells_the_format_under_any_compression(tmp_path, content, suffix):
    path = tmp_path / f"model.bin{suffix}"
    if suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("inner/model", content)
            archive.writestr("__MACOSX/inner/._model", "")
    else:
        packer = {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(suffix)
        path.write_bytes(packer.compress(content) if packer else content)
    vectors = read_vectors(path)
    assert (vectors.index, vectors.matrix.tolist()) == ({"hund": 0, "båt": 1}, [[1, 2], [3, 4]])


def test_an_archive_of_several_files_needs_a_choice(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w") as archive:
        archive.writestr("2d.txt", "hund 1 2\n")
        archive.writestr("3d.txt", "hund 1 2 3\n")
    assert read_vectors(tmp_path / "glove.zip/3d.txt").matrix.tolist() == [[1, 2, 3]]
    for path in ("glove.zip", "glove.zip/4d.txt"):
        with pytest.raises(UserError, match=r"choose one of its files: 2d\.txt, 3d\.txt"):
            read_vectors(tmp_path / path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the file is empty"),
        (b"0 5\n", "has no vectors"),
        (binary(ROWS)[:-1], "word 2: expected a word, a space and 2 32-bit floats"),
        (binary(ROWS, count=3), "promises 3 words, and the file has 2"),
        (binary(ROWS, count=1), "promises 1 words, and the file has more"),
        (binary([*ROWS, (b"b\xc3", [1, 2])]), "word 3: the word .* is not UTF-8"),
        (binary([*ROWS, (b"katt", [1, np.inf])]), "word 3: 'katt' has a value that is not finite"),
        (pickle.dumps({}), "a pickle"),
        (gzip.compress(b"hund 1 2"), "End its name in .gz"),
        ("hund 1 2".encode("utf-16"), "UTF-16"),
        (bytes(100), "neither word2vec's format nor fastText's"),
    ],
)
def test_other_faults_name_their_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=f"model.vec.*{message}"):
        read_vectors(saved(tmp_path, content))


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
@pytest.mark.parametrize("key", ["\t", " ", "  ", "\n", "\r", ""])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_word_of_white_space_is_left_out_and_counted(tmp_path, caplog, options, key, place):
    words = ["the", "cat"]
    words.insert(place, key)
    peer = KeyedVectors(2)
    peer.add_vectors(words, np.random.default_rng(0).normal(size=(3, 2)))
    peer.save_word2vec_format(str(tmp_path / "peer.bin"), **options)
    vectors = read_vectors(tmp_path / "peer.bin")
    assert vectors.words == ["the", "cat"]
    np.testing.assert_array_equal(vectors.matrix, peer[vectors.words])
    assert "1 blank words were left out" in caplog.text


def test_an_indented_word_is_a_word(tmp_path):
    assert read_vectors(saved(tmp_path, " hund 1 2\n 7 3 4\n")).words == ["hund", "7"]


@pytest.mark.parametrize("gap", ["\t", " "])
@pytest.mark.parametrize("label", ["word", None, False])
@pytest.mark.parametrize("columns", [range(2), range(3), range(1, 4), ["V1", "V2", "V3"]])
def test_a_tables_header_is_skipped_and_named(tmp_path, caplog, gap, label, columns):
    values = np.random.default_rng(0).normal(size=(3, len(columns))).astype(np.float32)
    table = pd.DataFrame(values, ["the", "word", "cat"], columns)
    vectors = read_vectors(saved(tmp_path, table.to_csv(sep=gap, index_label=label)))
    assert (vectors.words, vectors.matrix.tolist()) == (list(table.index), values.tolist())
    assert "model.vec, line 1" in caplog.text and "names columns" in caplog.text


def test_a_tables_row_numbers_are_not_taken_for_parts_of_its_words(tmp_path):
    table = pd.DataFrame([["the", 0.5, 0.1], ["cat", 0.2, 0.3]], columns=["word", 0, 1])
    with pytest.raises(UserError, match="index=False"):
        read_vectors(saved(tmp_path, table.to_csv(sep="\t")))


CASED = "Rom 1 0\nhund 2 0\nhund 9 9\nrom 3 0\nÅR 4 0\nHund 5 0\n"


def test_folding_gives_a_word_to_its_first_spelling(tmp_path):
    vectors = read_vectors(saved(tmp_path, CASED))
    assert vectors.index == {"rom": 0, "hund": 1, "år": 3}
    assert vectors.matrix[list(vectors.index.values()), 0].tolist() == [1, 2, 4]


def test_first_counts_distinct_words(tmp_path):
    vectors = read_vectors(saved(tmp_path, CASED), first=3)
    assert (vectors.words, vectors.matrix[:, 0].tolist()) == (["Rom", "hund", "rom"], [1, 2, 3])


@pytest.mark.parametrize("header", ["4 2\n", ""])
@pytest.mark.parametrize("gap", [" ", "\t"])
def test_the_width_shows_where_a_phrase_ends(tmp_path, header, gap):
    words = ["north pole", "north", "apollo 11", "to infinity"]
    rows = "".join(gap.join([word, f"{n}.5", "-0.25\r\n"]) for n, word in enumerate(words))
    vectors = read_vectors(saved(tmp_path, header + rows))
    assert vectors.words == words
    assert vectors.matrix.tolist() == [[n + 0.5, -0.25] for n in range(4)]
    assert vectors["North Pole"].tolist() == [0.5, -0.25]


@pytest.mark.parametrize("row", ["katt 0.1 0.2 0.3", "katt 0.1 0.2 ko 0.3 0.4", "katt 7 1 2"])
def test_too_many_values_make_no_phrase(tmp_path, row):
    with pytest.raises(UserError, match="line 3: 'katt' has"):
        read_vectors(saved(tmp_path, f"2 2\nhund 0.1 0.2\n{row}\n"))


@pytest.mark.parametrize("header", ["2 3\n", ""])
def test_rows_without_words_are_refused_but_a_word_can_be_a_whole_number(tmp_path, header):
    with pytest.raises(UserError, match="numbers and no words"):
        read_vectors(saved(tmp_path, header + "0.1\t0.2\t0.3\n-4e-1\t0.5\t0.6\n"))
    assert read_vectors(saved(tmp_path, header + "7 .1 .2 .3\n12 .4 .5 .6\n")).words == ["7", "12"]


@pytest.mark.parametrize("keep_case", [False, True])
@pytest.mark.parametrize(
    ("language", "word"),
    [("fa", "کتاب\u200cها"), ("tr", "Irak"), ("tr", "İzmir"), ("fr", "l’eau"), ("sv", "ﬁnns")],
)
def test_a_test_word_finds_the_same_word_in_the_file(tmp_path, language, word, keep_case):
    path = saved(tmp_path, f"3 2\nirak 3 4\n\u200c 5 6\n{word} 1 2\n")
    vectors = load(path, language, keep_case=keep_case)
    spelled = spelling_in(vectors, word)
    assert known_vectors(vectors, [spelled])[spelled].tolist() == [1, 2]
    assert "" not in vectors


@pytest.mark.parametrize("is_supervised", [False, True])
def test_version_11_drops_ngrams_only_from_a_classifier(tmp_path, is_supervised):
    import fasttext

    text, path = tmp_path / "text.txt", tmp_path / "old.bin"
    text.write_text("__label__x en hund och en katt springer\n" * 20)
    train = fasttext.train_supervised if is_supervised else fasttext.train_unsupervised
    options = {"dim": 4, "minn": 2, "maxn": 3, "bucket": 50, "epoch": 1, "thread": 1, "verbose": 0}
    train(str(text), **options).save_model(str(path))
    content = path.read_bytes()
    path.write_bytes(content[:4] + (11).to_bytes(4, "little") + content[8:])
    vectors, peer = read_vectors(path), fasttext.load_model(str(path))
    assert peer.get_labels() and (vectors.ngrams is None) == is_supervised
    ours, theirs = (each["hund"] / np.linalg.norm(each["hund"]) for each in (vectors, peer))
    np.testing.assert_allclose(ours, theirs, atol=1e-6)
