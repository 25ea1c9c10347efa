"""The board editor, the puzzle maker and the fumen screens."""
