"""Decides which piece comes next."""
