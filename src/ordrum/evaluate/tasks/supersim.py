"""SuperSim (Hengchen and Tahmasebi 2021): Swedish pairs, rated for similarity and relatedness."""

from ordrum.evaluate.tasks.word_pairs import WordPairs
from ordrum.graphs.rated_pairs import RATED_PAIR_FILES
from ordrum.registry import register

RATINGS = ("similarity", "relatedness")


@register
class SuperSim(WordPairs):
    name = "supersim"
    rank = -4
    is_default = True
    downloads = RATED_PAIR_FILES[name]
    metrics = ("spearman",)

    @property
    def titles(self) -> dict[str, str]:
        return {f"supersim-{rating}": f"SuperSim {rating}" for rating in RATINGS}
