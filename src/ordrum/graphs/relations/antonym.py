"""The antonym relation."""

from ordrum.graphs.relations.relation import Listed
from ordrum.registry import register


@register
class Antonym(Listed):
    """Links words to their opposites. As in any graph, a prior then pulls them together."""

    name = "antonym"
    needs = "antonyms"
