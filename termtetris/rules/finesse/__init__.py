"""Counting the keys that a placement needs, and the drill that teaches them."""
