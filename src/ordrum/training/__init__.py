"""From token ids and edges to vectors."""
