"""Corpora: from files and Wikipedia's dumps to a vocabulary and token ids."""
