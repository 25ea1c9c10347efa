"""Wheels, pastes, layouts and modifiers: from bytes to moves, on a simulated clock."""

import pytest

from termtetris.catalog.keymaps import COMMANDS, load_keymap
from termtetris.terminal.keys.layout import LETTER_ROWS
from termtetris.ui.game.help import Help
from termtetris.ui.game.scene import State
from termtetris.ui.game.seating import KEYBOARD, keymaps
from termtetris.ui.pages.forms import Prompt
from termtetris.ui.settings.rebind import Capture
from tests.support.desk import Desk
from tests.support.games import left_edge, setup_of

LAYOUTS = {
    "qwerty": LETTER_ROWS,
    "qwertz": "qwertzuiopü+#asdfghjklöäyxcvbnm,.-",
    "azerty": "azertyuiop^$*qsdfghjklmùwxcvbn,;:!",
    "dvorak": "',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz",
    "colemak": "qwfpgjluy;[]\\arstdhneio'zxcvbkm,./",
    "bepo": "bépoè^vdljzwçauie,ctsrnmàyx.k'qghf",
    "unknown": "zxcvbnm,./[]\\qwertyuiop'asdfghjkl;",
}
LSHIFT = b"\x1b[57441;2u"
RSHIFT = b"\x1b[57447;2u"
LCTRL = b"\x1b[57442;5u"
RCTRL = b"\x1b[57448;5u"
WIN32_LCTRL = b"\x1b[17;29;0;1;8;1_"


def playing(protocol="kitty", trusted=True):
    """Return a desk with a T in play at column 10, which stays where it is put."""
    desk = Desk()
    if protocol:
        desk.kitty = protocol == "kitty"
        desk.keyboard.wanted = protocol if trusted else "auto"
        desk.keyboard.offer(protocol)
    desk.play(setup_of(sets={"speed.gravity": 0, "game.width": 24}, pieces="T"))
    desk.until_piece()
    return desk


def after(desk, *chunks):
    """Send each chunk of bytes or text, wait a little after it, and return the desk."""
    for data in chunks:
        desk.feed(data.encode() if isinstance(data, str) else data)
        desk.wait(0.1)
    return desk


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def tap_at(place, layout):
    """Return the bytes of a press and a release, as kitty reports them."""
    char = LAYOUTS[layout][LETTER_ROWS.index(place)]
    codes = f"{ord(char)}" if char == place else f"{ord(char)}::{ord(place)}"
    return f"\x1b[{codes}u\x1b[{codes};1:3u".encode()


def heard(desk, data):
    """Return the key events that these bytes give, without passing them to a scene."""
    return [stroke for key in desk.parser.feed(data, desk.now) for stroke in desk.keyboard.hear(key, desk.now)]


def nothing_is_held(desk):
    desk.wait(0.2)
    return desk.controller.idle and desk.keyboard.release_all() == []


def turns(desk):
    return desk.game.seat.falling.state


@pytest.mark.slow
@pytest.mark.parametrize("trusted", [True, False])
@pytest.mark.parametrize("protocol", ["kitty", "win32"])
@pytest.mark.parametrize(
    "data",
    [
        b"\x1bOB",
        b"\x1bOD" * 3,
        b"\x1b[B" * 3,
        b"\x1b[C" * 2,
        b"x",
        "ч".encode(),
        b"\x1b[0;;120u",
        b"\x1b[0;0;120;1;0;1_",
        b"\x1b[231;0;120;1;0;1_",
        b"\x1b[b",
        b"\x1b[27;3;120~",
    ],
)
def test_a_key_that_can_have_no_release_is_a_tap(protocol, trusted, data):
    desk = playing(protocol, trusted)
    cells = desk.game.seat.falling.cells
    after(desk, data, b"\x1b[57441;1:3u" if protocol == "kitty" else b"\x1b[16;42;0;0;0;1_")
    assert desk.game.seat.falling.cells != cells
    assert nothing_is_held(desk)


def test_a_wheel_notch_is_one_row():
    desk = playing()
    row = desk.game.seat.falling.y
    after(desk, b"\x1bOB").wait(2)
    assert desk.game.seat.falling.y == row - 1


def test_a_lone_arrow_that_never_repeats_is_let_go():
    desk = after(playing(), b"\x1b[A")
    desk.wait(1.2)
    assert nothing_is_held(desk)


