"""The games that the first release recorded, two in each mode."""

import gzip
from functools import cache
from pathlib import Path

from termtetris.storage.matches import MatchPlayback
from termtetris.storage.replays import parse_replay


@cache
def sample_replays():
    packed = Path(__file__).parents[1] / "samples" / "every-mode-1.jsonl.gz"
    return [parse_replay(text, "the sample") for text in gzip.decompress(packed.read_bytes()).decode().splitlines()]


def games_of(playback):
    """Return every player's game."""
    return playback.match.round.games if isinstance(playback, MatchPlayback) else [playback.game]
