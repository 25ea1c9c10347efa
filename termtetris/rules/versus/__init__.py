"""Blocks for matches: rounds, attacks and items."""
