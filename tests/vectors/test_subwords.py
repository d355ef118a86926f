import bz2
import gzip
import struct
from pathlib import Path

import fasttext
import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from gensim.test.utils import datapath

from ordrum.errors import UserError
from ordrum.vectors.read import read_vectors

UNSEEN = ["smörgåsbord", "hundarnas", "ö", "日本"]


@pytest.fixture(scope="module")
def gensims(tmp_path_factory):
    path = tmp_path_factory.mktemp("gensim") / "model.bin"
    text = [["hund", "båt", "smörgås", "</s>", "hundar", "bord"]] * 5
    model = FastText(text, vector_size=6, bucket=500, min_count=1, epochs=1, workers=1)
    save_facebook_model(model, str(path))
    return path


@pytest.fixture(params=["gensim", "crime-and-punishment.bin", "lee_fasttext_new.bin"])
def model(request, gensims):
    return gensims if request.param == "gensim" else Path(datapath(request.param))


def mean(peer, word):
    """fasttext-community's `get_word_vector` also scales the mean to unit length."""
    return peer.get_input_matrix()[peer.get_subwords(word)[1]].mean(axis=0)


def test_vectors_are_fasttexts_own(model):
    peer = fasttext.load_model(str(model))
    vectors = read_vectors(model)
    assert vectors.words == peer.words
    np.testing.assert_allclose(vectors.matrix, [mean(peer, word) for word in peer.words], atol=1e-6)
    unseen = [vectors[word] for word in UNSEEN]
    np.testing.assert_allclose(unseen, [mean(peer, word) for word in UNSEEN], atol=1e-6)


@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".bz2", bz2)])
def test_a_compressed_model_gives_the_same(gensims, tmp_path, suffix, packer):
    packed = tmp_path / f"model.bin{suffix}"
    packed.write_bytes(packer.compress(gensims.read_bytes()))
    np.testing.assert_array_equal(read_vectors(packed).matrix, read_vectors(gensims).matrix)
    np.testing.assert_equal(
        *(read_vectors(file).ngrams.means(UNSEEN) for file in (packed, gensims))
    )


def test_without_ngrams_no_word_gets_a_vector(gensims, tmp_path):
    content = bytearray(gensims.read_bytes())
    struct.pack_into("<2i", content, 44, 0, 0)
    (tmp_path / "plain.bin").write_bytes(content)
    peer = fasttext.load_model(str(tmp_path / "plain.bin"))
    np.testing.assert_array_equal(
        read_vectors(tmp_path / "plain.bin").matrix[0], mean(peer, peer.words[0])
    )
    for path in (tmp_path / "plain.bin", Path(datapath("euclidean_vectors.bin"))):
        with pytest.raises(UserError, match="not among the words"):
            read_vectors(path)[UNSEEN[0]]
    assert not read_vectors(gensims).ngrams.means(["", "</s>"]).any()


@pytest.mark.parametrize("size", [10, 100, 190, 300, 5000])
def test_a_truncated_model_is_an_error(gensims, tmp_path, size):
    (tmp_path / "cut.bin").write_bytes(gensims.read_bytes()[:size])
    with pytest.raises(UserError, match=r"cut\.bin: the file is truncated"):
        read_vectors(tmp_path / "cut.bin")
