"""What the settings of corpora, graphs, models and studies share."""
