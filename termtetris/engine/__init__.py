"""The game itself, played one frame at a time. It knows nothing of modes, clocks, files or terminals."""

# Raise this when a fix makes the same setup and inputs give a different game. Older replays then say that they are old.
REVISION = 1
