"""Turns the bytes that a terminal sends into keys, pastes and replies."""
