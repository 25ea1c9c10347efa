"""The screens that follow a game: results, review and rankings."""
