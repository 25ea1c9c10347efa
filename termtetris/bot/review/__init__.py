"""Reviews a finished game, to find its mistakes and to show where its time went."""
