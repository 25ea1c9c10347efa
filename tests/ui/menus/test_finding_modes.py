"""Finding a mode among many, and learning what it is."""

import pytest

from termtetris import load_mode
from termtetris.catalog.finder import menu_layout
from termtetris.catalog.modes import all_modes
from termtetris.ui.menus import library
from termtetris.ui.menus.options import Options
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.ui.game.test_matches import seated


def test_the_menu_opens_without_reading_more_than_its_first_page(monkeypatch):
    read, read_mode = [], library.read_mode
    monkeypatch.setattr(library, "read_mode", lambda path: read.append(path) or read_mode(path))
    assert "Heboris (" in Desk().menu().text()
    assert len(read) == len(menu_layout()["first_page"])


def test_the_families_hold_every_mode_and_each_heading_has_some():
    families = library.Library(pytest.fail).families
    assert {(name, family) for family, names in families.items() for name in names} == {
        (mode.name, mode.family) for mode in all_modes()[0]
    }
    for family, headings in menu_layout()["headings"].items():
        for starts in headings.values():
            assert all(any(name.startswith(start) for name in families[family]) for start in starts)


def test_a_long_family_has_headings_and_begins_gently():
    desk = Desk().menu()
    desk.tap(*["down"] * 11, "enter")
    assert [line[:26].strip() for line in desk.text().split("\n")[2:4]] == ["TO BEGIN WITH", "> Hebo Beginner-Score"]


def test_help_says_what_the_mode_is_about():
    desk = seated("magical")
    desk.tap("?")
    assert "A duel fought with pieces" in desk.text()


@pytest.mark.parametrize(("name", "graded"), [("master", True), ("hebo-square", False)])
def test_help_has_the_words_of_grading_only_where_there_are_grades(name, graded):
    desk = Desk().play(setup_of(name))
    desk.tap("?")
    assert ("DAS" in desk.text(), "Torikan" in desk.text()) == (True, graded)


def test_a_narrow_panel_folds_its_footer():
    assert "keyboard" in Desk(kitty=True).play(setup_of("dtet-score")).text()


def test_options_spell_abbreviations_in_capitals():
    labels = {row.label for row in Options(Desk().app, load_mode("hebo-practice")).rows()}
    assert {"ARE", "DAS", "Lock"} <= labels
