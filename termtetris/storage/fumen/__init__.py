"""Reads and writes fumen codes, the short texts in which players share boards and sequences of moves."""
