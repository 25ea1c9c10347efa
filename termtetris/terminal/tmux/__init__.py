"""Leaves tmux for the terminal outside it, and comes back."""
