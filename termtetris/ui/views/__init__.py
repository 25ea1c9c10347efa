"""Paints games and matches. A view reads a game and never changes it."""
