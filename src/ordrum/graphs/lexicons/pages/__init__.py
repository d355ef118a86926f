"""SAOL's web pages and answers."""
