"""The names in the tables that are no corpus or model of the user's."""

EXTERNAL = "external"
"""The corpus of vectors from elsewhere. Their seed is 0 in paths, and empty in tables."""
RANDOM_TABLE = "random-table"
"""The tagger that learns its own vectors, which every model is compared with."""
SHUFFLED = "+shuffled"
"""Ends the name of a model's control, whose vectors are dealt out among the words at random."""


def is_random_table(model: str) -> bool:
    """Where vectors from elsewhere have several languages, its name ends in the language."""
    return f"{model.lower()}-".startswith(f"{RANDOM_TABLE}-")
