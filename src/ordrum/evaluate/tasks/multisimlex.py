"""Multi-SimLex (Vulić et al. 2020): the same 1,888 pairs, rated for similarity in 12 languages."""

from ordrum.evaluate.tasks.word_pairs import WordPairs
from ordrum.graphs.rated_pairs import RATED_PAIR_FILES
from ordrum.registry import register


@register
class MultiSimLex(WordPairs):
    name = "multisimlex"
    title = "Multi-SimLex"
    rank = -3
    is_default = True
    downloads = RATED_PAIR_FILES[name]
    metrics = ("spearman",)
