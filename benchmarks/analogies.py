"""CPU time and result of the analogy and WordSim evaluators, beside gensim's.

python benchmarks/analogies.py ENGLISH.vec

Both start from vectors in memory, and read Google's questions as gensim installs them. Ours
answers by 3CosAdd and 3CosMul, and gensim's by 3CosAdd.
"""

import sys
import time
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath

import ordrum
from ordrum.evaluate.answers import CANDIDATES, Answers, answer_all
from ordrum.testsets.analogies import read_questions

QUESTIONS, WORDSIM = datapath("questions-words.txt"), datapath("wordsim353.tsv")


def ours(vectors: ordrum.Vectors) -> Answers:
    return answer_all(vectors, read_questions([Path(QUESTIONS)]))[0]


def main(path: Path) -> None:
    vectors = ordrum.load(path, "en", first=CANDIDATES, recipe="thesis", subwords=False)
    model = vectors.to_gensim()
    print("{:,} words by {}".format(*vectors.matrix.shape))

    table = ordrum.score(vectors, tests={"rated": {"pairs": WORDSIM}})
    values = table.query("split == 'all'").set_index("metric")["value"]
    peers = model.evaluate_word_pairs(WORDSIM)
    for metric, peer in zip(("pearson", "spearman"), peers, strict=False):
        print(f"{metric:<10}{values[metric]:.6f}, gensim {peer[0]:.6f}")

    ours(vectors)  # Compiles the kernel.
    started = time.process_time()
    correct = ours(vectors)["3cosadd"]
    between = time.process_time()
    accuracy, _ = model.evaluate_word_analogies(QUESTIONS)
    mine, theirs = between - started, time.process_time() - between
    print(f"accuracy  {np.mean(correct):.6f}, gensim {accuracy:.6f}, {len(correct):,} questions")
    print(f"seconds   {mine:.2f}, gensim {theirs:.2f}: {theirs / mine:.0f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
