"""Finding a Wikipedia dump, and fetching as much of it as a corpus needs."""
