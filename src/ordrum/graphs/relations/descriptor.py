"""The relations between a word and the more central words that describe it."""

from ordrum.graphs.relations.relation import OneWay
from ordrum.registry import register


@register
class Descriptor(OneWay):
    """From a word to its primary descriptor: valp to hund."""

    name = "descriptor"
    needs = "descriptors"


@register
class Described(OneWay):
    """From a word to those that it is the primary descriptor of: hund to valp."""

    name = "described"
    needs = "descriptors"
    is_reversed = True


@register
class SecondaryDescriptor(OneWay):
    """From a word to those that narrow its primary descriptor down: valp to unge."""

    name = "secondary-descriptor"
    needs = "secondary_descriptors"
