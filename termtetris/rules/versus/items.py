"""Two ways to come by a trick: an item piece, or a power paid for with orbs."""

from __future__ import annotations

from collections.abc import Iterator

from termtetris.engine.attacks import Attack, ItemActing, Stun, TrickGift
from termtetris.engine.block import Readout
from termtetris.engine.buttons import ACTION
from termtetris.engine.events import Locked
from termtetris.engine.game import Game
from termtetris.engine.pieces import Face, Piece
from termtetris.params import (
    COUNT,
    DELAY,
    NAME,
    Choice,
    Invalid,
    ListOf,
    Number,
    TableOf,
    optional,
    param,
    required,
    within,
)
from termtetris.rules.versus.field_edits import remarked
from termtetris.rules.versus.tricks import Tricks, halt

_ITEM = "item:"


class Items(Tricks):
    """When the gauge is full, the next piece is an item. Clearing a row with part of it fires it."""

    reads = ("level",)
    writes = ("items", "orbs", "absorbing", "reversed")

    gauge = param(Number(1, 999), 20, "Pieces that fill the gauge. They do not count while the player's own item acts.")
    per_line = param(Number(0, 99), 0, "What a cleared line adds to it.")
    at_levels = param(TableOf(COUNT), {}, "In place of the gauge: tricks that come once, each with its level.")

    def check(self) -> None:
        within("at_levels", TableOf(COUNT, self.tricks).parse, self.at_levels)
        if not self.at_levels and not any(trick.weight for trick in self.tricks.values()):
            raise Invalid("no trick can be drawn; give one a weight", "tricks")

    def start(self, game: Game) -> None:
        super().start(game)
        game.counters["items"] = self.filled = 0
        self.drawn: tuple[str, ...] = ()  # none comes again until all have
        self.due = tuple(sorted((level, name) for name, level in self.at_levels.items() if level >= game.level))
        self.latest = self.firing = ""
        self.under: frozenset[int] = frozenset()  # the players who have been told that their item acts here
        self.acting: frozenset[int | None] = frozenset()  # the players on whom this one's does

    def on_spawn(self, game: Game) -> None:
        super().on_spawn(game)
        self.filled += self.filled < 0 or not self.acting
        if self.due and game.level >= self.due[0][0]:
            self._give(game, self.due[0][1])
            self.due = self.due[1:]
            game.say("Item piece next", "good")
        elif self.filled >= self.gauge and not self.at_levels:
            self._give(game, self._draw(game))

    def _give(self, game: Game, name: str) -> None:
        self.filled, self.latest = -1, name  # the item's own entry leaves the gauge empty
        game.replace_piece(0, game.seat.queue[0]._replace(mark=_ITEM + name))

    def _draw(self, game: Game) -> str:
        weights = {name: trick.weight for name, trick in self.tricks.items() if trick.weight}
        self.drawn = self.drawn if len(self.drawn) < len(weights) else ()
        luck = game.random("items", sum(weight for name, weight in weights.items() if name not in self.drawn))
        for name, weight in weights.items():
            luck -= 0 if name in self.drawn else weight
            if luck < 0:
                break
        self.drawn += (name,)
        return name

    def on_lock(self, game: Game, lock: Locked) -> None:
        self.filled += lock.lines * self.per_line * (self.filled >= 0)
        marks = [cell.mark for y in lock.rows for cell in game.field.grid[y] if cell and cell.mark.startswith(_ITEM)]
        if marks:
            self.firing = marks[0].removeprefix(_ITEM)
            game.counters["items"] += 1
        self._forget_lost(game)

    def _forget_lost(self, game: Game) -> None:
        seat, mark = game.seat, _ITEM + self.latest
        pieces = (*seat.queue, seat.held, seat.falling.piece if seat.falling else None)
        if self.latest and not (any(piece and piece.mark == mark for piece in pieces) or game.field.marked(mark)):
            self.latest = ""

    def on_attack(self, game: Game, attack: Attack) -> None:
        if isinstance(attack.payload, ItemActing):
            self.acting = self.acting | {attack.sender} if attack.payload.acting else self.acting - {attack.sender}
        super().on_attack(game, attack)
        self._forget_lost(game)

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        if self.firing:
            game.set_field(remarked(game.field, "item", ""))
        return super().on_clear(game, rows)

    def on_frame(self, game: Game) -> None:
        if self.firing and not game.seat.is_clearing:
            name, self.firing = self.firing, ""
            self.use(game, name)
            self._forget_lost(game)
        super().on_frame(game)
        self._report(game, self.casters())

    def on_end(self, game: Game) -> None:
        super().on_end(game)
        self._report(game, frozenset())

    def _report(self, game: Game, casters: frozenset[int]) -> None:
        """Only the player that an item is done to knows when it is over."""
        changed, self.under = casters ^ self.under, casters
        for player in sorted(changed):
            game.send(Attack(ItemActing(player in casters), target=player))

    def help_terms(self) -> dict[str, str]:
        return {"{item}": "An item piece. Clear a row with part of it to fire what ITEM names."} | super().help_terms()

    def mark_tips(self, game: Game) -> dict[str, str]:
        return {} if game.counters["items"] else {"item": "item: clear it"}

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        if game.outcome is not None:
            return
        name = self.tricks[self.latest].title if self.latest else "none"
        if not self.at_levels:
            yield Readout("Item", name, 1.0 if self.filled < 0 else self.filled / self.gauge, order=12, key="item")
        elif self.latest:
            yield Readout("Item", f"{name}: clear it", order=12, key="item")
        elif self.due:
            yield Readout("Item", f"{self.tricks[self.due[0][1]].title} at {self.due[0][0]}", order=12, key="item")


