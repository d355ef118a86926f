"""What vectors say about a text."""
