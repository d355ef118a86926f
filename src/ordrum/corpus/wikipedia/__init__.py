"""Finding and fetching a Wikipedia dump, and turning its wikitext into prose."""
