from dataclasses import replace

import fasttext
import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath

import ordrum
from ordrum import UserError, Vectors
from ordrum.text.policy import TextPolicy

PLAIN = Vectors(["Å", "båt", "10\u00a0000"], [[0.5, -1.25], [3, 4], [0, 1]])


@pytest.mark.parametrize("threads", [1, 3])
def test_gensim_reads_back_values_of_any_size(tmp_path, threads):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(6000, 100)) * 10 ** random.uniform(-30, 30, (6000, 1))
    matrix[:5] = np.array([0, 9.9999999, -0.99999999, 0.099999999, 9.98999])[:, None]
    matrix = matrix.astype(np.float32)
    words = [f"räka{index}" for index in range(6000)]

    Vectors(words, matrix).save(tmp_path / "out.vec", threads)

    read = KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    assert read.index_to_key == words
    assert np.all(
        np.abs(read.vectors - matrix) <= 5.2e-6 * np.abs(matrix).max(axis=1, keepdims=True)
    )


def test_the_text_is_plain(tmp_path):
    Vectors(["å", "b"], [[0.5, -1.25], [0.002, 0]]).save(tmp_path / "out.vec")
    assert (tmp_path / "out.vec").read_bytes().decode() == (
        "2 2\nå 0.500000 -1.250000\nb 2.000000e-03 0.000000e-03\n"
    )


@pytest.mark.parametrize("packing", ["", ".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("suffix", [".vec", ".txt", ".bin"])
def test_we_and_gensim_read_each_format_and_its_bytes_repeat(tmp_path, suffix, packing):
    path, again = (tmp_path / f"{name}{suffix}{packing}" for name in ("ny mapp/v", "again"))
    PLAIN.save(path)
    PLAIN.save(str(again))
    assert path.read_bytes() == again.read_bytes()
    ours, peer = ordrum.load(path), KeyedVectors.load_word2vec_format(path, binary=suffix == ".bin")
    assert ours.words == peer.index_to_key == PLAIN.words
    assert ours.matrix.tolist() == peer.vectors.tolist() == PLAIN.matrix.tolist()


@pytest.fixture(scope="module", params=["foreign", "trained"])
def with_subwords(request):
    if request.param == "foreign":
        return ordrum.load(datapath("crime-and-punishment.bin"))
    text = ["katten jagar hunden och hunden jagar bollen"] * 50
    return ordrum.train(text, dim=8, subwords=[3, 5], buckets=300, export="sum", threads=1)


def test_a_bin_gives_us_gensim_and_fasttext_the_same_known_and_unseen_words(
    with_subwords, tmp_path
):
    with_subwords.save(path := str(tmp_path / "v.bin"))
    # gensim gives the end of a line n-grams, and fastText does not.
    words = [*(word for word in with_subwords if word != "</s>"), "hundarna"]
    expected = [with_subwords[word] for word in words]
    peer = fasttext.load_model(path)
    assert peer.words == with_subwords.words
    means = [peer.get_input_matrix()[peer.get_subwords(word)[1]].mean(axis=0) for word in words]
    ours = ordrum.load(path)
    for found in (means, load_facebook_vectors(path)[words], [ours[word] for word in words]):
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_an_npz_keeps_everything(with_subwords, tmp_path):
    words, policy = ["New York", *with_subwords.words[1:]], TextPolicy("fi", "thesis", True)
    vectors = replace(with_subwords, words=words, policy=policy, edges=np.array([[0, 1]]))
    vectors.save(tmp_path / "v.npz")
    read = ordrum.load(tmp_path / "v.npz")
    assert (read.words, read.policy, read.edges.tolist()) == (words, policy, [[0, 1]])
    for get in (lambda v: (v.matrix, v.counts, v.sides.get("context")), lambda v: v["hundarna"]):
        np.testing.assert_equal(get(read), get(vectors))


@pytest.mark.parametrize(
    ("vectors", "name", "message"),
    [
        (PLAIN, "v.csv", "end the name in .vec"),
        (PLAIN, "v.npz.gz", "end the name in .vec"),
        (PLAIN, "file/v.vec", "no folder that you can write in"),
        (Vectors(["New York"], [[1]]), "v.vec", "can't hold the word 'New York'"),
        (Vectors([""], [[1]]), "v.bin", "can't hold the word ''"),
        (Vectors(["a"], [[1, np.nan]]), "v.vec", "not finite"),
    ],
)
def test_what_cannot_be_saved_is_refused_and_leaves_no_file(tmp_path, vectors, name, message):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=message):
        vectors.save(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
