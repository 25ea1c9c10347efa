"""The game scene, and the scenes that hold one: a game for one, a match, a demo and a replay."""
