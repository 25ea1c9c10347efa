"""A player's own file keeps its name when a later release ships one of the same name."""

from pathlib import Path

from termtetris.catalog.finder import KEYMAPS, MODES, MODIFIERS, ROTATIONS, THEMES, FileFinder
from termtetris.catalog.modes import all_modes, load_mode
from termtetris.catalog.reserved import RESERVED_ALIASES, RESERVED_NAMES


def write(folder, name, text=""):
    path = Path(folder, f"{name}.toml")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def test_every_reserved_name_still_finds_a_shipped_file():
    for finder in (MODES, ROTATIONS, MODIFIERS, THEMES, KEYMAPS):
        for name in f"{RESERVED_NAMES[finder.folder]} {RESERVED_ALIASES.get(finder.folder, '')}".split():
            assert finder.find(name).startswith(finder.shipped)


def test_an_own_mode_called_zen_wins():
    assert load_mode("zen").family == "guideline"
    write(MODES.own, "zen", 'extends = "sprint"')
    modes, faults = all_modes()
    assert (load_mode("zen").family, faults) == ("own", [])
    assert [mode.family for mode in modes if mode.name == "zen"] == ["own"]


def test_an_own_alias_wins_over_a_later_name_but_not_over_a_reserved_one():
    write(MODES.own, "mine", 'extends = "sprint"\naliases = ["zen", "master", "tgm3"]')
    assert [load_mode(name).name for name in ("zen", "master", "tgm3")] == ["mine", "master", "master"]


def test_a_file_beside_the_one_that_extends_it_wins_over_a_later_name(tmp_path):
    write(tmp_path, "zen", 'extends = "sprint"')
    assert load_mode(write(tmp_path, "mine", 'extends = "zen"')).about.rank_by == ("lines", "time")


def test_own_themes_win_but_do_not_change_the_shipped_ones(tmp_path):
    finder = FileFinder("theme", "themes", str(tmp_path))
    shipped = {name: write(tmp_path, name) for name in ("native", "arcade", "_part")}
    later = write(tmp_path, "nes", 'extends = ["_part", "arcade"]\naliases = ["famicom"]')
    own = {name: write(finder.own, name) for name in shipped}
    mine = write(finder.own, "mine", 'aliases = ["famicom"]')
    assert [finder.find(name) for name in ("native", "arcade", "famicom")] == [shipped["native"], own["arcade"], mine]
    assert finder.hidden() == [own["native"]]
    assert [layer.source for layer in finder.layers(later)] == [shipped["_part"], shipped["arcade"], later]
