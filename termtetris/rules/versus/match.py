"""What makes a mode a match: its rounds, and a ladder of rivals."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.attacks import Attack, RivalBeaten
from termtetris.engine.block import Block, Readout
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.params import COUNT, DELAY, NAME, Choice, Curve, Invalid, Number, optional, param, required
from termtetris.rules.counters import CounterName
from termtetris.rules.progress.goals import towards

MOST_PLAYERS = 4
_NEXT_RIVAL_FRAMES = 90


class MatchRules(Block):
    """Several players. A round goes to the first who clears the game, or else to the last one left."""

    reads = ()
    writes = ()

    players = param(Number(2, MOST_PLAYERS), 2, "How many play, unless they choose otherwise.")
    fewest = param(Number(2, MOST_PLAYERS), 2, "How many it needs.")
    most = param(Number(2, MOST_PLAYERS), MOST_PLAYERS, "How many it takes.")
    wins = param(Number(1, 9), 1, "Rounds that win the match.")
    at_time_up = param(
        CounterName("rank", "draw"), "rank", "What decides when time runs out. `rank` is the first of `rank_by`."
    )
    shares = param(
        Choice("nothing", "queue", "well"),
        "nothing",
        "All draw from one queue; or all play in one well, and win or lose together.",
    )
    cpu = param(NAME, "casual", "The bot's skill, unless the player picks another.")

    def check(self) -> None:
        if not self.fewest <= self.players <= self.most:
            raise Invalid(f"this has to lie between `fewest` and `most`; use {self.fewest} to {self.most}", "players")

    def help_terms(self) -> dict[str, str]:
        terms = {}
        if self.shares == "queue":
            terms["Next"] = "One queue for all: whoever is ready first takes the piece."
        elif self.shares == "well":
            terms["Well"] = "You win or lose together. Your pieces pass through each other."
        if self.wins > 1:
            terms["Rounds"] = f"The first to win {self.wins} has the match."
        return terms


class Ladder(Block):
    """The second player is one rival after another: each top-out of theirs raises the level and wipes their well."""

    reads = ("level", "score")
    writes = ("level", "score")

    rivals = param(Number(1, 999), 20, "Beating this many clears the game.")
    bonus = param(COUNT, 0, "Points for beating one, times the level.")
    pace = required(Curve(DELAY), "The fewest frames from one of the rival's pieces to the next, by the level.")
    clear_delay = optional(Curve(DELAY), "Frames added when it clears, by the level.")

    def start(self, game: Game) -> None:
        game.counters["level"] = 1

    def on_lock(self, game: Game, lock: Locked) -> None:
        if game.player:
            clear_frames = self.clear_delay.at(game.level) if self.clear_delay and lock.rows else 0
            due = max(game.seat.spawned_at + self.pace.at(game.level), game.frame)
            game.schedule_clear(game.frame + clear_frames)
            game.schedule_spawn(due + clear_frames)

    def on_end(self, game: Game) -> None:
        if game.player and game.outcome == "topped_out":
            game.revive(game.field.wiped(), _NEXT_RIVAL_FRAMES)
            game.send(Attack(RivalBeaten(), target=0))
            game.counters["level"] = min(game.level + 1, self.rivals)

    def on_attack(self, game: Game, attack: Attack) -> None:
        if not isinstance(attack.payload, RivalBeaten):
            return
        game.counters["score"] = game.counters.get("score", 0) + self.bonus * game.level
        if game.level == self.rivals:
            game.end("cleared")
        else:
            game.counters["level"] += 1
            game.say(f"RIVAL {game.level}", "good", "level")

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield towards("Rival", game.level, self.rivals, order=10, key="rival")
