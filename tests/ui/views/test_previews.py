"""Pieces that are taller or wider than a lying tetromino, in the previews."""

import pytest

from termtetris.catalog.themes import load_theme
from termtetris.rules.stack.bombs import cluster
from termtetris.terminal.canvas import Canvas
from termtetris.ui.views.layout import plan
from termtetris.ui.views.queue import QueueView
from termtetris.ui.widgets.look import Look
from tests.support.desk import Desk
from tests.support.games import game_of, setup_of

LINE, FIVE_BY_FIVE, PYRAMID, DIAMOND = "G0", "G11", "G12", "G13"


def picture(*queues, size=(80, 23), unicode=True, sets=None):
    """Return the previews after each of these queues has been shown in turn."""
    game = game_of("magical", sets)
    canvas = Canvas(*size)
    look = Look(load_theme("native"), unicode=unicode)
    view = QueueView(canvas, look, plan(*size, game, half_blocks=unicode))
    for names in queues:
        game.set_queue([game.dealer.piece(name, game.rules) for name in names])
        view.paint(game)
    assert canvas.text().count("NEXT") == 1
    return [line.strip() for line in canvas.text().replace("NEXT", "").split("\n") if line.strip()]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("I", ["██"] * 4),
        (LINE, ["██"] * 5),
        (PYRAMID, ["7x4", "▄█▄", "▄█████▄"]),
        (FIVE_BY_FIVE, ["5x5", "▄▄▄▄▄", "█████", "█████"]),
    ],
)
def test_a_piece_is_shown_whole_and_at_half_size_if_it_is_too_wide(name, lines):
    assert picture([DIAMOND, LINE], [name, "O"]) == [*lines, "████", "████"]


def test_without_half_blocks_a_wide_piece_has_narrow_cells():
    widths = [len(line) for line in picture([DIAMOND, PYRAMID], unicode=False)]
    assert widths == [1, 3, 5, 3, 1, 3, 1, 3, 5, 7]


def test_a_tiny_window_gives_the_size_of_what_it_cannot_draw():
    assert picture([PYRAMID, FIVE_BY_FIVE], size=(30, 13)) == ["7x4", "5x5"]


@pytest.mark.parametrize("unicode", [True, False])
def test_a_long_queue_of_upright_pieces_still_fits(unicode):
    shown = picture(["I"] * 8, unicode=unicode, sets={"game.previews": 8, "game.height": 20})
    assert [len(line) for line in shown] == ([1] * 16 if unicode else [8] * 8)


def test_a_lone_preview_grows_to_show_twelve_bombs_and_shrinks_again():
    desk = Desk().play(setup_of("super-tetris", pieces="OOO"))
    desk.until_piece()
    before = desk.text()
    queue = desk.game.seat.queue
    desk.game.set_queue([cluster(tuple((x, y) for x in range(4) for y in range(3))), *queue])
    desk.turn()
    assert desk.text().count(desk.app.look.glyphs.bomb * 4) == 3
    desk.game.set_queue(queue)
    desk.turn()
    assert desk.text() == before
