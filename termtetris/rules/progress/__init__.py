"""Blocks for how a game moves on and ends: levels, speed, goals, lives and the credit roll."""
