"""Plays a match between two machines, over TCP."""
