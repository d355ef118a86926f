# The presets with and without a pretrained encoder, on the Swedish and German text in data/.
# docs/results.md has the outcome.
name: encoder
mirror: data/mirror

corpora:
  swedish: {language: sv, files: [data/corpus/sv/*.txt.gz]}
  german: {language: de, files: [data/corpus/de/*.txt.gz]}

models:
  bernoulli: {preset: thesis, corpora: [swedish]}
  general: {preset: general}
  general+encoder: {preset: general, encoder: true}
  best: {preset: best, corpora: [swedish]}
  best+encoder: {preset: best, corpora: [swedish], encoder: true}

tests:
  wordsim-de: {language: de, pairs: data/checks/wordsim353-german.txt}

evaluate: [supersim, analogy, qvec, ner]
ner: {repeats: 1} # One tagger for each seed of the vectors.
baseline: general
seeds: [1, 2, 3]
