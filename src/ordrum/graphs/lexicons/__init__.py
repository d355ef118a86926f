"""From dictionaries to entries."""
