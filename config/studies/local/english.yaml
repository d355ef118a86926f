# The presets on the English corpus in data/. docs/results.md has the outcome.
name: english
mirror: data/mirror

corpora:
  english: {language: en, files: [data/corpus/en/*.txt.gz]}

models:
  bernoulli: {preset: thesis}
  general: {preset: general}
  best: {preset: best}
  best+encoder: {preset: best, encoder: true}

tests:
  men: {language: en, pairs: data/checks/MEN-TR-3k.txt}

evaluate: [wordsim, multisimlex, analogy]
baseline: best
seeds: [1, 2, 3]
