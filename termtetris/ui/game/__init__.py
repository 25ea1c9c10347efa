"""The scene in which games are played and watched."""
