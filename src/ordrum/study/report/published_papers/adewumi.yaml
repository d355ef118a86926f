citation: >-
  Adewumi, Liwicki and Liwicki 2020, “Exploring Swedish & English fastText embeddings with the
  Transformer”
names: >-
  The model w4s1h0 has window 4, skip-gram and no hierarchical softmax. The paper calls the cc
  vectors Gr, and googlenews GN. Its percentages are shown as fractions.

# What the paper did, as a study. A key that is left out here is shown as assumed.
setup:
  name: paper
  corpora:
    sv: {language: sv, wikipedia: latest, recipe: fasttext, keep_case: false, lemmas: false,
         keep_bots: true, min_count: 5, sample: 1, max_tokens: null}
    en: {language: en, wikipedia: latest, recipe: fasttext, keep_case: false, lemmas: false,
         keep_bots: true, min_count: 5, sample: 1, max_tokens: null}
  models:
    with:
      {engine: fasttext, like_fasttext: true, lambda0: 0, dim: 300, epochs: 10, subsample: 1.0e-4,
       subwords: [3, 6], buckets: 2_000_000, grid_name: "w{window}s{architecture}h{loss}-subwords",
       grid: {window: [4, 8], architecture: {"1": skipgram, "0": cbow},
              loss: {"1": hierarchical-softmax, "0": negative-sampling}}}
    without:
      {engine: fasttext, like_fasttext: true, lambda0: 0, dim: 300, epochs: 10, subsample: 1.0e-4,
       subwords: null, grid_name: "w{window}s{architecture}h{loss}",
       grid: {window: [4, 8], architecture: {"1": skipgram, "0": cbow},
              loss: {"1": hierarchical-softmax, "0": negative-sampling}}}
  vectors:
    cc-sv: {language: sv, recipe: thesis, file: cc.sv.300}
    cc-en: {language: en, recipe: thesis, file: cc.en.300}
    googlenews: {language: en, recipe: thesis, file: GoogleNews-vectors-negative300}
  evaluate: [analogy, wordsim, ner]
  ner: {preset: paper}

texts:
  sv: {source: "Swedish Wikipedia, 2019", tokens: 767_000_000}
  en: {source: "English Wikipedia, 2019", tokens: 4_860_000_000}
vector_sizes: # Words and dimensions.
  {cc-sv: [2_000_000, 300], cc-en: [2_000_000, 300], googlenews: [3_000_000, 300]}
ner_data:
  sv: {format: sic, name: the Stockholm Internet Corpus}
  en: {format: gmb, name: the Groningen Meaning Bank}

