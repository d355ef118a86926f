# The demo: every stage, offline, on small made-up Swedish inputs and a real English excerpt.
# A study of your own inherits nothing from this file. config/README.md lists every key.
name: demo
demo: true

corpora:
  swedish: {language: sv, files: [resources/demo/sv.txt]}
  english: {language: en, files: [resources/demo/enwiki.xml.bz2]}
  dated: {language: sv, files: [resources/demo/dated.jsonl]}

graphs:
  pages: {relation: definition, saol_html: resources/demo/saol-pages.zip}

models:
  word2vec: &small
    {engine: gensim, dim: 32, subsample: 1.0e-3, epochs: 10, corpora: [swedish, english]}
  fasttext:
    <<: *small
    engine: fasttext
    architecture: skipgram
    subwords: [3, 6]
    buckets: 50_000
    epochs: 5
    corpora: [swedish]
  bernoulli: {<<: *small, engine: ordrum, corpora: [swedish]}
  pelp:
    <<: *small
    engine: ordrum
    graphs: [definition, compound, inflection, synonym, pages]
    tune: {grid: {lambda1: [3.5, 35]}}
    corpora: [swedish]

# A change is planted in one word: "musen", the mouse, goes from the farm to the school.
contrasts:
  periods: {corpus: dated, by: year, cuts: [2010], top: 3, pairs: [[musen, hunden], [musen, pennan]]}

evaluate: [supersim, wordsim, analogy, qvec, ner]
ner: {built_in: [swedish-ner], epochs: 3}
baseline: word2vec
seeds: [1]

# Generated stand-ins for the downloads.
sources:
  saol14-faksimil.jsonl: resources/demo/saol14-faksimil.jsonl
  folkets_sv_en_public.xml.bz2: resources/demo/folkets_sv_en_public.xml.bz2
  synpairs.xml: resources/demo/synpairs.xml
  saldo_150526.xml.gz: resources/demo/saldo_150526.xml.gz
  WNdb-3.0.tar.gz: resources/demo/WNdb-3.0.tar.gz
  supersim-superlim-similarity_train.tsv: resources/demo/supersim-superlim-similarity_train.tsv
  supersim-superlim-similarity_test.tsv: resources/demo/supersim-superlim-similarity_test.tsv
  supersim-superlim-relatedness_train.tsv: resources/demo/supersim-superlim-relatedness_train.tsv
  supersim-superlim-relatedness_test.tsv: resources/demo/supersim-superlim-relatedness_test.tsv
  sweanalogy_train.tsv: resources/demo/sweanalogy_train.tsv
  sweanalogy_test.tsv: resources/demo/sweanalogy_test.tsv
  wn-data-swe.tab: resources/demo/wn-data-swe.tab
  wn-wikt-swe.tab: resources/demo/wn-wikt-swe.tab
  questions-words.txt: resources/demo/questions-words.txt
  wordsim353.tsv: resources/demo/wordsim353.tsv
  semcor_noun_verb.supersenses.en: resources/demo/semcor_noun_verb.supersenses.en
  train_corpus.txt: resources/demo/train_corpus.txt
  test_corpus.txt: resources/demo/test_corpus.txt
