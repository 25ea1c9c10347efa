"""The scenes as text."""

import random

import pytest

from termtetris import load_mode
from termtetris.storage.records import Records
from termtetris.terminal.events import Notice
from termtetris.ui.game.first_picture import FirstPicture
from tests.support.desk import Desk
from tests.support.games import clear, left_edge, reach, setup_of
from tests.support.pictures import big_size
from tests.support.program import columns_of, rows_of, well_cells


def playing(sets=None, *, desk=None, **fields):
    desk = (desk or Desk()).play(setup_of(sets=sets, **({"pieces": "TIO"} | fields)))
    desk.until_piece()
    return desk


def test_play_fits_80_by_23():
    desk = Desk().play(setup_of(pieces="TIO"))
    assert desk.shows("READY")
    desk.until_piece()
    text = desk.text()
    assert well_cells(text) == {(3, 19), (4, 19), (5, 19), (4, 18)}
    assert well_cells(text, ["░░"]) == {(3, 1), (4, 1), (5, 1), (4, 0)}
    for words in ("MASTER Classic", "GRADE", "/100", "HOLD", "NEXT", "level 70 by 0:52.0", "500 by 7:00", "S D"):
        assert words in text
    assert big_size(desk, "9") == 2


def test_diagnostics_wait_behind_a_key():
    desk = playing()
    assert ("Input" in desk.text(), "Speed" in desk.text()) == (False, False)
    desk.tap("i")
    assert ("Input key repeat" in desk.text(), "Speed 0.02G" in desk.text()) == (True, True)
    desk.tap("i")
    assert "Input" not in desk.text()


def test_the_ghost_ends_at_level_100_and_a_mode_without_hold_has_no_box():
    text = playing({"levels.start_at": 100, "game.hold": False}).text()
    assert "░" not in text
    assert "hold" not in text.lower()


def test_a_hidden_grade_shows_only_in_the_results():
    desk = playing({"grade.hidden": True, "speed.gravity": "20G"})
    assert "GRADE" not in desk.text()
    desk.until(lambda: "RESULTS" in desk.text())
    assert "GRADE" in desk.text() and big_size(desk, "9")


def test_pause_hides_the_well_and_the_queue_and_resumes_after_a_count_with_keys_released():
    desk = playing(desk=Desk(kitty=True))
    desk.press("left")
    desk.frames(2)
    game = desk.game
    frame = game.frame
    desk.tap("p", gap=5)
    assert desk.shows("PAUSED")
    assert not well_cells(desk.text(), ["██", "░░"])
    assert "█" not in "".join(desk.text().split("\n")[:2])
    assert desk.scene.wake_at() is None
    desk.tap("p", gap=0.9)
    assert game.frame == frame
    desk.wait(1)
    assert game.frame > frame
    assert left_edge(game) == 2


@pytest.mark.parametrize("notice", [Notice.FOCUS_LOST, Notice.SUSPENDED])
def test_looking_away_pauses(notice):
    desk = playing()
    desk.turn(notice)
    assert desk.shows("PAUSED")


def test_a_short_stall_is_caught_up_a_longer_one_is_noted_and_a_long_one_pauses():
    desk = playing(desk=Desk(kitty=True))
    desk.press("left")
    for frames, lost, paused in ((5, 0, False), (26, 20, False), (120, 20, True)):
        desk.now = desk.scene.wake_at() + (frames + 0.5) / 60
        desk.turn()
        assert (desk.scene.run.lost_frames, desk.shows("PAUSED")) == (lost, paused)


@pytest.mark.parametrize("key", ["q", "r"])
def test_quit_and_restart_ask_only_after_30_seconds(key):
    desk = playing()
    first = desk.scene
    desk.wait(31)
    desk.auto_repeat(key, 3)
    assert ("QUIT?" if key == "q" else "RESTART?") in desk.text()
    desk.tap("escape")
    assert desk.scene is first
    desk.tap(key, "enter")
    assert first not in desk.app.scenes
    desk = playing()
    first = desk.scene
    desk.tap(key)
    assert first not in desk.app.scenes


def test_help_fits_and_shows_the_real_keys():
    desk = playing(desk=Desk(keys="arcade"))
    desk.tap("?")
    text = desk.text()
    assert "↑           drop, not locking" in text
    text += desk.whole_page()
    assert all(term in text for term in ("DAS", "IRS", "ARE", "20G", "Torikan", "doctor"))
    assert "↓ more" not in desk.text()
    desk.tap("escape")
    assert desk.shows("PAUSED")


