"""Speeches in which `mus` moves from the farm to the office in 2010, and nothing else moves."""

import numpy as np
import pandas as pd

from ordrum.analysis.contrasts.design import Design
from ordrum.analysis.contrasts.fit import Fit
from ordrum.analysis.contrasts.uses import WordSample

TOPICS = {
    "farm": ["katt", "ost", "lada", "fälla", "svans", "halm", "råtta", "havre"],
    "office": ["dator", "skärm", "klick", "sladd", "fil", "kod", "chef", "knapp"],
    "sea": ["båt", "segel", "våg", "hamn", "fisk", "storm", "kaj", "ankare"],
}


def speeches(count=600, seed=1):
    random, rows = np.random.default_rng(seed), []
    for _ in range(count):
        year, topic = int(random.integers(2004, 2016)), str(random.choice(list(TOPICS)))
        sentences = [list(random.choice(TOPICS[topic], 7)) for _ in range(3)]
        if topic == ("farm" if year < 2010 else "office"):
            sentences[1][3] = "mus"
        text = " ".join(" ".join(words).capitalize() + "." for words in sentences)
        speaker = int(random.integers(30))
        rows.append([year, "SMV"[speaker % 3], f"speaker {speaker}", text])
    return pd.DataFrame(rows, columns=["year", "party", "speaker", "speech"])


def fit_of(vectors, slices, strata=None, clusters=None):
    documents = np.arange(len(vectors))
    strata = np.zeros_like(documents) if strata is None else np.asarray(strata)
    clusters = documents if clusters is None else np.asarray(clusters)
    design = Design(np.asarray(slices), strata, clusters, np.zeros(len(vectors)))
    return Fit(design, WordSample(documents, np.asarray(vectors, float)))
