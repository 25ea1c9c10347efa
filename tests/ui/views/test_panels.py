"""The panels: what they fill in, where the clock goes, and that labels are only words."""

import re

import pytest

from termtetris import Game, Readout
from termtetris.catalog.themes import load_theme
from termtetris.ui.views.layout import Box
from termtetris.ui.views.panels import PanelBuilder
from termtetris.ui.views.summary import summary
from termtetris.ui.widgets.look import Look
from tests.support.desk import Desk
from tests.support.games import game_of, setup_of, until_piece
from tests.support.repaint import assert_as_repainted
from tests.ui.game.test_matches import STILL, started

LOOK = Look(load_theme("native"))


def change_every_label(monkeypatch):
    """Put a Q in place of the first letter of each label. The labels keep their lengths, and so the layout stays."""
    readouts = Game.readouts

    def relabelled(game):
        return [readout._replace(label=re.sub("^[A-Za-z]", "Q", readout.label)) for readout in readouts(game)]

    monkeypatch.setattr(Game, "readouts", relabelled)


def assert_only_labels_differ(before, after):
    assert before != after
    assert len(before) == len(after)
    assert {new.upper() for old, new in zip(before, after, strict=True) if old != new} == {"Q"}, after


def solo_screens(mode):
    desk = Desk().play(setup_of(mode, seed=1))
    desk.until_piece()
    screens = []
    for _ in range(4):
        desk.tap("space", gap=0.35)
        screens.append(desk.text())
    return "\n".join([*screens, summary(mode, desk.game)])


def match_screen(sets):
    desk = started(sets=(*STILL, *sets), keyboards=2, size=(100, 30))
    desk.wait(1.5)
    return desk.text()


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["master", "marathon", "sprint", "ultra", "sakura", "sparkliss"])
def test_a_game_for_one_looks_the_same_under_other_labels(monkeypatch, mode):
    before = solo_screens(mode)
    change_every_label(monkeypatch)
    assert_only_labels_differ(before, solo_screens(mode))


@pytest.mark.slow
@pytest.mark.parametrize(("sets", "time"), [((), "0:01"), (("time_limit.time=3:00",), "2:58")])
def test_a_match_looks_the_same_under_other_labels(monkeypatch, sets, time):
    before = match_screen(sets)
    change_every_label(monkeypatch)
    after = match_screen(sets)
    assert_only_labels_differ(before, after)
    assert (after.count("QENT"), after.count("TIME"), re.findall(r"\d:\d\d\S*", after)) == (2, 2, [time, time])


def test_a_readout_without_a_key_stands_in_for_the_built_in_one_with_its_label():
    figures = PanelBuilder(LOOK).figures(game_of("sprint"), [Readout("Lines", "many")], "Tab")
    assert [figure.value for figure in figures] == ["0:00.0", "many"]


@pytest.mark.parametrize(("compact", "value"), [(False, "/ to fire"), (True, "press / to fire")])
def test_the_action_key_and_glyphs_are_filled_in_for_both_kinds_of_panel(compact, value):
    readout = Readout("{bomb}", "{action} to fire", order=1)
    figure = PanelBuilder(LOOK, compact=compact).figures(game_of(), [readout], "/")[0]
    assert (figure.label, figure.value) == (LOOK.glyphs.bomb, value)


@pytest.mark.parametrize(("height", "clock_line"), [(21, 6), (6, 4), (4, None)])
def test_the_panel_says_which_line_is_the_clock_even_if_another_figure_looks_the_same(height, clock_line):
    game = game_of()
    until_piece(game)
    builder = PanelBuilder(LOOK)
    figures = builder.figures(game, [Readout("Time", "0:00.0", order=1)], "Tab")
    panel = builder.left_panel(Box(0, 0, 24, height), [], figures, (), ())
    assert panel.clock_line == clock_line
    if clock_line is not None:
        assert panel.lines[clock_line] == [builder.clock_span(game)]


def test_with_the_time_hidden_a_figure_that_looks_like_the_clock_does_not_tick(monkeypatch):
    monkeypatch.setattr(Game, "readouts", lambda game: [Readout("Lap", "0:00.0")])
    desk = Desk().play(setup_of("master", {"game.hidden_time": True}))
    desk.until_piece()
    desk.wait(0.5)
    assert re.findall(r"0:00\.\d", desk.text()) == ["0:00.0"]
    assert_as_repainted(desk)
