"""Turns key events into a game's input."""
