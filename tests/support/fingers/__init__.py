"""Simulated players with human timing, who reach the game through the real parser, keyboard and controller.

`plans` chooses where a piece goes and by which moves, `hands` turns the moves into key presses in time, and
`terminals` turns those into the bytes that a terminal sends. benchmarks/fingers.py reports how the players fare.
"""
