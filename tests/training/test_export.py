import numpy as np
import pytest
from gensim.models.fasttext import load_facebook_vectors
from sklearn.decomposition import PCA
from training_cases import STEMS, stem_sentences

import ordrum
from ordrum.training.export import remove_top


def test_removing_the_top_equals_a_pca_of_rows_repeated_by_their_weight():
    random = np.random.default_rng(0)
    vectors = (random.normal(size=(20_000, 6)) @ random.normal(size=(6, 6)) + 2).astype(np.float32)
    repeats = random.integers(1, 5, len(vectors))
    pca = PCA(2).fit(np.repeat(vectors.astype(float), repeats, axis=0))
    expected = vectors - pca.inverse_transform(pca.transform(vectors))
    remove_top(vectors, repeats**2, 2)
    np.testing.assert_allclose(vectors, expected, atol=1e-5)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


@pytest.mark.parametrize("engine", ["ordrum", "gensim", "fasttext"])
@pytest.mark.parametrize("keys", [{"export": "sum"}, {"export": "sum", "remove_top": 1}])
def test_unseen_words_lie_among_the_known_ones_by_every_route(tmp_path, engine, keys):
    sentences = stem_sentences()
    vectors = ordrum.train(
        sentences,
        engine=engine,
        preset="thesis",
        subwords=(3, 5),
        buckets=5000,
        dim=16,
        epochs=5,
        threads=1,
        **keys,
    )
    unseen = [stem + "xq" for stem in STEMS]
    ours = np.array([vectors[word] for word in unseen])

    for stem, word in zip(STEMS, unseen, strict=True):
        assert vectors.neighbours(word, 1)[0][0].startswith(stem)
    known = unit(vectors.matrix)
    assert np.mean(unit(ours) @ known.T) == pytest.approx(np.mean(known @ known.T), abs=0.1)

    vectors.save(tmp_path / "v.bin")
    theirs = load_facebook_vectors(str(tmp_path / "v.bin"))
    np.testing.assert_allclose(theirs[vectors.words], vectors.matrix, atol=1e-4)
    np.testing.assert_allclose(theirs[unseen], ours, atol=1e-4)
    np.testing.assert_allclose(vectors.embed(unseen, "mean"), unit(ours), atol=1e-5)
