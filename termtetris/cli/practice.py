"""termtetris --practice, --from, --loop, --fumen and --bot"""

from __future__ import annotations

from contextlib import ExitStack
from time import monotonic

from termtetris.catalog.choices import Pick
from termtetris.catalog.setup import Setup, make_game
from termtetris.catalog.starts import start_from
from termtetris.cli.launch import launch
from termtetris.storage.home import Home
from termtetris.text import UserError
from termtetris.ui.app import App, Scene
from termtetris.ui.practice.scene import Practice, PracticeOptions


def practise(home: Home, pick: Pick, start: str | None, loop: bool, fumen: str | None, bot: str | None) -> None:
    if start is not None:
        try:
            pick = pick._replace(setup=start_from(pick.setup, start))
        except UserError as error:
            raise UserError(f"--from: {error}") from None
    if fumen is not None:
        _check_fumen(fumen, pick.setup)
    if bot is not None:
        from termtetris.bot.outside.player import OutsideBot
        from termtetris.bot.outside.protocol import check_mode

        check_mode(make_game(pick.setup))
    with ExitStack() as running:

        def scene(app: App, _: object) -> Scene:
            # Started only once signals are caught, or an early SIGTERM would leave the bot running.
            drill = PracticeOptions(loop, None if bot is None else running.enter_context(OutsideBot(bot)))
            return Practice(app, pick, monotonic(), drill) if fumen is None else _pages(app, fumen, pick, drill)

        launch(home, scene)


def _check_fumen(code: str, setup: Setup) -> None:
    from termtetris.storage.fumen.codec import decode
    from termtetris.storage.fumen.page import WIDTH

    decode(code)
    if "stages" in setup.rules or "drill" in setup.rules:
        raise UserError(f"--fumen: {setup.title} brings its own boards; choose another mode")
    if (width := make_game(setup).rules.width) != WIDTH:
        raise UserError(f"--fumen: a fumen is {WIDTH} columns wide, and this well is {width}; choose another mode")


def _pages(app: App, code: str, pick: Pick, drill: PracticeOptions) -> Scene:
    from termtetris.ui.editor.fumen import Pages

    def play(rows: tuple[str, ...], pieces: str, now: float) -> None:
        setup = pick.setup._replace(field=tuple(rows), pieces=pieces)
        app.push(Practice(app, pick._replace(setup=setup), now, drill))

    return Pages(app, code, play)
