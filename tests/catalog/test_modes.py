"""Reading mode files: names, the ways in which files are saved, faults, and patches."""

import pytest

from termtetris import UserError, load_mode, make_game, make_setup
from termtetris.catalog.modes import all_modes
from termtetris.catalog.patches import set_layer

MINE = 'extends = "master"\ntitle = "Mine"\n\n[levels]\ngoal = 300\n\n[game]\nhold = false\n'


def game_from(name, *sets, **options):
    return make_game(make_setup(load_mode(str(name)), patches=[set_layer(text) for text in sets], **options))


@pytest.mark.parametrize("name", ["master", "MASTER", " Master ", "tgm3", "Marathon-A3"])
def test_names_and_aliases_in_any_case(name):
    assert load_mode(name).name == "master"


@pytest.mark.parametrize(
    "content",
    [
        MINE,
        "\ufeff" + MINE.replace("\n", "\r\n"),
        MINE.encode("utf-16"),
        MINE.replace("[levels]", "[ Levels ]").replace("goal", "  GOAL ").replace("master", " Master"),
        MINE.replace("300", '"300"').replace("false", "False"),
        MINE.replace('"Mine"', "“Mine”"),
    ],
    ids=range(6),
)
def test_a_file_saved_the_ordinary_way_just_works(own, content):
    own("modes/Mine.TOML", content)
    game = game_from("mine")
    assert (load_mode("mine").title, game.rules.hold, game.blocks[0].goal, game.rules.previews) == (
        "Mine",
        False,
        300,
        3,
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[levels]\ngaol = 5", "line 2: levels.gaol: unknown key; did you mean 'goal'?"),
        ("\n[levles]\ngoal = 5", "line 2: levles: unknown key; did you mean 'levels'?"),
        ('[levels]\ngoal = "far"', "line 2: levels.goal: 'far' is not allowed; use a whole number from 1 to 99999"),
        ("[game]\nwidth = 99", "line 2: game.width: 99 is not allowed; use a whole number from 4 to 32"),
        ('[game]\nrotation = "wrold"', "game.rotation: no rotation system is called 'wrold'; did you mean 'world'?"),
        (
            "[[torikan]]\nlevel = 100\ntime = 5\n[[torikan]]\nlevel = 200",
            "line 4: torikan[2].time: this key is missing",
        ),
        ("[speed]\ngravity = [[0, 4], [0, 5]]", "line 2: speed.gravity[2]: rows have to rise"),
        ("[rotation.ars.game]\nhodl = true", "line 2: rotation.ars.game.hodl: unknown key; did you mean 'hold'?"),
        ('extends = "bad"', "line 1: extends: this goes round in a cycle (bad -> bad)"),
        ('extends = "mastr"', "did you mean 'master'?"),
        ("version = 2", "newer termtetris"),
        ("title = Mine", "line 1, column 9"),
        ("a = " + "[" * 5000, "nested more than 12 deep"),
        ("#" * 300_000, "larger than the limit of 256 KiB"),
        ('"\\u001b[2J" = 1', "?[2j: unknown key"),
    ],
    ids=range(15),
)
def test_a_fault_names_the_file_the_place_and_the_remedy(own, content, message):
    path = own("modes/bad.toml", content)
    with pytest.raises(UserError) as error:
        game_from("bad")
    assert str(error.value).startswith(str(path))
    assert message in str(error.value)
    assert str(error.value).isprintable()


@pytest.mark.slow
def test_one_broken_file_does_not_stop_the_rest(own):
    own("modes/bad.toml", "aliases = [")
    own("modes/mine.toml", MINE)
    modes, faults = all_modes()
    assert {"master", "mine"} <= {mode.name for mode in modes}
    assert (len(faults), load_mode("tgm3").name, load_mode("mine").about.aliases) == (1, "master", ())


def test_the_order_of_patches(own):
    own(
        "modes/mine.toml",
        """
        speed = { gravity = 1, are = 1, das = 1, lock = 1 }
        [option.pace.easy]
        [option.pace.hard]
        speed = { gravity = 2, are = 2, das = 2 }
        [rotation.world]
        speed = { gravity = 3, are = 3 }
        """,
    )
    speed = game_from("mine", "option.pace=Hard", rotation="ti-srs", modifiers=["20g"]).speed
    assert (speed.gravity, speed.are, speed.das, speed.lock) == ((20, 1), 3, 2, 1)
    assert game_from("mine", "speed.gravity=1/2G", modifiers=["20g"]).speed[:2] == ((1, 2), 1)


def test_false_removes_a_block_and_a_table_reaches_every_block_of_an_array():
    rules = make_setup(load_mode("master"), patches=[set_layer("torikan=false"), set_layer("roll.length=10s")]).rules
    assert "torikan" not in rules
    assert [roll["length"] for roll in rules["roll"]] == ["10s", "10s"]


def test_a_hyphen_in_a_table_name_patches_the_same_table():
    assert game_from("master", "grade-points.level-multiplier=2").labels["grade"] == "9"
