"""The relations between a kind and the broader kind that it belongs to."""

from ordrum.graphs.relations.relation import OneWay
from ordrum.registry import register


@register
class Hypernym(OneWay):
    """From a word to the broader one: puppy to dog."""

    name = "hypernym"
    needs = "hypernyms"


@register
class Hyponym(OneWay):
    """From a word to the narrower ones: dog to puppy."""

    name = "hyponym"
    needs = "hypernyms"
    is_reversed = True
