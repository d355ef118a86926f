"""The relations between a kind and the broader kind that it belongs to."""

from ordrum.graphs.relations.relation import OneWay
from ordrum.registry import register


@register
class Hypernym(OneWay):
    """Links a word to the broader kind that it belongs to: puppy to dog."""

    name = "hypernym"
    needs = "hypernyms"


@register
class Hyponym(OneWay):
    """Links a word to its narrower kinds: dog to puppy."""

    name = "hyponym"
    needs = "hypernyms"
    is_reversed = True
