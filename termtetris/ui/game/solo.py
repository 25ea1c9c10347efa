"""A game for one at the keyboard, and the parts of it that practice and the try-out use too."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from termtetris.catalog.choices import Pick
from termtetris.engine.game import Game
from termtetris.play.hint import ModeGuide
from termtetris.play.solo import SoloRun
from termtetris.storage.input_log import InputLog
from termtetris.terminal.keys.keyboard import SOURCES
from termtetris.ui.app import App
from termtetris.ui.game.pause import ADVICE_FRAMES
from termtetris.ui.game.scene import GameHost, GameScene
from termtetris.ui.keys.keymap import Keymap
from termtetris.ui.views.hints import key_hints
from termtetris.ui.views.solo import SoloNotes, SoloView
from termtetris.ui.widgets.lines import Line
from termtetris.ui.widgets.look import LABEL

if TYPE_CHECKING:
    from termtetris.play.keeping import Receipt

COUNTDOWN_FRAMES = 100
_ENDING_FRAMES = 90


class Takeover(NamedTuple):
    """A replay's inputs, and how many of them are played before the player's own."""

    inputs: InputLog
    frames: int


def solo_scene(host: GameHost, run: SoloRun, notes: Callable[[], SoloNotes], now: float) -> GameScene:
    """Return the game scene for one player at the keyboard."""
    app = host.app
    view = SoloView(app.look, app.settings.looks.size, host.title, notes)
    return GameScene(host, run, view, now, keymaps={0: app.keymap}, ending_frames=_ENDING_FRAMES)


def record_game(app: App, run: SoloRun, pick: Pick, help_used: dict[str, bool], *, ranked: bool) -> Receipt | None:
    """Store a game, unless it never got past the countdown, and make its result the message on leaving."""
    from termtetris.ui.views.summary import summary

    app.exit_message = summary(pick.setup.title, run.game)
    if run.game.frame < 0 and not run.game.over:
        return None
    from termtetris.play.keeping import keep
    from termtetris.storage.replays import Replay

    result = run.result(pick, app.settings.profile, app.keyboard.source, ranked=ranked, **help_used)
    receipt = keep(app.home, Replay(run.setup, run.inputs, result))
    app.exit_message += f"; {receipt.whereabouts}"
    return receipt


class KeyNotes:
    """The hints about a player's keys, and the footer that says where key state comes from.

    They are asked for on every frame, and are made again only when something that they depend on has changed.
    `remark` heads the footer.
    """

    def __init__(self, app: App, make_hints: Callable[[Keymap, Game], list[Line]], remark: str = "") -> None:
        self._app = app
        self._make_hints = make_hints
        self._remark = remark
        self._made_for: object = None
        self._notes = SoloNotes("")

    def of(self, game: Game) -> SoloNotes:
        """Return the notes for a game as it stands."""
        keymap = self._app.keymap
        keyboard = self._app.keyboard
        is_early = game.frame < ADVICE_FRAMES
        # The rules count because a stage can take hold away.
        situation = (game.rules, keymap.revision, keyboard.source, keyboard.undecided, is_early)
        if situation != self._made_for:
            self._made_for = situation
            self._notes = SoloNotes(keymap.first("action"), self._make_hints(keymap, game), self._footer(is_early))
        return self._notes

    def _footer(self, is_early: bool) -> list[Line]:
        keyboard = self._app.keyboard
        texts = [self._remark] if self._remark else []
        if keyboard.undecided:
            texts.append("input: detecting")
        else:
            texts.append(f"input: {SOURCES[keyboard.source]}")
            if keyboard.source == "repeat" and is_early:
                walls = self._app.keymap.first("wall_left", "wall_right")
                texts += ["can't see held keys:", f"{walls} go to the wall"]
        return [[(text, LABEL)] for text in texts]


class Play(GameHost):
    """A game that is recorded, and ranked unless it was taken over from a replay."""

    def __init__(
        self, app: App, pick: Pick, now: float, takeover: Takeover | None = None, countdown: int = COUNTDOWN_FRAMES
    ) -> None:
        super().__init__(app, pick.setup.title)
        self.pick = pick
        self._takeover = takeover
        if takeover:
            self.run = SoloRun.replayed(pick.setup, islice(takeover.inputs, takeover.frames))
            remark = "unranked"
        else:
            self.run = SoloRun(pick.deal()._replace(countdown=countdown, profile=app.home.profile_for(pick)))
            remark = "ranked apart" if pick.ranking else ""
        self.receipt: Receipt | None = None  # once it has been recorded
        self._best = app.records.best(app.settings.profile, pick.setup.mode, pick.ranking)
        self._best_figure = self._best.main_figure() if self._best else ""
        self._guide = ModeGuide()
        self._key_notes = KeyNotes(app, key_hints, remark)
        self.game_scene = solo_scene(self, self.run, self._notes, now)
        if takeover:
            self.game_scene.count_in()

    def _notes(self) -> SoloNotes:
        keys = self._key_notes.of(self.run.game)
        lead = self.run.lead(self._best)
        return SoloNotes(keys.action_key, keys.hints, keys.footer, self._guide.cells, lead, self._best_figure)

    def record(self) -> None:
        """Store the game, if that has not been done."""
        if self.receipt is None:
            ranked = not (self._takeover or self.pick.practice)
            help_used = self.game_scene.people.controllers[0].help_used()
            self.receipt = record_game(self.app, self.run, self.pick, help_used, ranked=ranked)

    def after_frame(self, now: float) -> None:
        self._guide.think(self.run.game)
        if self.run.game.over:
            self.record()

    def finish(self, now: float) -> None:
        assert self.receipt
        self.app.go.results(self.run, self.receipt, self._best, self.restart, now)

    def show_help(self) -> None:
        self.app.go.help(self.run.game, self.run.setup)

    def restart(self, now: float) -> None:
        """Put a new game in place of the scene on top, which is this one or its results."""
        self.record()  # This comes first, so that the next game is measured against this one.
        self.app.replace(Play(self.app, self.pick, now, self._takeover, self.run.game.rules.restart_countdown))

    def close(self) -> None:
        super().close()
        self.record()
