"""Blocks that judge a game: COOLs, grades, exams, medals and remarks."""
