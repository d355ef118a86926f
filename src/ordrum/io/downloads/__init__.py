"""Where third-party files come from, and how they are fetched."""
