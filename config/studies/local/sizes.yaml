# The presets on less text. best.yaml in this folder has them on the whole reference corpus.
name: sizes
mirror: data/mirror

corpora:
  300k: {language: sv, files: [data/corpus/sv/svwiki_2011.txt.gz], max_tokens: 300_000}
  2M: {language: sv, files: [data/corpus/sv/*.txt.gz], sample: 0.1}

models:
  bernoulli: {preset: thesis}
  general: {preset: general}
  best: {preset: best}
  general+encoder: {preset: general, encoder: true, corpora: [300k]}
  best+encoder: {preset: best, encoder: true, corpora: [300k]}

evaluate: [supersim]
baseline: bernoulli
seeds: [1, 2, 3]
