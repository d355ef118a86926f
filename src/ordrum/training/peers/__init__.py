"""gensim and fastText as baselines, on the same tokens as our own engine."""
