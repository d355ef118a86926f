"""The antonym relation."""

from ordrum.graphs.relations.relation import Listed
from ordrum.registry import register


@register
class Antonym(Listed):
    """Opposites. The weights are positive, as in any graph, so a prior pulls them together."""

    name = "antonym"
    needs = "antonyms"
