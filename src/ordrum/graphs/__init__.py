"""Graphs of related words: from lexicons and users' lists to the edges that training uses."""
