"""Input sources for tests."""

from termtetris.play.sources import Source


class Scripted(Source):
    """Plays whatever a function of the game returns."""

    def __init__(self, choose):
        self.choose = choose

    def take(self, game, now):
        return self.choose(game)
