"""The first tests each guard against a fault of the script that Adewumi et al. published."""

from dataclasses import replace

import fasttext
import numpy as np
import pytest
import torch
from ner_cases import TINY, planted_splits, planted_words, sentence

import ordrum
from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import TaggedSentence
from ordrum.evaluate.ner.scores import count_entities, value
from ordrum.evaluate.ner.settings import NerSettings
from ordrum.evaluate.ner.tagger import Encoding, Tagger, padded, shape, shuffled_groups, sinusoids
from ordrum.evaluate.ner.training import Repeats, score_taggers, summed_loss, train_tagger
from ordrum.evaluate.ner.words import UNKNOWN, random_table, token_vectors
from ordrum.evaluate.result import Variant

SPLITS = planted_splits()
WORDS = planted_words(SPLITS)
ENCODING = Encoding(SPLITS.train, WORDS)
SHORT, LONG = (choose(SPLITS.dev, key=lambda tagged: len(tagged.tags)) for choose in (min, max))


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def trained():
    return train_tagger(SPLITS.train, SPLITS.dev, WORDS, TINY, seed=1)


@pytest.fixture(params=["convolution", "sinusoidal"])
def tagger(request):
    torch.manual_seed(1)
    return Tagger(ENCODING, replace(TINY, positions=request.param))


def batch(*sentences):
    return padded(ENCODING.encode(sentences), "cpu")


def f1(trained, sentences):
    return value("f1", count_entities(sentences, [trained.tag(sentences)]))


def result(words=WORDS, splits=SPLITS, **changes):
    repeats = replace(Repeats(TINY, 2, seed=1), **changes)
    return score_taggers(Variant("ner", "ner", "NER"), repeats, splits, words, 1)


def read_words(tokens, file):
    return token_vectors(tokens, ordrum.load(file, "sv", recipe="thesis"))


def test_the_vectors_are_neither_overwritten_nor_trained(trained):
    assert np.array_equal(trained.tagger.table.weight, planted_words(SPLITS).frozen)


def test_each_token_gets_the_vector_of_its_own_word(tmp_path):
    (tmp_path / "own.vec").write_text("4 2\npost 0 7\nMalmö -3 4\ne 2 0\nmalmö 1 1\n")
    tagged = sentence("MALMÖ okänd e-post post .")
    words = read_words(tagged.tokens, tmp_path / "own.vec")
    encoding = Encoding([tagged], words)
    seen = Tagger(encoding, TINY).table(padded(encoding.encode([tagged]), "cpu").words)[0]
    directions = [[-0.6, 0.8], [0, 0], [0.5**0.5] * 2, [0, 1], [0, 0]]
    np.testing.assert_allclose(seen, np.array(directions) * 2**0.5, atol=1e-6)


@pytest.mark.parametrize("training", [True, False])
def test_a_sentence_sees_neither_its_batch_nor_its_padding(tagger, training):
    with torch.set_grad_enabled(training):
        tagger.train(training)
        together = tagger(batch(LONG, SHORT))[1, : len(SHORT.tags)]
        torch.testing.assert_close(together, tagger(batch(SHORT))[0])


def test_the_first_token_sees_the_last(tagger):
    changed = LONG._replace(tokens=(*LONG.tokens[:-1], "unknown"))
    first, second = tagger(batch(LONG, changed))[:, 0]
    assert (first - second).abs().max() > 1e-3


def test_padding_is_not_in_the_loss(tagger):
    both, long, short = (
        summed_loss(tagger(part), part) for part in (batch(LONG, SHORT), batch(LONG), batch(SHORT))
    )
    torch.testing.assert_close(both, long + short)


def test_a_repeat_starts_fresh(trained):
    assert train_tagger(SPLITS.train, SPLITS.dev, WORDS, TINY, seed=1).epochs == trained.epochs
    first, second = (r["train_loss"] for r in result().details["repeats"])
    assert first != second
    assert second[0] > 5 * first[-1]


def test_a_long_sentence_is_scored_whole(trained):
    joined = TaggedSentence(*(sum(column, ()) for column in zip(*SPLITS.test, strict=True)))
    sentences = [joined, *SPLITS.dev]
    assert len(joined.tokens) > 200
    assert [len(tags) for tags in trained.tag(sentences)] == [len(s.tags) for s in sentences]
    assert f1(trained, [joined]) > 0.95


def test_only_the_real_vectors_tag_words_that_training_lacks():
    table = random_table(SPLITS.train, SPLITS.tokens)
    real, shuffled, random = (
        next(s for s in result(**how).scores if s.split == "test")
        for how in ({}, {"shuffled": True}, {"words": table})
    )
    assert real.value > 0.95 and shuffled.value < 0.4 and random.value < 0.4
    assert real.covered == shuffled.covered == real.total and random.covered == 0


def test_the_random_table_learns_its_words():
    table = random_table(SPLITS.train, SPLITS.tokens)
    assert f1(train_tagger(SPLITS.train, SPLITS.train, table, TINY, 1), SPLITS.train) > 0.95