figures:
  - name: analogy-sv
    caption: Swedish analogies, accuracy
    language: sv
    task: analogy
    metric: accuracy
    note: &covered >-
      Questions with an unknown word are skipped, which flatters a small vocabulary.
    values:
      sv: {
        w4s1h1-subwords: 0.485, w8s1h1-subwords: 0.455, w4s1h0-subwords: 0.576,
        w8s1h0-subwords: 0.588, w4s0h1-subwords: 0.262, w8s0h1-subwords: 0.274,
        w4s0h0-subwords: 0.381, w8s0h0-subwords: 0.366,
        w4s1h1: 0.471, w8s1h1: 0.417, w4s1h0: 0.621, w8s1h0: 0.620,
        w4s0h1: 0.291, w8s0h1: 0.305, w4s0h0: 0.553, w8s0h0: 0.675,
      }
      external: {cc-sv: 0.652}
  - name: analogy-en
    caption: English analogies, accuracy
    language: en
    task: analogy
    metric: accuracy
    note: *covered
    values:
      en: {
        w4s1h1-subwords: 0.626, w8s1h1-subwords: 0.588, w4s1h0-subwords: 0.744,
        w8s1h0-subwords: 0.698, w4s0h1-subwords: 0.672, w8s0h1-subwords: 0.687,
        w4s0h0-subwords: 0.716, w8s0h0-subwords: 0.710,
        w4s1h1: 0.613, w8s1h1: 0.583, w4s1h0: 0.735, w8s1h0: 0.704,
        w4s0h1: 0.597, w8s0h1: 0.619, w4s0h0: 0.762, w8s0h0: 0.754,
      }
      external: {cc-en: 0.826, googlenews: 0.740}
  - name: wordsim-spearman
    caption: WordSim-353, Spearman
    language: en
    task: wordsim
    metric: spearman
    values:
      en: {
        w4s1h1-subwords: 0.676, w8s1h1-subwords: 0.694, w4s1h0-subwords: 0.743,
        w8s1h0-subwords: 0.736, w4s0h1-subwords: 0.653, w8s0h1-subwords: 0.703,
        w4s0h0-subwords: 0.453, w8s0h0-subwords: 0.495,
        w4s1h1: 0.700, w8s1h1: 0.709, w4s1h0: 0.745, w8s1h0: 0.747,
        w4s0h1: 0.682, w8s0h1: 0.712, w4s0h0: 0.669, w8s0h0: 0.694,
      }
      external: {cc-en: 0.702, googlenews: 0.659}
  - name: wordsim-pearson
    caption: WordSim-353, Pearson
    language: en
    task: wordsim
    metric: pearson
    values:
      en: {
        w4s1h1-subwords: 0.648, w8s1h1-subwords: 0.663, w4s1h0-subwords: 0.699,
        w8s1h0-subwords: 0.700, w4s0h1-subwords: 0.626, w8s0h1-subwords: 0.662,
        w4s0h0-subwords: 0.473, w8s0h0-subwords: 0.511,
        w4s1h1: 0.663, w8s1h1: 0.673, w4s1h0: 0.696, w8s1h0: 0.701,
        w4s0h1: 0.641, w8s0h1: 0.667, w4s0h0: 0.654, w8s0h0: 0.675,
      }
      external: {cc-en: 0.685, googlenews: 0.624}
  - name: ner-sv
    caption: Swedish NER, mean F1 on test
    language: sv
    task: ner
    metric: f1
    splits: [test]
    note: >-
      The paper’s script has faults that ordrum mends, so its figures are no target. Its 95%
      interval on the difference between Gr and w4s1h1 with subwords is [−0.3257, 0.169].
    values:
      sv: {random-table: 0.675, w4s1h0: 0.344, w8s0h1: 0.429, w4s1h1-subwords: 0.649,
           w4s1h0-subwords: 0.591, w8s0h1-subwords: 0.623}
      external: {cc-sv: 0.568}
  - name: ner-en
    caption: English NER, mean F1 on test
    language: en
    task: ner
    metric: f1
    splits: [test]
    note: >-
      The paper’s script has faults that ordrum mends, so its figures are no target. Its 95%
      interval on the difference between Gr and w8s0h0 is [0.0003, 0.1674].
    values:
      en: {random-table: 0.723, w8s0h0: 0.720, w4s0h0: 0.716, w4s1h0: 0.716,
           w4s0h0-subwords: 0.668, w8s1h1-subwords: 0.684}
      external: {cc-en: 0.660}

always: # What, in the paper, and here.
  - - Text
    - fastText’s script, which keeps headings, captions and pages that are not articles.
    - ordrum’s extractor keeps the articles’ prose, so it finds fewer tokens in the same dump.
  - - Training text
    - The script’s shuffled lines.
    - Shuffled pieces of 1,000 tokens, of which up to 200 are held out for the loss.
  - - Swedish analogies
    - The first version of the set.
    - The corrected set, in which 14,029 of 20,638 questions are unchanged.
  - - NER vectors
    - Its published script overwrites the vectors with noise, and never maps words to them.
    - Each word gets its own frozen vector.
  - - NER encoder
    - The script feeds batches with their axes swapped, under a causal mask, and counts padding in
      the loss.
    - Each token sees its whole sentence, and padding is ignored.
  - - NER repeats
    - The script keeps the model between runs while it redraws the split.
    - A new tagger for each repeat, on one split.
  - - NER scoring
    - The script cuts sentences at 75 tokens, which shifts the tags.
    - Whole sentences.