@pytest.mark.parametrize("then", [b"\x1b[1;1:2A", b"\x1b[122u\x1b[122;1:3u"], ids=["a repeat", "another key"])
def test_a_real_arrow_stays_held(then):
    desk = after(playing(), b"\x1b[A", then)
    desk.wait(3)
    assert [key.name for key in desk.keyboard.release_all()] == ["up"]


def test_the_wheel_does_not_release_a_held_arrow():
    desk = after(playing(), b"\x1b[D", b"\x1bOB", b"\x1bOD")
    desk.wait(1)
    assert left_edge(desk.game) == 0


@pytest.mark.parametrize("protocol", ["kitty", ""])
def test_a_paste_does_nothing_in_play_in_a_pause_or_to_a_question(protocol):
    desk = playing(protocol)
    scene = desk.scene
    cells = desk.game.seat.falling.cells
    text = pasted("see you tomorrow\r")
    after(desk, text)
    assert (desk.scene, scene.game_scene.state, desk.game.seat.falling.cells) == (scene, State.PLAYING, cells)
    desk.skim(31)
    for key, caption in (("p", "PAUSED"), ("r", "RESTART?")):
        desk.tap(key)
        assert after(desk, text).shows(caption)


def test_a_key_released_during_a_paste_does_not_stick():
    assert nothing_is_held(after(playing(), b"\x1b[D", pasted("a\x1b[1;1:3Db")))


def test_a_pasted_release_does_not_make_the_terminal_trusted():
    assert after(playing(""), pasted("\x1b[97;1:3u")).keyboard.source == "repeat"


def test_keys_come_back_after_a_paste_that_never_ends():
    desk = after(playing(""), b"\x1b[200~rr")
    desk.wait(1)
    assert left_edge(after(desk, b"\x1b[D").game) == 9


def test_a_text_field_gets_real_letters_and_a_pasted_newline_confirms_nothing():
    desk = Desk().menu()
    answers = []
    desk.app.push(Prompt(desk.app, "Name", "", "old", answers.append))
    after(desk, pasted("Іван\n\x1b[2Jx\r"), "я")
    assert answers == []
    desk.tap("enter")
    assert answers == ["Іван xя"]


@pytest.mark.slow
def test_the_menu_searches_for_a_paste():
    assert "find: quit_" in after(Desk().menu(), pasted("quit\n")).text()


