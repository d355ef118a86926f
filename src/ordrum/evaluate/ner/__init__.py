"""Named-entity recognition: from tagged sentences and vectors to a tagger's scores."""
