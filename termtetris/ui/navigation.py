"""The scene in which a chosen game or replay opens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from termtetris.catalog.choices import Pick
from termtetris.text import UserError
from termtetris.ui.app import App, Scene
from termtetris.ui.game.solo import Play

if TYPE_CHECKING:
    from termtetris.storage.replays import Replay


def opening(app: App, pick: Pick, now: float) -> Scene:
    if pick.players > 1:
        from termtetris.ui.menus.lobby import Lobby

        return Lobby(app, pick)
    if pick.practice:
        from termtetris.ui.practice.scene import Practice

        return Practice(app, pick, now)
    return Play(app, pick, now)


def watching(app: App, replay: Replay, now: float) -> Scene:
    from termtetris.ui.game.match_viewer import MatchViewer
    from termtetris.ui.game.replay import Viewer

    return (MatchViewer if replay.match else Viewer)(app, replay, now)


def reviewing(app: App, replay: Replay, now: float) -> Scene:
    from termtetris.ui.results.review import Review

    if replay.match:
        raise UserError("Only a game for one can be reviewed; watch the match instead.")
    return Review(app, replay, now)