@pytest.mark.parametrize(
    ("data", "action"),
    [
        (b"Z", "ccw"),
        ("я".encode(), "ccw"),
        ("і".encode(), "wall_left"),
        ("？".encode(), "help"),
        ("\u3000".encode(), "drop"),
        (b"\x1b[1103u", "ccw"),
        (b"\x1b[1103::122u", "ccw"),
        (b"\x1b[119::122u", "ccw"),
        (b"\x1b[113::120u", "cw"),  # the key marked Q on Dvorak
        (b"\x1b[81;45;113;1;0;1_", "cw"),
        (b"\x1b[120::98u", None),  # and the one marked X
        (b"\x1b[113::97u", "flip"),  # the key marked Q on AZERTY
        (b"\x1b[97::113u", "quit"),
        (b"\x1b[1081::113u", "quit"),
        (b"\x1b[59::113u", "quit"),  # Greek has a semicolon there
        (b"\x1b[47:63;2u", "help"),
        (b"\x1b[44:63:109;2u", "help"),
        (b"\x1b[1;2D", "wall_left"),
        (b"\x1b[1;65D", "left"),
    ],
)
def test_layouts_and_caps_lock(data, action):
    desk = Desk()
    [key] = heard(desk, data)
    assert desk.app.keymap.action(key) == action


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["default", "arcade", "vim", "wasd"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_buttons_keep_their_places_and_each_hint_names_a_key_that_works(layout, preset):
    desk = Desk(kitty=True, keys=preset)
    keymap = desk.app.keymap
    for place in LETTER_ROWS:
        heard(desk, tap_at(place, layout))
    actions = {place: keymap.action(heard(desk, tap_at(place, layout))[0]) for place in LETTER_ROWS}
    by_label = {char.upper(): actions[place] for place, char in zip(LETTER_ROWS, LAYOUTS[layout], strict=True)}
    for action, keys in load_keymap(preset).items():
        key = keys[0] if keys else ""
        if len(key) == 1 and key in LETTER_ROWS:
            assert by_label[keymap.first(action)] == action
            assert action in COMMANDS or actions[key] == action


@pytest.mark.parametrize(
    ("layout", "place", "labels"),
    [
        ("dvorak", "x", "; Q J R '"),
        ("azerty", "z", "W X C R A"),
        ("qwertz", "z", "Y X C R Q"),
        ("colemak", "s", "Z X C ; Q"),
        ("bepo", "x", "À Y X R Q"),
    ],
)
def test_one_telling_key_gives_the_hints_for_good(layout, place, labels):
    desk = Desk(kitty=True)
    revision = desk.app.keymap.revision
    heard(desk, tap_at(place, layout))
    desk.app.apply_settings()
    assert desk.app.keymap.first("ccw", "cw", "hold", "restart", "quit") == labels
    assert desk.app.keymap.revision != revision
    assert keymaps(desk.app, [KEYBOARD] * 2)[0].first("ccw", "cw", "hold") == labels[:5]


def test_the_hints_follow_a_change_of_layout():
    desk = Desk(kitty=True)
    heard(desk, tap_at("x", "dvorak") + tap_at("x", "qwerty"))
    assert desk.app.keymap.first("ccw", "cw", "quit") == "Z X Q"


def test_dvorak_rotates_with_the_key_marked_q():
    assert turns(after(playing(), tap_at("x", "dvorak"))) == 1


def test_one_key_does_not_move_two_seats():
    desk = Desk(kitty=True)
    key = heard(desk, tap_at(",", "dvorak"))[0]  # it is marked W, which is the first seat's drop
    assert [keymap.action(key) for keymap in keymaps(desk.app, [KEYBOARD] * 2).values()] == [None, "ccw"]


@pytest.mark.parametrize(("key", "data"), [("я", "я"), ("я", "\x1b[1103::122u"), ("ö", "\x1b[246::59u")])
def test_a_binding_to_a_letter_that_names_no_place_keeps_its_meaning(own, key, data):
    own("config.toml", f'[keys]\nhold = "{key}"')
    desk = Desk()
    assert desk.app.keymap.action(heard(desk, data.encode())[0]) == "hold"


def test_giving_a_command_the_key_of_a_button_asks_first():
    desk = Desk(kitty=True).menu()
    desk.app.push(Capture(desk.app, "pause", add=False))
    assert "K is already 'rotate left too'" in after(desk, tap_at("v", "dvorak")).text()
    desk.tap("enter")
    assert desk.app.keymap.action(heard(desk, tap_at("v", "dvorak"))[0]) == "pause"


@pytest.mark.parametrize("letter", ["й", "ض", "ㅂ", "ｑ"])
def test_the_menus_q_is_on_every_layout(letter):
    assert after(Desk().menu(), letter).app.scenes == []


@pytest.mark.parametrize(
    ("protocol", "data", "edge"),
    [
        ("kitty", [LSHIFT, b"\x1b[1;2D\x1b[1;2:3D"], 9),
        ("kitty", [LSHIFT, RSHIFT, b"\x1b[1;2D\x1b[1;2:3D"], 0),
        ("win32", [b"\x1b[16;42;0;1;16;1_", b"\x1b[37;75;0;1;272;1_\x1b[37;75;0;0;272;1_"], 9),
    ],
)
def test_a_shift_that_is_a_button_does_not_send_the_piece_to_the_wall(own, protocol, data, edge):
    own("config.toml", '[keys]\nhold = "lshift"')
    desk = after(playing(protocol), *data)
    desk.wait(1)
    assert left_edge(desk.game) == edge


def test_a_shift_that_is_a_button_still_shifts_outside_a_game(own):
    own("config.toml", '[keys]\nhold = "lshift"')
    assert isinstance(after(Desk(kitty=True).menu(), LSHIFT, b"\x1b[47:63;2u").scene, Help)


@pytest.mark.parametrize(
    ("modifier", "protocol", "data"),
    [
        ("lctrl", "kitty", LCTRL + b"\x1b[112;5u"),
        ("lctrl", "win32", WIN32_LCTRL + b"\x1b[80;25;16;1;8;1_"),
        ("lalt", "kitty", b"\x1b[57443;3u\x1b[112;3;960u"),
    ],
)
def test_p_pauses_while_a_modifier_that_is_a_button_is_down(own, modifier, protocol, data):
    own("config.toml", f'[keys]\nsonic = "{modifier}"')
    assert after(playing(protocol), data).scene.game_scene.state is State.PAUSED


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hold", "before", "data", "letter"),
    [
        ("c", LCTRL, b"\x1b[99;5u", ""),
        ("c", LCTRL, b"\x1b[122;5u", ""),
        ("c", WIN32_LCTRL, b"\x1b[67;46;3;1;8;1_", ""),
        ("c", RCTRL, b"\x1b[99;5u", "c"),
        ("c", LCTRL + RCTRL, b"\x1b[99;5u", "c"),
        ("c", b"\x1b[112u" + LCTRL, b"\x1b[99;5u", "c"),  # paused
        ("c", LCTRL, b"\x03", "c"),
        ("b", LCTRL, b"\x1b[99;5u", "c"),
        ("c", b"", b"\x1b[1103;5u", "z"),
        ("c", b"", b"\x1b[1169;5u", "\\"),
        ("c", b"", b"\x1b[220;43;28;1;8;1_", "\\"),
    ],
)
def test_control_keys_when_the_left_ctrl_is_a_button(own, hold, before, data, letter):
    own("config.toml", f'[keys]\nflip = "lctrl"\nhold = "{hold}"')
    desk = after(playing(), before)
    [key] = desk.parser.feed(data, desk.now)
    assert desk.keyboard.control_letter(key) == letter


