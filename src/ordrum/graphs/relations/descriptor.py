"""The relations between a word and the more central words that describe it."""

from ordrum.graphs.relations.relation import OneWay
from ordrum.registry import register


@register
class Descriptor(OneWay):
    """Links a word to its primary descriptor, a more central word: valp to hund."""

    name = "descriptor"
    needs = "descriptors"


@register
class Described(OneWay):
    """Links a word to the words whose primary descriptor it is: hund to valp."""

    name = "described"
    needs = "descriptors"
    is_reversed = True


@register
class SecondaryDescriptor(OneWay):
    """Links a word to the words that narrow its primary descriptor down: valp to unge."""

    name = "secondary-descriptor"
    needs = "secondary_descriptors"
