"""The `check` command: what kind it takes a file for, and what it says about it."""

import pytest

from termtetris.catalog.finder import MODES
from tests.support.program import run


def check_modifier(tmp_path, text):
    """Check a file in a folder of modifiers. Return its path and the finished process."""
    path = tmp_path / "modifiers" / "mine.toml"
    path.parent.mkdir()
    path.write_text(text)
    return path, run("check", str(path))


@pytest.mark.slow
@pytest.mark.parametrize("text", ["game.width = 12", 'extends = "big"', 'torikan.time = "9:00"'])
def test_a_modifier_is_checked_as_a_patch(tmp_path, text):
    path, done = check_modifier(tmp_path, text)
    assert (done.returncode, done.stdout) == (0, f"{path}: a good modifier\n")


@pytest.mark.slow
def test_a_modifier_that_fits_no_mode_gets_one_line(tmp_path):
    path, done = check_modifier(tmp_path, "game.widht = 12")
    assert done.returncode == 1
    assert done.stderr == f"termtetris: {path}, line 1: game.widht: unknown key; did you mean 'width'?\n"


def check_unsorted(tmp_path, text):
    """Check a file whose folder does not say what it is."""
    path = tmp_path / "mine.toml"
    path.write_text(text)
    return path, run("check", str(path))


@pytest.mark.slow
def test_every_shipped_mode_is_a_good_mode_with_no_warning():
    paths = [MODES.find(name) for name in MODES.names()]
    done = run("check", *paths)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [f"{path}: a good mode" for path in paths]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "noun"),
    [
        ("[colors]\nwild = 6", "mode"),
        ('extends = "magicaliss"\ncolors.gray = 9', "mode"),
        ("colors.red = { piece = 9, stack = 1 }", "theme"),
        ('extends = "native"', "theme"),
        ('extends = "srs"\ncolors.t = "red"', "rotation system"),
    ],
)
def test_colors_alone_do_not_make_a_file_a_theme(tmp_path, text, noun):
    path, done = check_unsorted(tmp_path, text)
    assert (done.stdout, done.stderr) == (f"{path}: a good {noun}\n", "")


@pytest.mark.slow
@pytest.mark.parametrize("text", ["", "# nothing yet\n"])
def test_an_empty_file_is_not_a_good_mode(tmp_path, text):
    path, done = check_unsorted(tmp_path, text)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f'termtetris: {path}: this file is empty; give it some keys, such as extends = "marathon"\n'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "counter", "remedy"),
    [
        ("avalanche = true", "twists", 'add [score] with kind = "clears"'),
        ("finish.needs.stages = 3", "stages", "add [stages]"),
        ("attack = {}\nscore = false\n[items.tricks]\nfog = { title = 'FOG', does = 'dark' }", "attack", "per_clear"),
    ],
)
def test_a_need_that_no_block_meets_gets_one_line_of_warning(tmp_path, text, counter, remedy):
    path, done = check_unsorted(tmp_path, f'extends = "master"\n{text}')
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (0, "")
    assert line.startswith(f"termtetris: warning: {path}, line 2: ")
    assert f"this needs the counter '{counter}', which no block here keeps; " in line
    assert remedy in line