def test_shuffling_keeps_the_vectors_and_the_unknown_row():
    shuffled = WORDS.shuffled(1).frozen
    assert sorted(map(tuple, shuffled)) == sorted(map(tuple, WORDS.frozen))
    assert not shuffled[UNKNOWN].any() and np.mean(shuffled == WORDS.frozen) < 0.05


@pytest.mark.parametrize(("select", "merit"), [("f1", "dev_f1"), ("loss", "dev_loss")])
def test_the_best_dev_epoch_is_kept(select, merit):
    # With its types swapped, `dev` gets worse as the tagger learns.
    swap = {"B-PER": "B-LOC", "B-LOC": "B-PER", "O": "O"}
    dev = [tagged._replace(tags=tuple(map(swap.get, tagged.tags))) for tagged in SPLITS.dev]
    settings = replace(TINY, select=select, learning_rate=0.004, epochs=8)
    trained = train_tagger(SPLITS.train, dev, WORDS, settings, 1)
    curve = [getattr(epoch, merit) for epoch in trained.epochs]
    assert curve[trained.best] == (max if select == "f1" else min)(curve) != curve[-1]
    with torch.no_grad():
        loss = summed_loss(trained.tagger(batch(*dev)), batch(*dev)).item()
    tokens = sum(len(tagged.tags) for tagged in dev)
    assert loss / tokens == pytest.approx(trained.epochs[trained.best].dev_loss, rel=1e-4)


def test_the_test_sentences_change_nothing_on_dev():
    other = replace(SPLITS, test=[sentence("A-1/B-NEW ?")] * 30)
    ours, theirs = (result(splits=s, count=1) for s in (SPLITS, other))
    assert ours.details["repeats"][0]["dev_loss"] == theirs.details["repeats"][0]["dev_loss"]


def test_a_result_is_repeatable_and_its_items_give_its_score(tmp_path):
    first = result(shuffled=True)
    first.save(tmp_path / "a.json")
    result(shuffled=True).save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    items = first.items["ner"]
    test = np.array(items["split"]) == "test"
    gold, found, correct = (
        np.array(items[k])[..., test].sum(-1) for k in ("gold", "found", "correct")
    )
    score = next(s for s in first.scores if (s.split, s.metric) == ("test", "f1"))
    assert score.value == pytest.approx(np.mean(2 * correct / (gold + found)))
    example = first.details["example"]
    assert np.shape(example["tags_by_epoch"]) == (TINY.epochs, len(example["tokens"]))


def test_scoring_leaves_the_callers_torch_as_it_was():
    state = torch.get_rng_state()
    repeats = Repeats(replace(TINY, epochs=1), 1, seed=7)
    score_taggers(Variant("ner", "ner", "NER"), repeats, SPLITS, WORDS, threads=2)
    assert torch.get_num_threads() == 1
    assert torch.equal(torch.get_rng_state(), state)


def test_divergence_stops_the_job():
    with pytest.raises(UserError, match="diverged"):
        train_tagger(SPLITS.train, SPLITS.dev, WORDS, replace(TINY, learning_rate=1e30), 1)


def test_the_papers_tagger_learns():
    settings = NerSettings(preset="paper", width=12, feed_forward=12, epochs=3).tagger("sv")
    first, *_, last = train_tagger(SPLITS.train, SPLITS.dev, WORDS, settings, 1).epochs
    assert last.dev_loss < first.dev_loss


def test_subwords_give_an_unseen_word_fasttexts_vector(tmp_path):
    text, binary = tmp_path / "text.txt", tmp_path / "own.bin"
    text.write_text("katten jagar hunden\n" * 20)
    model = fasttext.train_unsupervised(str(text), dim=4, bucket=10, epoch=1, thread=1, verbose=0)
    model.save_model(str(binary))
    words = read_words(["Katterna", "hunden"], binary)
    expected = model["katterna"] / np.linalg.norm(model["katterna"]) * 4**0.5
    np.testing.assert_allclose(words.frozen[words.rows["Katterna"]], expected, atol=1e-5)


def test_vectors_of_no_word_are_refused(tmp_path):
    (tmp_path / "own.vec").write_text("1 2\nkissa 0 7\n")
    with pytest.raises(UserError, match=r"own\.vec: no word of the NER data"):
        read_words(["katt"], tmp_path / "own.vec")


def test_an_epoch_has_each_sentence_once_and_a_long_one_alone():
    lengths = [5] * 99 + [2000]
    groups = shuffled_groups(lengths, 32, np.random.default_rng(1))
    assert sorted(place for group in groups for place in group) == list(range(100))
    assert sorted(map(len, groups)) == [1, 3, 32, 32, 32]


def test_shapes():
    tokens = ["Åsa", "EU", "EU:s", "e-post", "1990", "19", ","]
    assert list(map(shape, tokens)) == ["Xx", "XX", "XX:x", "x-x", "dddd", "dd", ","]


def test_sinusoids_follow_the_formula():
    angle = 7 / 10_000 ** (4 / 10)
    assert sinusoids(8, 10)[7, 4:6].tolist() == pytest.approx([np.sin(angle), np.cos(angle)])
