"""SuperSim (Hengchen and Tahmasebi 2021): Swedish pairs, rated for similarity and relatedness."""

from ordrum.evaluate.tasks.word_pairs import WordPairs
from ordrum.registry import register

RATINGS = ("similarity", "relatedness")


@register
class SuperSim(WordPairs):
    name = "supersim"
    rank = -4
    is_default = True
    downloads = {
        "sv": [f"supersim-superlim-{r}_{part}.tsv" for r in RATINGS for part in ("train", "test")]
    }
    metrics = ("spearman",)

    @property
    def titles(self) -> dict[str, str]:
        return {f"supersim-{rating}": f"SuperSim {rating}" for rating in RATINGS}
