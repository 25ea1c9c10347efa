"""Reviewing a finished game: its mistakes, and where its time went."""
