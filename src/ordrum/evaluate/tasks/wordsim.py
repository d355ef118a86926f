"""WordSim-353 (Finkelstein et al. 2002): English pairs."""

from ordrum.evaluate.tasks.word_pairs import WordPairs
from ordrum.graphs.rated_pairs import RATED_PAIR_FILES
from ordrum.registry import register


@register
class WordSim(WordPairs):
    name = "wordsim"
    title = "WordSim-353"
    rank = -3
    is_default = True
    downloads = RATED_PAIR_FILES[name]
