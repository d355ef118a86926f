"""Which words are used differently between periods or groups of documents."""
