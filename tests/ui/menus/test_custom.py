"""Saving a mode's options as a mode of one's own."""

from pathlib import Path

import pytest

from termtetris import load_mode
from termtetris.catalog.choices import Choices
from termtetris.catalog.finder import MODES, ROTATIONS
from termtetris.catalog.patches import merge
from termtetris.storage.custom import save_mode
from termtetris.storage.home import Home
from termtetris.text import UserError
from tests.support.desk import Desk
from tests.ui.menus.test_home import choose


def save(name, title):
    """Save a mode with the stored choices under a new title, and return the new file."""
    home = Home()
    mode = load_mode(name)
    return Path(save_mode(title, mode, home.saved_choices(mode), home.settings.handling_patch()))


def game(name, **changes):
    """Return all that makes a mode the game it is, with any changes to its `[game]` table."""
    pick = Home().pick(load_mode(name))
    rules = merge(pick.setup.rules, {"game": {"rotation": pick.setup.rotation, **changes}})
    return {"rules": rules, "system": pick.setup.system, "rank_by": pick.rank_by}


@pytest.mark.slow
@pytest.mark.parametrize("name", MODES.names())
def test_every_mode_saves_as_the_same_game(name):
    save(name, "Mine")
    assert game("mine") == game(name)


@pytest.mark.slow
def test_the_options_screen_saves_the_choices_and_the_menu_has_the_mode(own):
    own("config.toml", '[modes.master]\nrotation = "world"\nwith = ["big"]\nset.game.width = 12')
    desk = Desk().menu()
    desk.tap(*"master", "right")
    choose(desk, "Save as a mode")
    desk.tap("enter", *"Master", "enter")
    assert "already a mode called 'master'" in desk.text()
    desk.tap(*" Wide", "enter")
    assert "Saved" in desk.text()
    desk.tap("escape", *" wide", "enter", "enter")
    assert desk.scene.title == "Master Wide"
    assert desk.game.rules.width == 12
    assert desk.game.rules.big is True
    assert game("master-wide") == game("master")


def test_the_players_handling_stays_out_of_the_file(own):
    own("config.toml", 'handling.das = 3\nmodes.master.set.game.handling = "player"')
    save("master", "Mine")
    own("config.toml", "handling.das = 4")
    assert game("mine")["rules"]["speed"]["das"] == 4


def test_a_choice_that_overrides_the_handling_still_holds(own):
    own("config.toml", 'handling.arr = 0\n[modes.master.set]\ngame.handling = "player"\nspeed.das = 5')
    save("master", "Mine")
    assert game("mine") == game("master", handling="fixed")


@pytest.mark.parametrize(("title", "file"), [("../Up/x.toml", "up-x-toml"), ('_"Mine"', "mine"), ("Моя", "моя")])
def test_the_name_is_made_safe_for_a_file(title, file):
    assert save("master", title) == Path(MODES.own, f"{file}.toml")
    assert load_mode(file).title == title


@pytest.mark.parametrize("title", ["", "...", "MASTER", "Broken", "nick"])
def test_an_empty_or_taken_name_is_refused(own, title):
    files = {"broken.toml": "[[", "x.toml": 'aliases = "nick"'}
    for name, text in files.items():
        own(f"modes/{name}", text)
    with pytest.raises(UserError, match=r"already a mode|needs a letter"):
        save("master", title)
    assert {path.name: path.read_text() for path in Path(MODES.own).iterdir()} == files


def test_a_folder_that_cannot_be_written_is_one_line(own):
    own("modes", "a file in the folder's place")
    with pytest.raises(UserError, match="Not saved"):
        save("master", "Mine")


def test_a_rotation_system_that_only_a_path_finds_is_refused(own):
    path = own("elsewhere/odd.toml", 'extends = "srs"')
    with pytest.raises(UserError, match=ROTATIONS.own):
        save_mode("Mine", load_mode("master"), Choices(str(path)), Home().settings.handling_patch())
