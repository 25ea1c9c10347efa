"""Talks to the terminal: it reads key events and writes cells. All platform code is here, and none of the game."""
