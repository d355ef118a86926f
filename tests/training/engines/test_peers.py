import hashlib
import os
import resource
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import fasttext
import numpy as np
import pytest
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from training_cases import save_bin

from ordrum.corpus.text import PIECE, Text
from ordrum.errors import UserError
from ordrum.training.engines import fasttext as fasttext_engine
from ordrum.training.engines import gensim as gensim_engine
from ordrum.training.engines.peers import write_lines
from ordrum.training.settings import Settings

ENGINES = {"gensim": gensim_engine, "fasttext": fasttext_engine}
ARCHITECTURES = ["cbow", "skipgram"]
LOSSES = ["negative-sampling", "hierarchical-softmax"]
SMALL = Settings(dim=12, window=3, subsample=0, epochs=2, buckets=2000)
TOPICS, TOPIC_WORDS, DOCUMENT = 4, 10, 50
each_engine = pytest.mark.parametrize("engine", ENGINES)


def text_of(words, ids, documents):
    counts = np.bincount(ids, minlength=len(words))
    return Text(words, counts, ids.astype(np.int32), np.asarray(documents))


def topical_text(tokens=20_000):
    """Each document draws evenly from one topic. Word i has topic i % TOPICS."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abdeklrsåäö"), 5)) for _ in range(TOPICS * TOPIC_WORDS)]
    topics = np.repeat(random.integers(TOPICS, size=tokens // DOCUMENT), DOCUMENT)
    ids = random.integers(TOPIC_WORDS, size=tokens) * TOPICS + topics
    return text_of(words, ids, np.arange(0, tokens + 1, DOCUMENT))


def train(engine, text, scratch, **changes):
    return ENGINES[engine].train(text, replace(SMALL, engine=engine, **changes), scratch)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def neighbours_share_topics(vectors):
    nearest = (unit(vectors) @ unit(vectors).T - 2 * np.eye(len(vectors))).argmax(axis=1)
    return (nearest % TOPICS == np.arange(len(vectors)) % TOPICS).all()


@each_engine
@pytest.mark.parametrize(
    ("architecture", "loss", "subwords"), list(product(ARCHITECTURES, LOSSES, [None, (3, 4)]))
)
def test_every_kind_of_model_learns_the_topics(engine, architecture, loss, subwords, tmp_path):
    text = topical_text()
    model = train(engine, text, tmp_path, architecture=architecture, loss=loss, subwords=subwords)
    assert model.word.shape == (len(text.words), SMALL.dim)
    assert model.word.dtype == np.float32
    assert neighbours_share_topics(model.word)
    assert len(model.epochs) == SMALL.epochs
    assert (model.ngrams is None) == (subwords is None)
    if loss == "hierarchical-softmax":
        assert model.context is None
        # Only the library's own tree, with the right signs, comes near the text's entropy.
        assert model.epochs[-1].loss == pytest.approx(np.log(TOPIC_WORDS), abs=0.12)
    else:
        assert model.context.dtype == np.float32
        best_context = (model.word @ model.context.T).argmax(axis=1)
        assert (best_context % TOPICS == np.arange(len(text.words)) % TOPICS).all()
        # At best, a target is told from the negatives that fall on its topic's other words.
        rivals = SMALL.negatives * (TOPIC_WORDS - 1) / len(text.words)
        least = np.log(1 + rivals) + rivals * np.log(1 + 1 / rivals)
        assert model.epochs[-1].loss == pytest.approx(least, abs=0.1)


@each_engine
@pytest.mark.parametrize("loss", LOSSES)
def test_both_libraries_load_the_bin(engine, loss, tmp_path):
    text = topical_text(4000)
    model = train(engine, text, tmp_path, loss=loss, subwords=(2, 4))
    save_bin(text, model, tmp_path / "model.bin", loss=loss)
    by_fasttext = fasttext.load_model(str(tmp_path / "model.bin"))
    by_gensim = load_facebook_vectors(str(tmp_path / "model.bin"))
    np.testing.assert_allclose(by_gensim[text.words], model.word, atol=1e-6)
    words = [*text.words, "räksmörgås"]
    np.testing.assert_allclose(
        unit([by_fasttext[word] for word in words]),
        unit(by_gensim[words]),
        atol=1e-5,
        equal_nan=False,
    )


@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_gensim_gives_what_its_own_train_gives(subwords, tmp_path):
    text = topical_text()
    ours = train("gensim", text, tmp_path, subsample=1e-3, subwords=subwords, seed=3)
    file = write_lines(text, 3, tmp_path / "plain.txt")
    shared = {"vector_size": 12, "window": 3, "workers": 1, "seed": 3, "sorted_vocab": 0}
    shared |= {"alpha": 0.05, "min_alpha": 0.0002}  # word2vec.c's rate for CBOW
    plain = FastText(max_n=4, bucket=2000, **shared) if subwords else Word2Vec(**shared)
    plain.build_vocab_from_freq(dict(zip(text.words, text.counts.tolist(), strict=True)))
    kept, _ = plain.train(
        corpus_file=str(file.path), total_examples=file.lines, total_words=10**9, epochs=2
    )
    np.testing.assert_allclose(ours.word, plain.wv[text.words], atol=1e-6)
    assert sum(epoch.tokens_kept for epoch in ours.epochs) == kept


@pytest.mark.parametrize("threads", [1, 2, 7, 64])
def test_gensim_meets_every_token_of_a_long_document_once(threads, tmp_path):
    text = topical_text(30_050)
    text = replace(text, documents=np.array([0, len(text.ids)]))
    model = train("gensim", text, tmp_path, threads=threads)
    assert [epoch.tokens_kept for epoch in model.epochs] == [30_050] * SMALL.epochs


@each_engine
@pytest.mark.parametrize("loss", LOSSES)
def test_held_out_text_is_scored_and_never_trained_on(engine, loss, tmp_path):
    text = topical_text(500 * PIECE)
    ids = text.ids.copy()
    start = text.held_out_pieces()[0] * PIECE
    # Topics are mixed here, so a model that learnt them is surprised.
    ids[start : start + PIECE] = np.arange(PIECE) % (len(text.words) + 1)
    text = text_of([*text.words, "undanhållet"], ids, text.documents)
    model = train(engine, text, tmp_path, loss=loss, subsample=1e-3, epochs=1)
    assert model.epochs[-1].held_out_loss > model.epochs[-1].loss + 1
    assert 0 < np.abs(model.word[-1]).max() <= 1 / SMALL.dim


def test_fasttext_trains_a_word_that_looks_like_a_label(tmp_path):
    text = topical_text()
    text = replace(text, words=[f"__label__{word}" for word in text.words])
    assert neighbours_share_topics(train("fasttext", text, tmp_path).word)


def test_fasttext_refuses_its_own_end_of_line_as_a_word(tmp_path):
    text = topical_text(1000)
    with pytest.raises(UserError, match="</s>"):
        train("fasttext", replace(text, words=["</s>", *text.words[1:]]), tmp_path)


@each_engine
def test_the_smallest_text_trains_on_several_threads(engine, tmp_path):
    text = text_of(["ja", "nej"], np.array([0, 1]), [0, 1, 2])
    model = train(engine, text, tmp_path, threads=2, subsample=1e-5)
    assert np.isfinite(model.word).all()
    assert model.epochs[-1].loss is None


@each_engine
def test_divergence_names_the_learning_rate(engine, tmp_path):
    with pytest.raises(UserError, match="`learning_rate`"):
        train(engine, topical_text(), tmp_path, learning_rate=5)


def test_a_bin_that_cannot_be_written_in_full_is_not_left(tmp_path):
    model = train("fasttext", topical_text(1000), tmp_path, subwords=(3, 4))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large.*model\.bin"):
            save_bin(topical_text(1000), model, tmp_path / "out" / "model.bin")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list((tmp_path / "out").iterdir())


def digests(scratch, seed):
    found = []
    for engine in ENGINES:
        model = train(engine, topical_text(4000), scratch, subwords=(3, 4), seed=seed)
        save_bin(topical_text(4000), model, scratch / "model.bin")
        saved = (scratch / "model.bin").read_bytes()
        result = model.word.tobytes() + saved + repr(model.epochs[-1].loss).encode()
        found.append(hashlib.sha256(result).hexdigest())
    return found


def test_a_seed_gives_the_same_bytes_in_a_new_process(tmp_path):
    again = subprocess.run(
        [sys.executable, __file__, tmp_path],
        env={**os.environ, "PYTHONHASHSEED": "123", "PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    assert digests(tmp_path, 1) == again
    assert set(digests(tmp_path, 2)).isdisjoint(again)


if __name__ == "__main__":
    print(*digests(Path(sys.argv[1]), 1))
