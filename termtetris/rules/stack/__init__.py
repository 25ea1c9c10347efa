"""Blocks that change the stack or the pieces: garbage, bombs, colours and the like."""
