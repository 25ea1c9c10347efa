"""Blocks that give points, and that work out what a clear is worth against an opponent."""
