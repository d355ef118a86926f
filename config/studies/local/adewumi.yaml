# All sixteen models on the whole Swedish and English text in data/, offline. So that two cores can
# do it, the vectors have 64 dimensions, and each gets one small tagger:
#   ./run --configfile config/studies/adewumi.yaml config/studies/local/adewumi.yaml
name: adewumi-local
mirror: data/mirror
text: {sv: data/corpus/sv/*.txt.gz, en: data/corpus/en/*.txt.gz}

models:
  words: {dim: 64, threads: 1}
  subwords: {dim: 64, threads: 1}

vectors: null # The pretrained ones are downloads of several gigabytes.

ner: {preset: small, repeats: 1, threads: 1, device: cpu}
