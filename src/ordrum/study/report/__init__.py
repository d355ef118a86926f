"""From scores and records to one page."""
