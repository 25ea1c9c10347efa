"""Themes and terminals: what the same game looks like in each."""

import pytest

from termtetris.catalog.themes import load_theme
from termtetris.terminal.canvas import Paper, Style
from termtetris.terminal.palette import blend, nearest, rgb
from termtetris.ui.widgets.lines import shortened, wrap
from termtetris.ui.widgets.look import Look
from tests.support.desk import Desk
from tests.support.games import setup_of
from tests.support.program import well_cells

PIECE_COLORS = ("red", "orange", "yellow", "green", "cyan", "blue", "magenta")


def playing(mode="marathon", **options):
    desk = Desk(**options).play(setup_of(mode, {"speed.gravity": 0}, field=("J.........",), pieces="TLO"))
    desk.until_piece()
    return desk


def test_a_theme_of_the_first_release_draws_what_it_states(own):
    theme = """
        well = 17
        border = 200
        glyphs = { piece = "@@", stack = "██", ghost = "░░", empty = "  ", border = "▐=<>^^" }
        colors.blue = { piece = 21, stack = 20 }
    """
    own("themes/old.toml", theme)
    desk = playing("master", theme="old")
    canvas = desk.canvas
    left = canvas.chars[22].index("<")
    assert "".join(canvas.chars[22][left : left + 22]) == "<" + "=" * 20 + ">"
    assert "".join(canvas.chars[21][left : left + 22]) == "▐██      ░░          ▐"
    assert canvas.styles[21][left : left + 2] == [Style(200), Style(20, 17)]
    assert (canvas.paper, canvas.text().count("@@")) == (Paper(), 8)


def test_an_own_theme_keeps_its_sparks_and_its_ghost_even_if_it_extends_an_edged_one(own):
    own("themes/old.toml", 'extends = "colorblind"\nglyphs = { spark = "@ ", ghost = "▒▒" }')
    look = Look(load_theme("old"))
    ghost = look.tile("ghost", "red")
    assert (list(look.sparks), ghost.glyph, ghost.style[:2]) == (["@"], "▒▒", (202, look.background))


@pytest.mark.parametrize("mode", ["gameboy", "nes", "c64"])
def test_a_classic_has_its_own_palette_until_the_player_chooses_a_theme(mode):
    assert playing(mode).canvas.paper.background == load_theme(mode).background
    assert playing(mode, theme="arcade").canvas.paper.background == load_theme("arcade").background


def test_on_the_terminals_own_background_the_previews_stand_on_the_wells():
    canvas = playing(theme="native").canvas
    backgrounds = {style.bg for char, style in zip(canvas.chars[2], canvas.styles[2], strict=True) if char == "█"}
    assert backgrounds == {load_theme("native").well}


@pytest.mark.parametrize("colors", [8, 16])
@pytest.mark.parametrize("theme", ["arcade", "native"])
@pytest.mark.parametrize("role", ["piece", "stack"])
def test_in_few_colours_all_seven_pieces_differ_and_none_is_white(colors, theme, role):
    look = Look(load_theme(theme), colors)
    styles = {look.tile(role, color).style[:2] for color in PIECE_COLORS}
    assert len(styles) == 7
    assert all(1 <= fg <= 6 for fg, _ in styles)


@pytest.mark.parametrize("options", [{"colors": 0}, {"colors": 8}, {"theme": "monochrome"}])
def test_without_shades_the_piece_the_stack_and_the_ghost_have_glyphs_of_their_own(options):
    text = playing("master", **options).text()
    assert [len(well_cells(text, [glyph])) for glyph in ("██", "▓▓", "░░")] == [4, 1, 4]


def test_the_nearest_colour_is_the_one_that_a_search_of_the_whole_palette_finds():
    def distance(color, index):
        return sum(((color >> shift & 255) - (rgb(index) >> shift & 255)) ** 2 for shift in (0, 8, 16))

    for color in range(0, 1 << 24, 50_021):
        assert distance(color, nearest(color)) == min(distance(color, index) for index in range(16, 256))
    assert (blend(16, 231, 0.5), blend(196, 21, 0), blend(196, 21, 1)) == (244, 196, 21)


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("a BACK-TO-BACK b", 12, ["a", "BACK-TO-BACK", "b"]),
        ("BACK-TO-BACK", 9, ["BACK-TO-", "BACK"]),
        ("abcdefg", 3, ["abc", "def", "g"]),
        ("漢字漢字", 5, ["漢字", "漢字"]),
        ("漢字", 1, ["漢", "字"]),
        ("  ", 1, []),
        ("abc def \ufe0f", 7, ["abc def"]),
    ],
)
def test_text_wraps_at_spaces_and_by_its_width_on_the_screen(text, width, lines):
    assert [line[0][0] for line in wrap(text, width)] == lines


def test_a_name_that_is_too_long_is_shortened_between_characters():
    assert [shortened(name, 6) for name in ("Anna", "Annabel", "漢字漢字")] == ["Anna", "Ann...", "漢..."]
