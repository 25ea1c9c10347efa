"""Effects: how they hear of events, what ends them, and writing on and around the well."""

import pytest

from termtetris import Locked
from termtetris.catalog.choices import Pick
from termtetris.terminal.canvas import PLAIN, Canvas
from termtetris.ui.game.replay import Viewer
from termtetris.ui.practice.scene import Practice
from termtetris.ui.views import stack
from termtetris.ui.views.effects.effect import NEVER, Effect
from termtetris.ui.views.overlay import Overlay
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.program import columns_of, well_cells
from tests.support.repaint import assert_as_repainted
from tests.ui.game.test_matches import STILL, started

FRAMES = 30
SPRINT = setup_of("sprint", {"speed.gravity": 0}, pieces="O")


class LockMarks(Effect):
    """For a while after each lock, it marks the left wall at the piece's row and counts the locks on the right."""

    def __init__(self):
        self.locks = ()

    def note(self, events, game):
        for event in events:
            if isinstance(event, Locked):
                self.locks += ((game.frame + FRAMES, min(y for _, y in event.falling.cells)),)

    def draw(self, picture, frame):
        running = [(until, y) for until, y in self.locks if frame < until]
        for _, y in running:
            picture.write_on_row(-1, y, "§", PLAIN)
        if running:
            picture.write(picture.columns - 2, picture.lines - 1, f"<{len(self.locks)} locks>", PLAIN)
        return min((until for until, _ in running), default=NEVER)


@pytest.fixture
def marks(monkeypatch):
    monkeypatch.setattr(stack, "EFFECTS", [*stack.EFFECTS, LockMarks])


def playing(setup=SPRINT, **options):
    desk = Desk(theme="native", kitty=True, **options).play(setup)
    desk.until_piece()
    return desk


def playing_a_match():
    return started(sets=STILL, keyboards=2, kitty=True)


@pytest.mark.slow
@pytest.mark.parametrize(("begin", "drop"), [(playing, "space"), (playing_a_match, "up")])
def test_an_effect_shows_at_once_hears_of_a_lock_once_and_leaves_nothing_behind(marks, begin, drop):
    desk = begin()
    desk.press(drop)
    assert "<1 locks>" in desk.text()
    desk.release(drop)
    for _ in range(FRAMES):
        desk.frames(1)
        assert ("<1 locks>" in desk.text(), desk.text().count("§")) == (True, 1)
        assert_as_repainted(desk)
    desk.frames(1)
    assert "locks>" not in desk.text() and "§" not in desk.text()
    assert_as_repainted(desk)


def test_the_next_piece_does_not_cut_an_effect_short(marks):
    desk = playing()
    desk.tap("space", "space", gap=0.2)
    assert ("<2 locks>" in desk.text(), desk.text().count("§")) == (True, 2)


def test_a_trail_outlasts_the_next_lock():
    desk = playing(setup_of("sprint", {"game.trails": True, "game.ghost": False, "speed.are": 0}, pieces="O"))
    desk.tap("space", "left", "space", gap=1 / 60)
    assert columns_of(well_cells(desk.text(), ["░░"])) == [3, 4, 5]


def test_an_event_of_the_look_ahead_picture_goes_with_it(marks):
    desk = playing()
    desk.press("space")
    assert "locks>" in desk.text()
    desk.tap("p", "p")  # in the same frame, so the drop is never played
    assert "locks>" not in desk.text()
    desk.wait(1.1)
    assert (desk.game.counters["pieces"], "locks>" in desk.text()) == (0, False)


@pytest.mark.parametrize(("size", "lines"), [((130, 46), 2), ((44, 14), 1)])
def test_an_effect_goes_on_through_a_resize(marks, size, lines):
    desk = playing()
    desk.tap("space")
    desk.resize(*size)
    floor = next(y for y, line in enumerate(desk.text().split("\n")) if "└" in line)
    assert [y for y, line in enumerate(desk.text().split("\n")) if "§" in line] == list(range(floor - lines, floor))


def test_an_undo_ends_effects(marks):
    desk = Desk(theme="native", kitty=True)
    desk.app.push(Practice(desk.app, Pick(SPRINT, "", ("time",)), desk.now))
    desk.until_piece()
    desk.tap("space")
    assert "locks>" in desk.text()
    desk.tap("[")
    assert "locks>" not in desk.text()
    assert_as_repainted(desk)


def test_a_seek_ends_effects_and_a_step_forward_does_not(marks):
    desk = playing()
    desk.tap("space", gap=1)
    desk.scene.record()
    desk.app.replace(Viewer(desk.app, desk.scene.receipt.replay, desk.now))
    desk.until(lambda: "locks>" in desk.text())
    desk.tap(".", ".")
    assert "<1 locks>" in desk.text()
    desk.tap(",")
    assert "locks>" not in desk.text()
    assert_as_repainted(desk)


@pytest.mark.parametrize(("x", "covered"), [(-1, "y 字a"), (1, " xy a"), (2, "漢xya"), (4, "漢字xy"), (9, "漢字a")])
def test_an_overlay_never_leaves_half_a_wide_character(x, covered):
    canvas = Canvas(6, 1)
    canvas.put(0, 0, "漢字a")
    overlay = Overlay(canvas)
    overlay.write(x, 0, "xy", PLAIN)
    assert canvas.text() == covered
    overlay.lift()
    assert canvas.text() == "漢字a"


def test_a_change_of_overlays_shows_without_an_event_and_a_veil_and_a_curtain_show_together():
    desk = playing(setup_of("sprint", {"speed.gravity": 0, "game.ghost": False}, field=("####......",) * 3))
    game = desk.game
    game.overlays = game.overlays._replace(curtain_rows=1)
    desk.turn()
    curtain = {(x, 0) for x in range(10)}
    assert well_cells(desk.text(), ["░░"]) == curtain
    assert (0, 2) in well_cells(desk.text())

    game.overlays = game.overlays._replace(veil="x-ray")
    desk.until(lambda: game.frame == 30)  # The lit column has passed the right wall.
    assert well_cells(desk.text(), ["░░"]) == curtain
    assert (0, 2) not in well_cells(desk.text())
