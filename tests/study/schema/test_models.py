import json
from dataclasses import fields

import pytest
import yaml
from pydantic import ValidationError

from ordrum.study.schema.models import StudyModel
from ordrum.training.settings import Settings
from ordrum.training.spec import USUAL_SIZE, ModelSpec, Size

SOFTMAX = "loss: hierarchical-softmax"


def model(keys):
    return StudyModel.model_validate(yaml.safe_load("{" + keys + "}"))


def test_the_defaults_are_the_trainers():
    assert StudyModel().for_language().resolve(USUAL_SIZE, seed=7) == Settings(seed=7)


def test_every_setting_has_a_described_key():
    keys = StudyModel.model_fields
    assert {field.name for field in fields(Settings)} - set(keys) == {"seed"}
    assert all(key.description for key in keys.values())


@pytest.mark.parametrize(
    ("one", "other", "is_same_job"),
    [
        ("", "preset: thesis, dim: 100, window: 5, graphs: [], corpora: [wiki]", True),
        ("graphs: [synonym, compound]", "graphs: [compound, synonym]", True),
        ("preset: best", "preset: best, mix: {synonym: 0.85}", True),
        ("preset: general", "preset: general, dim: 200", True),
        ("preset: best", "preset: best, dim: 200", False),  # Left out, it depends on `encoder`.
        ("", "subsample: 1e-5", False),  # Left out, it depends on the corpus.
        ("preset: general", "preset: general, negatives: 5", False),  # A further training has 10.
        ("start: base", "start: base, dim: 100", False),
    ],
)
def test_a_job_gets_the_keys_that_make_a_difference_and_no_others(one, other, is_same_job):
    specs = [model(keys).for_language("sv") for keys in (one, other)]
    assert (specs[0].given() == specs[1].given()) is is_same_job
    for spec in specs:
        in_the_job = ModelSpec.model_validate_json(json.dumps(spec.given()))
        assert in_the_job.resolve(Size(50_000, 3000)) == spec.resolve(Size(50_000, 3000))


def test_values_reach_the_trainer_as_yaml_users_write_them():
    written = "subsample: 1e-4, learning_rate: 5e-2, subwords: [3, 6], buckets: 50_000, lambda0: 5"
    assert model(written).for_language().resolve(USUAL_SIZE, seed=2) == Settings(
        subsample=1e-4, learning_rate=0.05, subwords=(3, 6), buckets=50_000, lambda0=5, seed=2
    )


@pytest.mark.parametrize(
    "keys",
    [
        "dim: 1024, window: 100, negatives: 100, subsample: 0",
        "graphs: [definition, compound], corpora: [wiki], device: auto, export: sum",
        f"engine: gensim, {SOFTMAX}, subwords: [4, 4]",
        "device: cuda, batch_size: 1000, learning_rate: 0.001",
        "device: auto, backend: torch, batch_size: 1000, learning_rate: 0.001",
        "device: cuda, backend: triton, dim: 1024, window: 7",
        "engine: gensim, noise_exponent: 0, graphs: [], lambda0: 0",
        "engine: fasttext, noise_exponent: 0.5, export: sum, device: cpu",
    ],
)
def test_what_an_engine_can_do_is_accepted_and_survives_a_round_trip(keys):
    accepted = model(keys)
    assert StudyModel.model_validate(accepted.model_dump(exclude_unset=True)) == accepted


@pytest.mark.parametrize(
    "keys",
    [
        "dim: 0",
        "dim: 1025",
        "dim: 2.5",
        "window: 101",
        "negatives: 0",
        "negatives: 101",
        "subsample: 1",
        "subsample: -1e-5",
        "subsample: yes",
        "epochs: yes",
        "learning_rate: 0",
        "lambda1: .inf",
        "lambda0: .nan",
        "subwords: [0, 3]",
        "subwords: [6, 3]",
        "subwords: [3]",
        "threads: 0",
        "device: gpu",
        "backend: jax",
        "batch_size: 0",
        "graphs: [compound, compound]",
        "corpora: []",
        "seed: 1",
    ],
)
def test_a_bad_value_is_refused_at_its_key(keys):
    with pytest.raises(ValidationError) as refusal:
        model(keys)
    assert [error["loc"][0] for error in refusal.value.errors()] == [keys.split(":")[0]]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("engine: gensim, graphs: [compound]", "no prior: remove `graphs`"),
        ("engine: gensim, lambda0: 1", "no prior: remove `lambda0`"),
        ("engine: fasttext, lambda1: 3.5", "no prior: remove `lambda1`"),
        ("engine: fasttext, device: auto", "CPU only"),
        ("engine: fasttext, noise_exponent: 0", "remove `noise_exponent`"),
        ("engine: gensim, backend: torch", "can't honour `backend`"),
        ("backend: numba, device: cuda", "numba runs on the CPU only"),
        ("backend: triton, device: auto", "triton runs on a GPU only"),
        ("backend: triton, device: cuda, dim: 300, window: 16", "a window of 15 at 300"),
        ("batch_size: 1000", "Only torch"),
        ("batch_size: 1000, device: auto", "Only torch"),
        ("learning_rate: 0.05, device: auto", "doesn't suit both"),
        (f"{SOFTMAX}, negatives: 5", "remove `negatives`"),
        (f"engine: gensim, {SOFTMAX}, negatives: 5", "remove `negatives`"),
        (f"engine: gensim, {SOFTMAX}, noise_exponent: 0", "remove `noise_exponent`"),
        (f"engine: fasttext, {SOFTMAX}, export: sum", "no context vectors"),
        ("buckets: 2000000", "add `subwords"),
        ("engine: gensim, subwords: [3, 6], dim: 1024, buckets: 5000000", "4,194,304 buckets"),
    ],
)
def test_a_setting_that_cannot_be_honoured_says_why(keys, reason):
    with pytest.raises(ValidationError, match=reason):
        model(keys)
