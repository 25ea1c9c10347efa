"""The base of every block that a mode is made of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from termtetris.engine.released import ReleasedBlock, ReleasedHooks

if TYPE_CHECKING:
    from termtetris.engine.attacks import Attack
    from termtetris.engine.buttons import Input
    from termtetris.engine.events import Locked, Split
    from termtetris.engine.game import Game
    from termtetris.engine.pieces import Piece


class _ReadoutFields(NamedTuple):
    label: str
    value: str
    meter: float | None = None
    order: int = 50
    aside: bool = False  # one line beside the sections, rather than a main figure


class Readout(_ReadoutFields):
    """Something for the screen to show. A lower `order` stands higher.

    `{action}` in a value names that key, and a mark in braces, as a label, is its glyph. The label is only for players:
    code finds a readout by its `key`. That is not one of the tuple's items, so a readout still unpacks into five.
    """

    key = ""

    def __new__(
        cls, label: str, value: str, meter: float | None = None, order: int = 50, aside: bool = False, key: str = ""
    ) -> Readout:
        readout = tuple.__new__(cls, (label, value, meter, order, aside))
        readout.key = key
        return readout

    def _replace(self, **changes: Any) -> Readout:
        fields: dict[str, Any] = {**self._asdict(), "key": self.key, **changes}
        return Readout(**fields)


class Block(ReleasedBlock):
    """One rule, with declared parameters and its own state.

    Keep state in immutable values (numbers, strings, tuples): a game is copied by sharing them. Blocks speak to each
    other only through the game's counters and `game.last_clear`. Only the hooks that a block defines are ever called.
    """

    # The counters that it looks at and those that it changes, with "last_clear" for `game.last_clear`. Left out of
    # `reads` are the counters that only it keeps, and those that a mode file names in one of its keys.
    reads: ClassVar[tuple[str, ...]] = ()
    writes: ClassVar[tuple[str, ...]] = ()
    # For an installed block: the counters that it adds, each with its meaning, and the table that it acts before.
    own_counters: ClassVar[Mapping[str, str]] = {}
    before: ClassVar[str] = ""

    in_roll: ClassVar[bool] = False  # whether its hooks still run once the outcome is decided
    steady: ClassVar[bool] = False  # what it shows or does changes only with a counter, a piece or a whole second
    on_frame_paused = False  # see `Game.pause_on_frame`

    def required_counters(self) -> Iterable[str]:
        """Return the counters without which it does nothing. `termtetris check` warns if no block keeps one."""
        return ()

    def start(self, game: Game) -> None:
        """Before the first frame."""

    def on_frame(self, game: Game) -> None:
        """At the end of every frame, those of the countdown too."""

    def on_attack(self, game: Game, attack: Attack) -> None:
        """Another player's attack has arrived, at the start of a frame."""

    def on_input(self, game: Game, frame_input: Input) -> Input:
        """The buttons as the game is to take them."""
        return frame_input

    def on_deal(self, game: Game, piece: Piece) -> Piece:
        """The piece as it is to join the queue."""
        return piece

    def on_active(self, game: Game) -> None:
        """First of all on a frame with a piece in play."""

    def on_spawn(self, game: Game) -> None:
        """A new piece has entered, other than by a hold in mid-fall. It has yet to fall or top out."""

    def on_land(self, game: Game) -> None:
        """The piece has joined the stack, and full rows have yet to be looked for."""

    def on_full(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        """Full rows have been found. Returns those that count; the others stay where they are."""
        return rows

    def on_lock(self, game: Game, lock: Locked) -> None:
        """The piece is in the field, and so are any full rows. Called again for each step of a chain."""

    def on_clear(self, game: Game, rows: tuple[int, ...]) -> tuple[int, ...]:
        """Full rows are about to vanish. Returns those that it has not dealt with itself."""
        return rows

    def on_split(self, game: Game, split: Split) -> None:
        """A section has ended."""

    def on_end(self, game: Game) -> None:
        """The game is about to be over, unless a block calls `game.play_on`."""

    def readouts(self, game: Game) -> Iterable[Readout]:
        """Return what the panels show for it."""
        return ()

    def help_terms(self) -> dict[str, str]:
        """Return the words that the help page explains for it. A mark in braces, as a word, stands for its glyph."""
        return {}

    def mark_tips(self, game: Game) -> dict[str, str]:
        """Return a few words of advice for each cell mark that the player has yet to make use of."""
        return {}

    def uses_action_key(self) -> bool:
        """Say whether the action key does anything because of it."""
        return False

    def progress_steps(self, game: Game) -> int | None:
        """Return how far the game has come, in the steps at which its pace is compared. None leaves it to others."""
        return None

    def ending_word(self, game: Game) -> str:
        """Return a word for how its part of the game ended, where that says more than the time does."""
        return ""


class Hooks(ReleasedHooks):
    """For each hook, the positions of the blocks that define it. Copies of a game share this."""

    def __init__(self, blocks: Sequence[Block], *, in_roll: bool = False) -> None:
        def defining(hook: str, *, always: bool = False) -> tuple[int, ...]:
            return tuple(
                index
                for index, block in enumerate(blocks)
                if getattr(type(block), hook) is not getattr(Block, hook) and (always or block.in_roll or not in_roll)
            )

        self.frame_with_paused = defining("on_frame")
        self.frame = tuple(index for index in self.frame_with_paused if not blocks[index].on_frame_paused)
        self.readouts_change_each_frame = any(
            not block.steady and type(block).readouts is not Block.readouts for block in blocks
        )
        self.attack = defining("on_attack")
        self.input = defining("on_input")
        self.deal = defining("on_deal")
        self.land = defining("on_land")
        self.full = defining("on_full")
        self.clear = defining("on_clear")
        self.active = defining("on_active")
        self.may_move_piece = any(not blocks[index].steady for index in self.active)
        self.spawn = defining("on_spawn")
        self.lock = defining("on_lock")
        self.split = defining("on_split")
        self.end = defining("on_end")
        self.progress = defining("progress_steps", always=True)
