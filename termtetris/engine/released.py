"""The names of the first release that have since been replaced. Installed blocks may use them, so they all still work.

Each class here is a base of the class that it is named after, and only passes on to the present names. Nothing in
termtetris should use them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from termtetris.params import Record

if TYPE_CHECKING:
    from termtetris.engine.block import Block
    from termtetris.engine.buttons import Input
    from termtetris.engine.game import Game
    from termtetris.engine.overlays import Aim, Blast
    from termtetris.engine.pieces import Point

T = TypeVar("T")
_CURTAIN = "curtain:"


class _Renamed(Generic[T]):
    """An attribute that now has another name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> T:
        if instance is None:
            return cast(T, getattr(owner, self._name, self))
        return cast(T, getattr(instance, self._name))

    def __set__(self, instance: object, value: T) -> None:
        setattr(instance, self._name, value)


class _Overlay(Generic[T]):
    """An attribute of a game that is now the field of the same name in `game.overlays`."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, game: Any, owner: Any) -> T:
        return cast(T, getattr((game or owner).overlays, self._name))

    def __set__(self, game: Any, value: T) -> None:
        game.overlays = game.overlays._replace(**{self._name: value})


def key_for(label: str) -> str:
    """Return the key of a readout that has none. Such a readout gives way to a built-in one with the same label."""
    return label.lower().replace(" ", "_")


class ReleasedGame:
    """The old names of `Game`."""

    place = _Renamed[int]("player")
    restless = _Renamed[bool]("readouts_change_each_frame")
    aim: _Overlay[Aim | None] = _Overlay()
    target: _Overlay[tuple[Point, ...]] = _Overlay()
    marked_rows: _Overlay[tuple[int, ...]] = _Overlay()
    prompt: _Overlay[tuple[str, ...]] = _Overlay()
    fireworks: _Overlay[tuple[int, ...]] = _Overlay()
    blast: _Overlay[Blast | None] = _Overlay()

    @property
    def veil(self: Any) -> str:
        """The veil and the curtain in one word, such as "wave" or "curtain:6"."""
        rows = self.overlays.curtain_rows
        return f"{_CURTAIN}{rows}" if rows else str(self.overlays.veil)

    @veil.setter
    def veil(self: Any, veil: str) -> None:
        if veil.startswith(_CURTAIN):
            self.overlays = self.overlays._replace(veil="", curtain_rows=int(veil.removeprefix(_CURTAIN)))
        else:
            self.overlays = self.overlays._replace(veil=veil, curtain_rows=0)

    @property
    def rates(self: Any) -> tuple[int, int, int]:
        return self.physics.row, self.physics.fall, self.physics.soft_fall

    @rates.setter
    def rates(self: Any, rates: tuple[int, int, int]) -> None:
        from termtetris.engine.physics import Physics

        self.physics = Physics(self.rules, self.system, self.speed, rates)

    def doze(self: Any, block: Block, dozing: bool = True) -> None:
        self.pause_on_frame(block, dozing)

    def frames_aloft(self: Any) -> int | None:
        from termtetris.engine.shortcuts import frames_until_fall

        return frames_until_fall(self)

    def sit_out(self: Any, held: int, most: int) -> int:
        from termtetris.engine.shortcuts import skip_delay

        return skip_delay(self, held, most)

    def glimpse(self: Any, frame_input: Input) -> Game | None:
        """Return a copy that has run the next frame, if all that the frame does is move the piece."""
        if not self.seat.falling or self.seat.saved or self.hooks.frame or self.hooks.input:
            return None
        twin: Game = self.copy()
        return None if twin.step(frame_input) else twin


class ReleasedBlock(Record):
    """The old names of `Block`."""

    dozing = _Renamed[bool]("on_frame_paused")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "dozing" in vars(cls):  # a block that starts with `on_frame` paused
            cls.on_frame_paused = vars(cls)["dozing"]  # type: ignore[attr-defined]
            del cls.dozing


class ReleasedHooks:
    """The old names of `game.hooks`."""

    restless = _Renamed[bool]("readouts_change_each_frame")
    frame_if_awake = _Renamed[tuple[int, ...]]("frame_with_paused")
    meddles = _Renamed[bool]("may_move_piece")


class ReleasedFalling:
    """The old names of the piece in play."""

    store = _Renamed[int]("gravity_progress")


class ReleasedAim:
    """The old names of `Aim`."""

    __slots__ = ()

    place = _Renamed[int]("player")


# For each payload: the `kind` that it was, and what its fields were called, in their order.
_OLD_SHAPES = {
    "Garbage": ("rows", ("amount", "rows")),
    "SpeedUp": ("haste", ("amount",)),
    "ExtraPieces": ("pieces", ("amount", "name")),
    "Stun": ("stop", ("amount",)),
    "RivalBeaten": ("beaten", ()),
    "TrickCast": ("trick", ("name", "rows")),
    "TrickGift": ("gift", ("name",)),
    "ItemActing": ("acting", ("amount",)),
    "StackCopy": ("answer", ("name", "rows")),
    "StolenOrbs": ("answer", ("name", "amount")),
    "LaserStart": ("answer", ("name", "amount")),
    "LaserShot": ("shot", ("name", "amount")),
    "CustomPayload": ("", ("kind", "amount", "rows", "name")),
}
_OLD_DEFAULTS = {"kind": "", "amount": 0, "rows": (), "name": "", "place": None}


def _old_fields(attack: Any) -> dict[str, Any]:
    kind, names = _OLD_SHAPES[type(attack.payload).__name__]
    place = attack.sender if attack.target is None else attack.target
    return _OLD_DEFAULTS | {"kind": kind, "place": place} | dict(zip(names, attack.payload, strict=True))


def _from_old_fields(fields: dict[str, Any], preferred: str = "") -> Any:
    """Make an attack from the old fields. Of the payloads that were one kind, it takes the one named `preferred`."""
    from termtetris.engine import attacks

    fitting = [name for name, (kind, _) in _OLD_SHAPES.items() if kind == fields["kind"]] or ["CustomPayload"]
    name = preferred if preferred in fitting else fitting[0]
    payload = getattr(attacks, name)(*[fields[old] for old in _OLD_SHAPES[name][1]])
    return attacks.Attack(payload, target=fields["place"], sender=fields["place"])


class ReleasedAttack:
    """The old fields of `Attack`. They can be read, and given to the constructor or to `_replace`."""

    __slots__ = ()

    if not TYPE_CHECKING:  # or a type checker would accept any field and any argument

        def __new__(cls, *values, **named):
            if "kind" in named or (values and isinstance(values[0], str)):
                return _from_old_fields(_OLD_DEFAULTS | dict(zip(_OLD_DEFAULTS, values, strict=False)) | named)
            return super().__new__(cls, *values, **named)

        def __getattr__(self, name):
            if name not in _OLD_DEFAULTS:
                raise AttributeError(name)
            return _old_fields(self)[name]

        def _replace(self, **changes):
            if changes.keys() <= _OLD_DEFAULTS.keys():
                return _from_old_fields(_old_fields(self) | changes, type(self.payload).__name__)
            return super()._replace(**changes)
