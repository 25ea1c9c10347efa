"""Blocks for games that are a series of stages or missions."""
