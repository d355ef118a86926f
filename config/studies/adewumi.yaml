# Adewumi, Liwicki and Liwicki 2020, "Exploring Swedish & English fastText embeddings with the
# Transformer". At full size this is work for a cluster: docs/studies.md has estimates.
# To use your own text instead of Wikipedia, add: --config text='{sv: sv/*.txt, en: en/*.txt}'
name: adewumi
published: adewumi

corpora:
  sv: &wikipedia
    language: sv
    wikipedia: latest # The paper's dumps, from 2019, are no longer served.
    recipe: fasttext
    keep_bots: true # As fastText's script does.
    min_count: 5
  en: {<<: *wikipedia, language: en}

# Sixteen models a language, with the paper's names: w4s1h0 has window 4, skip-gram, and no
# hierarchical softmax. The negatives, the learning rate and the buckets are fastText's defaults.
models:
  words: &fasttext
    engine: ordrum # For the fastText library itself, which is far slower: fasttext
    like_fasttext: true
    lambda0: 0 # fastText has no prior.
    device: cpu # `cuda` asks for a GPU.
    dim: 300
    epochs: 10
    subsample: 1.0e-4 # fastText's default.
    threads: 16
    grid:
      window: {w4: 4, w8: 8}
      architecture: {s1: skipgram, s0: cbow}
      loss: {h1: hierarchical-softmax, h0: negative-sampling}
    grid_name: "{window}{architecture}{loss}"
  subwords:
    <<: *fasttext
    subwords: [3, 6]
    grid_name: "{window}{architecture}{loss}-subwords"

# The paper's Gr, fastText's Common Crawl vectors (CC BY-SA 3.0), and its GN.
vectors:
  cc-sv: {language: sv, recipe: thesis, file: "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.sv.300.bin.gz"}
  cc-en: {language: en, recipe: thesis, file: "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.en.300.bin.gz"}
  # GoogleNews has no stable address. Put the file in the folder that you run in, and add:
  # googlenews: {language: en, recipe: thesis, file: GoogleNews-vectors-negative300.bin.gz}

evaluate: [analogy, wordsim, ner]

ner:
  preset: paper # With the layers, heads and optimiser that its search chose.
  repeats: 5
  threads: 8
  device: auto # On a cluster, `cuda` asks for a GPU.
  built_in: [swedish-ner, gmb]
  # The paper's Swedish data is the Stockholm Internet Corpus, and the Swedish NER corpus stands in
  # for it. If you have SIC (version 1 or 2), make `built_in` [gmb], and add:
  # data:
  #   sic: {language: sv, train: sic2.xml.bz2, format: sic}
  # To repeat the paper's search as well:
  # search: {trials: 45}

baseline: w4s1h0-subwords # The nearest to the defaults of `fasttext skipgram`.
seeds: [1]
