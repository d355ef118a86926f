import numpy as np
from sklearn.decomposition import PCA

from ordrum.training.outputs import without_top


def test_removing_the_top_equals_a_pca_of_rows_repeated_by_their_weight():
    random = np.random.default_rng(0)
    vectors = (random.normal(size=(20_000, 6)) @ random.normal(size=(6, 6)) + 2).astype(np.float32)
    repeats = random.integers(1, 5, len(vectors))
    pca = PCA(2).fit(np.repeat(vectors.astype(float), repeats, axis=0))
    expected = vectors - pca.inverse_transform(pca.transform(vectors))
    np.testing.assert_allclose(without_top(vectors, repeats**2, 2), expected, atol=1e-5)
