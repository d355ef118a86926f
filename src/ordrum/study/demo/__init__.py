"""The small offline inputs of the demo."""
