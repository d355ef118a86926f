import numpy as np
import posterior
import pytest
from posterior import Example
from scipy.optimize import approx_fprime
from training_cases import authors_case, edges_of

TERMS = ["log_prior", "cbow_log_likelihood", "skipgram_log_likelihood"]


def term(name, theta, case):
    if name == "log_prior":
        return posterior.log_prior(theta, case["edges"], case["lambda0"], case["lambda1"])
    return getattr(posterior, name)(theta, case["examples"])


@pytest.mark.parametrize("name", TERMS)
def test_matches_the_authors_library(data, name):
    case = authors_case(data)
    value, gradient = term(name, case["theta"], case)
    assert value == pytest.approx(case["expected"][name][0], abs=1e-8)
    np.testing.assert_allclose(gradient, case["expected"][name][1], atol=1e-8)


@pytest.mark.parametrize("name", TERMS)
def test_gradient_is_the_slope_of_the_value(name):
    theta = np.random.default_rng(0).normal(size=(8, 3))
    case = {
        "edges": edges_of((0, 1, 2.0), (0, 6, 0.5), (5, 7, 1.0)),
        "lambda0": 1.5,
        "lambda1": 3.0,
        "examples": [Example(0, [1, 1, 2], True), Example(3, [0, 3], False)],
    }
    slope = approx_fprime(theta.ravel(), lambda flat: term(name, flat.reshape(8, 3), case)[0])
    np.testing.assert_allclose(term(name, theta, case)[1].ravel(), slope, atol=1e-4)
