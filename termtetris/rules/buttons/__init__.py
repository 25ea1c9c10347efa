"""Blocks that change what the buttons do."""
