"""From a corpus, its graphs and a model's keys to vectors."""
