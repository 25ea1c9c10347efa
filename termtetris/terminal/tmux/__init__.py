"""Leaving tmux for the terminal outside it, and coming back."""
