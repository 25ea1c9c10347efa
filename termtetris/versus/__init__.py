"""Runs a match: a game for each player, the attacks between them, and the decision on who has won."""