def test_help_opens_each_time_when_its_key_is_released_under_another_code():
    desk = playing()
    for _ in range(3):
        assert isinstance(after(desk, b"\x1b[63;2u", b"\x1b[47;1:3u").scene, Help)
        desk.tap("escape")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "reports"),
    [
        ("?", "63;2 47;1:3"),
        ("?", "63;2 47;1:2 47;1:3"),
        ("/", "47 63;2:3"),
        ("/", "47 47:63;2:3"),
        ("b", "66;2 98;1:3"),
        ("b", "98 66;2:3"),
        ("?", "63;2 223;1:3"),  # German
        ("ß", "223 63;2:3"),
        ("/", "47;2 55;1:3"),
        ("@", "64 113;1:3"),  # AltGr and Q
    ],
)
def test_a_key_released_under_another_code_works_each_time_and_leaves_other_keys_held(own, key, reports):
    own("config.toml", f'[keys]\nleft = "{key}"\nhelp = []')
    desk = after(playing(), b"\x1b[103u")
    for edge in (9, 8, 7):
        after(desk, "".join(f"\x1b[{report}u" for report in reports.split())).wait(0.5)
        assert left_edge(desk.game) == edge
    assert [held.name for held in desk.keyboard.release_all()] == ["g"]


@pytest.mark.parametrize(("key", "data"), [("shift+delete", b"\x1b[3$"), ("begin", b"\x1b[G"), ("4", b"\x1bOt")])
def test_the_keys_of_rxvt_and_the_console_are_read_and_so_is_the_next(own, key, data):
    own("config.toml", f'[keys]\nleft = "{key}"')
    desk = after(playing(""), data + b"x")
    assert left_edge(desk.game) == 9
    assert turns(desk) == 1


def test_alt_with_a_key_does_not_pause():
    desk = after(playing(""), b"\x1bx")
    assert (desk.scene.game_scene.state, turns(desk)) == (State.PLAYING, 1)


def test_the_hints_of_a_running_game_follow_the_layout():
    desk = Desk(kitty=True).play(setup_of("master"))
    assert "Z X" in desk.text()
    desk.send(b"\x1b[113::120u")  # Dvorak's key in the place of X
    assert "; Q" in desk.text()


def test_a_shift_that_is_a_button_still_types_a_question_mark_in_the_pause(own):
    own("config.toml", '[keys]\nhold = "lshift"')
    desk = Desk(kitty=True).play(setup_of("master"))
    desk.tap("p")
    desk.send(b"\x1b[57441;2u\x1b[47:63;2;63u")
    assert "RULES" in desk.text()
