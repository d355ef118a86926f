# Ahlberg's master's thesis, "Will Svenska Akademiens ordlista improve Swedish word embeddings?"
# The report sets its figures beside ours, and lists how the inputs differ: see docs/studies.md.
# To use your own text instead of Wikipedia, add: --config text='texts/*.txt.gz'
name: ahlberg
published: ahlberg

corpora:
  small: &wikipedia
    language: sv
    wikipedia: latest # The thesis's dump, from 2022, is no longer served.
    keep_bots: true
    recipe: thesis
    min_count: 5
    max_tokens: 50_000_000
  large: {<<: *wikipedia, max_tokens: 200_000_000}

# The thesis read SAOL's web pages, and the built-in graphs read open lexicons. If you have saved
# the pages (docs/saol.md), these lines use them instead:
# graphs:
#   definition: {relation: definition, saol_html: saved-pages/}
#   compound: {relation: compound, saol_html: saved-pages/}
#   inflection: {relation: inflection, saol_html: saved-pages/}

# A model's defaults are the thesis's: CBOW, 100 dimensions, window 5, 5 negatives, subsample 1e-5
# and 15 epochs. There are 36 runs with the trials, so one thread each fills a machine, and a rerun
# gives the same bytes.
models:
  word2vec: {engine: gensim, threads: 4} # Several times slower than the rest, so it gets more.
  bernoulli: {lambda0: 1}
  definition: &pelp
    graphs: [definition]
    tune:
      grid: {lambda0: [1, 2.5, 5], lambda1: [3.5, 7]}
      corpus: small # One choice serves both sizes.
  compound: {<<: *pelp, graphs: [compound]}
  def+comp: {<<: *pelp, graphs: [definition, compound]}
  inflection: {<<: *pelp, graphs: [inflection]}

evaluate: [supersim, qvec-saldo]

# qvec-saldo has the classes of the thesis's QVEC oracle, and takes word forms from SAOL, so it gives
# no verdict on the models with the graph compound or inflection. These lines build an oracle as the
# thesis describes, from SALDO and a corpus with senses, and the report then sets that beside the
# thesis's figures:
# tests:
#   saldo: {language: sv, saldo: saldo20v03.txt, annotated: suc3.xml.bz2}

baseline: bernoulli # PELP without a graph.
seeds: [1] # As in the thesis. A graph's gain is about as large as a change of seed, so add some.
