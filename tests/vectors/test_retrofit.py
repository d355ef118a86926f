import numpy as np
import pytest
from training_cases import edges_of

from ordrum.vectors.retrofit import retrofit


@pytest.mark.parametrize("pull", [0.3, 1, 4])
def test_it_converges_to_the_solution_of_its_linear_system(pull):
    vectors = np.random.default_rng(0).normal(size=(5, 3)).astype(np.float32)
    # Vertex 7 is word 2's context vector, and vertex 8 is word 3's own.
    edges = edges_of((0, 1, 1.0), (0, 7, 3.0), (3, 8, 1.0))
    means = np.array([[0, 0.25, 0.75], [1, 0, 0], [1, 0, 0]])
    expected = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    expected[:3] = np.linalg.solve((1 + pull) * np.eye(3) - pull * means, expected[:3])

    np.testing.assert_allclose(retrofit(vectors, edges, pull, 200), expected, atol=1e-5)
