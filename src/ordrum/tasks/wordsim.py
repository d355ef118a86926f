"""WordSim-353 (Finkelstein et al. 2002): English pairs."""

from ordrum.registry import register
from ordrum.tasks.word_pairs import WordPairs


@register
class WordSim(WordPairs):
    name = "wordsim"
    title = "WordSim-353"
    rank = -3
    is_default = True
    downloads = {"en": ["wordsim353.tsv"]}
