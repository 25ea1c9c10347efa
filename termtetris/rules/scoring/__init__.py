"""Blocks that give points, and the attack that a clear is worth."""
