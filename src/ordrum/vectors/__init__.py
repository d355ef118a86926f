"""Word vectors, whoever trained them: the object, its queries and its files."""
