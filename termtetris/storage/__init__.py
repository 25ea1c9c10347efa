"""Keeps what lasts from one game to the next: settings, records and replays."""
