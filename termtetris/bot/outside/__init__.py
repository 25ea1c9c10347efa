"""Lets another program play or give advice, through the Tetris Bot Protocol."""