class Powers(Tricks):
    """Some pieces carry an orb, and clearing it collects it. The action key spends them on a character's power."""

    reads = ()
    writes = ("orbs", "absorbing", "reversed")

    characters = required(TableOf(ListOf(NAME, 1, 9)), "For each character, the tricks that 1, 2, 3 and more orbs buy.")
    first = required(NAME, "The first player's character.")
    others = optional(NAME, "Everybody else's, if not the same.")
    every = param(Number(1, 99), 4, "Every so-manyth piece has an orb.")
    stop = param(DELAY, 0, "A power costs its user the piece in play, and this long.")
    foe_stop = param(DELAY, 0, "The same for the opponent.")

    def check(self) -> None:
        for name, tricks in self.characters.items():
            within("characters", TableOf(ListOf(Choice(*self.tricks))).parse, {name: list(tricks)})
        for key in ("first", "others"):
            within(key, Choice(*self.characters).parse, getattr(self, key) or self.first)

    def start(self, game: Game) -> None:
        super().start(game)
        character = (self.others if game.player else None) or self.first
        self.powers = [name.lower() for name in self.characters[character.lower()]]
        game.counters["orbs"] = 0
        game.labels["character"] = character.capitalize()

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        if game.dealer.dealt % self.every:
            return piece
        return piece._replace(faces=(Face(),) * game.random("items", 4) + (Face(mark="orb"),))

    def on_lock(self, game: Game, lock: Locked) -> None:
        cells_each = 4 if game.rules.big else 1
        game.counters["orbs"] += -(-game.field.marked("orb", lock.rows) // cells_each)

    def _power(self, game: Game) -> str | None:
        orbs = min(game.counters["orbs"], len(self.powers))
        return self.powers[orbs - 1] if orbs else None

    def on_frame(self, game: Game) -> None:
        pressed = game.input.pressed & ACTION
        if pressed and game.seat.falling and not game.overlays.aim and (power := self._power(game)):
            game.counters["orbs"] = 0
            halt(game, self.stop)
            game.send(Attack(Stun(self.foe_stop)))
            if thief := self.active_tricks.get("intercept"):
                self._set_active_tricks(
                    game, {does: active for does, active in self.active_tricks.items() if does != "intercept"}
                )
                game.say("POWER TAKEN", "bad")
                game.send(Attack(TrickGift(power), target=thief.caster))
            else:
                self.use(game, power)
        super().on_frame(game)
        game.counters["orbs"] = min(game.counters["orbs"], len(self.powers))

    def on_attack(self, game: Game, attack: Attack) -> None:
        if isinstance(attack.payload, Stun):
            halt(game, attack.payload.frames)
        elif isinstance(attack.payload, TrickGift):
            self.use(game, attack.payload.trick)
        else:
            super().on_attack(game, attack)

    def help_terms(self) -> dict[str, str]:
        orb = "An orb. Clear it to keep it; the action key spends all on the power that ORBS names."
        return {"{orb}": orb} | super().help_terms()

    def mark_tips(self, game: Game) -> dict[str, str]:
        return {} if game.counters["orbs"] else {"orb": "orb: clear it"}

    def uses_action_key(self) -> bool:
        return True

    def readouts(self, game: Game) -> Iterator[Readout]:
        yield from super().readouts(game)
        power, orbs = self._power(game), game.counters["orbs"]
        if not game.over:
            text = f"{orbs} {self.tricks[power].title} {{action}}" if power else "0"
            yield Readout("Orbs", text, orbs / len(self.powers), order=12, key="orbs")