def test_results_say_how_it_ended_and_ignore_hammering():
    desk = playing({"levels.start_at": 400})
    reach(desk.game, 500, at=7 * 3600 + 1)
    desk.until(lambda: "RESULTS" in desk.text())
    desk.tap("r", "q", "enter")
    text = desk.text()
    assert "Stopped by the torikan at 500" in text
    desk.wait(0.5)
    desk.tap("d")
    assert "400-499 7:00.01" in desk.text()
    assert "REGRET" in desk.text()
    desk.tap("r")
    assert desk.shows("READY")


@pytest.mark.slow
@pytest.mark.parametrize(("cools", "seen_until"), [(0, 300), (9, 4)])
def test_the_roll_hides_the_stack_and_the_end_shows_it(cools, seen_until):
    desk = playing({"levels.start_at": 998, "speed.lock": 9999}, pieces="O")
    game = desk.game
    game.counters.update(cools=cools, internal_grade=27)
    clear(game, 1)
    desk.until_piece()
    desk.tap("s", gap=0.2)
    desk.press("down")
    desk.until(lambda: game.counters["pieces"] == 2)
    glyphs = ("██", "▓▓", "▒▒")
    desk.frames(seen_until - 1)
    assert (0, 0) in well_cells(desk.text(), glyphs)
    desk.frames(1)
    assert (0, 0) not in well_cells(desk.text(), glyphs)
    desk.until(lambda: game.over)
    assert (0, 0) in well_cells(desk.text(), glyphs)


def test_a_small_window_drops_panels_then_halves_the_cells_then_pauses():
    desk = playing()
    desk.resize(50, 23)
    assert ("GRADE" in desk.text(), "MASTER" in desk.text(), len(well_cells(desk.text()))) == (True, False, 4)
    desk.resize(31, 23)
    assert "GRADE" not in desk.text()
    assert "0/100" in desk.text()
    desk.resize(40, 12)
    assert "▀█▀" in desk.text()
    desk.resize(40, 11)
    assert "It needs 21 x 12" in " ".join(desk.text().split())
    desk.tap("p", gap=2)
    desk.resize(120, 50)
    assert desk.shows("PAUSED")
    assert "▝" + "▀" * 40 + "▘" in desk.text()


def test_without_unicode_everything_is_ascii_and_without_colour_glyphs_tell_things_apart():
    desk = playing(desk=Desk(unicode=False, colors=0), field=("#.........",))
    text = desk.text()
    assert text.isascii()
    assert (rows_of(well_cells(text, ["##"])), columns_of(well_cells(text, ["[]"]))) == ([18, 19], [0])
    assert {(style.fg, style.bg) for row in desk.canvas.styles for style in row} == {(-1, -1)}
    desk.tap("?")
    assert desk.text().isascii()


def visible(canvas):
    """Return each character with its style. Of a blank, only the background can be seen."""
    return [
        [(char, style.bg if char == " " else style) for char, style in zip(*row, strict=True)]
        for row in zip(canvas.chars, canvas.styles, strict=True)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 23), (120, 50), (44, 14), (31, 24)])
@pytest.mark.parametrize(
    ("mode", "sets"),
    [
        ("master", {"levels.start_at": 200}),
        ("sprint", {"game.flipped": True}),
        ("lockjaw", {"game.clear_gravity": "cascade", "game.previews_at_ghost": 1, "option.garbage": "level-1"}),
    ],
)
def test_painting_changes_gives_the_same_well_as_painting_afresh(size, mode, sets):
    rng = random.Random(1)
    desk = playing({"game.width": 6} | sets, desk=Desk(size=size), mode=mode, pieces="")
    for _ in range(80):
        desk.tap(rng.choice(["left", "right", "x", "z", "s", "d", "space", "down", "c"]), gap=rng.random() / 5)
        if "RESULTS" in desk.text():
            desk.wait(1)
            desk.tap("r")
        painted = visible(desk.canvas)
        desk.resize(*size)
        assert painted == visible(desk.canvas)


@pytest.mark.parametrize("height", [23, 24])
@pytest.mark.parametrize("name", ["marathon", "master"])
def test_the_hold_label_stands_apart_from_the_title(name, height):
    lines = Desk(size=(80, height)).play(setup_of(name)).text().split("\n")
    hold, title = (next(y for y, line in enumerate(lines) if word in line) for word in ("HOLD", name.upper()))
    assert title - hold >= 2


def test_the_first_picture_needs_no_records_and_gives_way_to_the_game(monkeypatch):
    desk = Desk()
    pick = desk.app.home.pick(load_mode("master"))
    desk.app.push(FirstPicture(desk.app, pick))
    with monkeypatch.context() as patch:
        patch.setattr(Records, "best", lambda *_, **__: pytest.fail("the records were opened"))
        desk.turn()
    assert (desk.shows("READY"), "GRADE" in desk.text()) == (True, True)
    desk.wait(2)
    assert len(well_cells(desk.text())) == 4
