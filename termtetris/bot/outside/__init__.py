"""Playing with another program, through the Tetris Bot Protocol."""
