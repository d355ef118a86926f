# A study: what to train, and how to score it. Paths start from the folder that you run in.
# `ordrum run -n` checks this file and lists the jobs. `ordrum run` runs them.
name: mine # The results go to results/mine/, with report.html among them.

corpora:
  # The start of Swedish Wikipedia. Only what is needed is downloaded.
  wiki: {language: sv, wikipedia: latest, max_tokens: 50_000_000}
  # Your own text, in UTF-8, plain or compressed. A blank line ends a document.
  # own: {language: sv, files: [texts/*.txt.gz], min_count: 5}

# The graphs definition, compound, inflection and synonym are built in, for Swedish.
# graphs:
#   mylist: {file: edges.tsv} # Two words and an optional weight a row, in any language.
#   tight: {relation: synonym, strength: 10, ties: [word-word, context-context]}

# Each model is trained on each corpus, once per seed. A setting left out is the thesis's: CBOW,
# dim 100, window 5, negatives 5, subsample 1.0e-5 (more on a small corpus), epochs 15, lambda0 1
# and lambda1 3.5, on one CPU thread.
models:
  word2vec: {engine: gensim}
  bernoulli: {}
  pelp: {graphs: [synonym, inflection]}
  # The best from the text alone. `preset: best` adds lexicons, in Swedish or English:
  # good: {preset: general}
  # One model for each value:
  # wide: {grid: {window: [2, 10]}}
  # One model, whose setting is chosen on the dev split:
  # tuned: {graphs: [synonym], tune: {grid: {lambda1: [3.5, 30, 100]}}}

# Vectors that were trained elsewhere, from a path or a URL.
# vectors:
#   cc: {language: sv, file: cc.sv.300.vec.gz}

# The words that differ between periods or groups, in a corpus that has a column such as the year.
# contrasts:
#   periods: {corpus: own, by: year, cuts: [2010]}

evaluate: [supersim, analogy, qvec] # Also ner, sentences, wordsim and multisimlex. [] only trains.
baseline: word2vec # The others are tested against this one.
seeds: [1] # Use three or more for a result that you publish.
