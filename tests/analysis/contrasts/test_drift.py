"""Words are measured against what a slice does to all words, and against the right units."""

import numpy as np
import pandas as pd
import pytest

import ordrum
from ordrum import Corpus

TOPICS, WORDS = 8, 15
NAMES = [f"t{topic}w{word}" for topic in range(TOPICS) for word in range(WORDS)]
VOCABULARY = np.array([*NAMES, "the", "lo", "mover"])


@pytest.fixture(scope="module")
def vectors():
    random = np.random.default_rng(1)
    topics = np.repeat(random.normal(size=(TOPICS + 3, 24)), [WORDS] * TOPICS + [1] * 3, axis=0)
    return ordrum.Vectors(VOCABULARY.tolist(), topics + random.normal(size=topics.shape))


def document(random, topic, length=40, lo=0.0):
    """Words of the topic and of all topics, with `the`, and `lo` as the share `lo`."""
    topics = np.where(random.random(length) < 0.6, topic, random.integers(TOPICS, size=length))
    words = VOCABULARY[topics * WORDS + random.integers(WORDS, size=length)]
    words[random.random(length) < 0.1] = "the"
    words[random.random(length) < lo] = "lo"
    return words.tolist()


def contrast(vectors, lo=0.0, late_topics=None, seed=1, **keys):
    """`mover` goes from the first topic to the second in 2010."""
    random = np.random.default_rng(seed)
    years, texts = random.integers(2006, 2014, 1200), []
    for year in years:
        topic = random.choice(TOPICS, p=late_topics if year >= 2010 else None)
        texts.append(document(random, topic, lo=lo(year) if callable(lo) else lo * (year >= 2010)))
        if topic == (year >= 2010):
            texts[-1][20] = "mover"
    corpus = Corpus.from_texts(texts, metadata={"year": years}, threads=1)
    return ordrum.contrast(corpus, "year", cuts=2010, vectors=vectors, top=0, threads=1, **keys)


@pytest.fixture(scope="module")
def drifted(vectors):
    return contrast(vectors, lo=0.3)


def test_a_drift_of_all_words_is_no_finding_about_any_and_hides_none(vectors, drifted):
    others = (contrast(vectors, lo=0.3, seed=seed).table for seed in (2, 3))
    table = pd.concat([drifted.table, *others]).set_index("word")
    assert 0.02 < (table.p[NAMES] < 0.05).mean() < 0.09
    assert abs(table.distance[NAMES].median()) < 0.01
    assert drifted.table.word[0] == "mover" and drifted.table.low[0] > 0.5


def test_the_drift_is_reported_once(vectors, drifted):
    [[distance, low, high, typical]] = drifted.drift.to_numpy()
    assert 0.01 < low < distance < high and abs(typical) < 0.01
    assert f"{distance:.3f}" in drifted.describe_drift()
    assert contrast(vectors, words="the").drift.low[0] == 0


def test_a_drift_moves_no_word_on_an_axis_and_no_cosine(drifted):
    places = drifted.axis(NAMES[::5], low=NAMES[30:45], high=NAMES[45:60])
    moves = places.groupby("word").cosine.diff().dropna()
    assert abs(moves.median()) < 0.05 and abs(places.typical[1] - places.typical[0]) < 0.05
    cosines = pd.concat(drifted.cosine(a, b) for a, b in zip(NAMES[:20], NAMES[60:80], strict=True))
    assert abs(cosines.cosine[1].mean() - cosines.cosine[0].mean()) < 0.05


def test_a_path_does_not_follow_a_drift_that_grows_inside_the_periods(vectors):
    result = contrast(vectors, lo=lambda year: 0.06 * (year - 2006), words="the")
    paths = pd.concat(map(result.path, NAMES[::6])).groupby("time").position.mean()
    assert paths.abs().max() < 0.05
    assert np.sign(result.path("mover").position).tolist() == [-1] * 4 + [1] * 4


def test_a_word_that_rises_everywhere_is_no_context_word(drifted):
    contexts = [dict(drifted.evidence(word).slices[1].contexts) for word in NAMES[::6]]
    assert sum("lo" in found for found in contexts) <= 2


def test_more_of_one_topic_is_no_drift_of_the_words_of_the_others(vectors):
    """Less each period's mean use, every word would seem to leave that topic."""
    table = contrast(vectors, late_topics=[0.1] * 7 + [0.3]).table.set_index("word")
    assert table.distance[NAMES].median() < 0.015


def test_the_commonest_english_words_stay_where_they_are(data):
    corpus = Corpus.read(data / "dated/sotu.jsonl.gz", "en", threads=1, sample=0.5)
    result = ordrum.contrast(corpus, "year", cuts=1914, words=corpus.words[:400], top=0, threads=1)
    ranks = result.table.set_index("word").distance.rank(pct=True)
    assert ranks[["the", "of", "and"]].max() < 0.1
    places = result.axis(corpus.words[:60], ["he", "his", "man"], ["she", "her", "women"])
    assert abs(places.groupby("word").cosine.diff().median()) < 0.05


def write_files(folder, counts, seed=1):
    """Each file has a mix of topics of its own, and the folders mean nothing."""
    random = np.random.default_rng(seed)
    for name, count in counts.items():
        (folder / name).mkdir()
        for number in range(count):
            topics = random.choice(TOPICS, 800 // count, p=random.dirichlet([0.3] * TOPICS))
            text = "\n\n".join(" ".join(document(random, topic)) for topic in topics)
            (folder / name / f"{number}.txt").write_text(text)
    return Corpus.read(folder, threads=1)


def test_the_paragraphs_of_a_file_count_as_one(vectors, tmp_path):
    corpus = write_files(tmp_path, {"a": 10, "b": 10})
    corpus.metadata["group"] = corpus.metadata.pop("folder")
    result = ordrum.contrast(corpus, "group", vectors=vectors, top=0, threads=1)
    assert (result.table.p < 0.05).mean() < 0.15 and result.table.q.min() > 0.05
    assert result.slices[["unit", "units"]].to_numpy().tolist() == [["file", 10]] * 2
    assert "each file" in repr(result)


def test_a_slice_with_few_files_is_cut_into_runs_and_a_table_keeps_its_rows(vectors, tmp_path):
    write_files(tmp_path, {"a": 1, "b": 5})
    (tmp_path / "c").mkdir()
    random = np.random.default_rng(2)
    rows = pd.DataFrame({"text": [" ".join(document(random, 0)) for _ in range(30)]})
    rows.to_csv(tmp_path / "c/rows.csv", index=False)
    corpus = Corpus.read(tmp_path, threads=1)
    result = ordrum.contrast(corpus, "folder", vectors=vectors, words="the", threads=1)
    units = [["run of paragraphs", 20], ["file", 5], ["document", 30]]
    assert result.slices[["unit", "units"]].to_numpy().tolist() == units
