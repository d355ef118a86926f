"""From a model's settings, a corpus and graphs to finished vectors."""
