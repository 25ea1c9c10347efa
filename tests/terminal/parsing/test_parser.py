import random

import pytest

from termtetris.terminal.events import Key, KeyForm, Notice, Reply, Stroke
from termtetris.terminal.parsing.parser import Parser
from termtetris.terminal.parsing.scanner import MAX_TAIL


def meanings(events):
    """The events without what they say of the protocol and the layout."""
    return [event._replace(form=KeyForm.KITTY, printed="") if isinstance(event, Key) else event for event in events]


CASES = [
    (b"\x1b[D", Key("left")),
    (b"\x1bOD", Key("left")),
    (b"\x1b[1;2C", Key("right", shift=True)),
    (b"\x1b[d", Key("left", shift=True)),
    (b"\x1b[1;1:3D", Key("left", Stroke.UP)),
    (b"\x1b[1;129:2B", Key("down", Stroke.REPEAT)),
    (b"\x1b[5~", Key("pageup")),
    (b"\x1b[[A", Key("f1")),
    (b"z", Key("z", text="z")),
    (b"Z", Key("z", text="Z")),
    (b" ", Key("space", text=" ")),
    (b"\r", Key("enter")),
    (b"\x03", Key("c", text="c", ctrl=True)),
    ("я".encode(), Key("z", text="я")),
    ("🎮".encode(), Key("🎮", text="🎮")),
    (b"\x1b[122u", Key("z", text="z")),
    (b"\x1b[122;65u", Key("z", text="Z")),
    (b"\x1b[122:90;2:3u", Key("z", Stroke.UP, "Z", shift=True)),
    (b"\x1b[1103::122u", Key("z", text="я")),
    (b"\x1b[119::122u", Key("z", text="w")),
    (b"\x1b[47:63;2u", Key("/", text="?", shift=True)),
    (b"\x1b[99;5u", Key("c", text="c", ctrl=True)),
    (b"\x1b[27u", Key("escape")),
    (b"\x1b[57403;129u", Key("4", text="4")),
    (b"\x1b[57417u", Key("left")),
    (b"\x1b[57441;2u", Key("lshift", shift=True)),
    (b"\x1b[97;2;65u", Key("a", text="A", shift=True)),
    (b"\x1b[97;;229u", Key("a", text="å")),
    (b"\x1b[0;;229u", Key("å", text="å")),
    (b"\x1b[97;;27u", Key("a", text="a")),
    (b"\x1b[13~", Key("f3")),
    (b"\x1b[17;29_", Key("lctrl", Stroke.UP)),
    (b"\x1b[17;29;0;1;260;1_", Key("rctrl", ctrl=True)),
    (b"\x1b[16;54;0;1;16;1_", Key("rshift", shift=True)),
    (b"\x1b[112;59;;1;8_", Key("f1", ctrl=True)),
    (b"\x1b[65;30;;1;10_", Key("a", ctrl=True)),
    (b"\x1b[65;30;65;1;16_", Key("a", text="A", shift=True)),
    (b"\x1b[81;16;64;1;9;1_", Key("q", text="@")),
    (b"\x1b[107;78;43;1;0;1_", Key("+", text="+")),
    (b"\x1b[111;53;47;1;256;1_", Key("/", text="/")),
    (b"\x1b[231;0;26085;1;0;1_", Key("日", text="日")),
    (b"\x1b[0;0;55356;1;0;1_\x1b[0;0;57262;1;0;1_", Key("🎮", text="🎮")),
    (b"\x1b[37;75;0;1;256;1_", Key("left")),
    (b"\x1b[90;44;1103;0;0;1_", Key("z", Stroke.UP, "я")),
    (b"\x1b[67;46;3;1;8;1_", Key("c", text="c", ctrl=True)),
    (b"\x1b[32;57;32;1;;_", Key("space", text=" ")),
    (b"".join(b"\x1b[0;0;%d;1;0;1_" % byte for byte in b"\x1b[0n"), Reply("status")),
    (b"\x1b[3$", Key("delete", shift=True)),
    (b"\x1b[5^", Key("pageup", ctrl=True)),
    (b"\x1b[24@", Key("f12", shift=True, ctrl=True)),
    (b"\x1bOa", Key("up", ctrl=True)),
    (b"\x1b[G", Key("begin")),
    (b"\x1b\t", Key("tab", shift=True)),
    (b"\x1b[Z", Key("tab", shift=True)),
    (b"\x1bOt", Key("4", text="4")),
    (b"\x1bOk", Key("+", text="+")),
    (b"\x1bOM", Key("enter")),
    (b"\x1bO2D", Key("left", shift=True)),
    (b"\x1b[27;5;99~", Key("c", text="c", ctrl=True)),
    (b"\x1b[27;2;13~", Key("enter", shift=True)),
    (b"\x1bx", Key("x", text="x")),
    ("\x1bя".encode(), Key("z", text="я")),
    (b"\x1b\x1b[D", Key("left")),
    (b"\x1b\x1bOD", Key("left")),
    (b"\x1b\x1b[3~", Key("delete")),
    (b"\x1b[1089;5u", Key("c", text="с", ctrl=True)),
    ("Ｚ".encode(), Key("z", text="Ｚ")),
    ("\u3000".encode(), Key("space", text=" ")),
    (b"\x1b[O", Notice.FOCUS_LOST),
    (b"\x1b[?15u", Reply("kitty", 15)),
    (b"\x1b[?2026;2$y", Reply("2026", 2)),
    (b"\x1b[?62;22c", Reply("device")),
]


@pytest.mark.parametrize(("data", "event"), CASES)
def test_a_sequence_split_at_any_byte_gives_one_event(data, event):
    for cut in range(len(data) + 1):
        parser = Parser()
        events = parser.feed(data[:cut], 0) + parser.expire(0.05) + parser.feed(data[cut:], 0.05)
        assert meanings(events) == [event]
        assert meanings(parser.feed(b"x", 0.05)) == [Key("x", text="x")]
    parser = Parser()
    assert meanings(found for byte in data for found in parser.feed(bytes([byte]), 0)) == [event]


@pytest.mark.parametrize(
    "junk",
    [
        b"\xff\xfe",
        b"\xe2\x82",
        b"\x1b[I",
        b"\x1b[12;40R",
        b"\x1b[<0;3;4M",
        b"\x1b]11;rgb:0/0/0\x07",
        b"\x1bP>|kitty\x1b\\",
        b"\x1b[99999999999999999999u",
        b"\x1b[9999999u",
        b"\x1b[" + b"1;" * 5000 + b"D",
        b"\x1b[M qr",
        b"\x1b[M`\xff\xc3",
        b"\x1b[32;3;4M",
        b"\x1b[25$",
        b"\x1b[34~",
        b"\x1b[4;2$y",
        b"\x1b[201~",
        b"\x1b]0" + b"a" * 5000 + b"\x07",
    ],
    ids=range(18),
)
def test_junk_is_dropped_whole(junk):
    for size in (1, len(junk)):
        parser = Parser()
        chunks = [junk[n : n + size] for n in range(0, len(junk), size)]
        assert meanings(event for chunk in (*chunks, b"x") for event in parser.feed(chunk, 0)) == [Key("x", text="x")]


def test_a_lone_escape_becomes_the_key_after_a_tenth_of_a_second_but_never_under_kitty():
    parser = Parser()
    assert parser.feed(b"\x1b", 0) + parser.expire(0.09) == []
    assert meanings(parser.expire(0.1)) == [Key("escape")]
    parser.escape_is_coded = True
    assert parser.feed(b"\x1b", 1) + parser.expire(1.5) + parser.feed(b"[D", 1.5) == [Key("left", form=KeyForm.ARROW)]


def test_a_lone_escape_waits_longer_on_an_uneven_link():
    parser = Parser()
    parser.uneven = True
    assert parser.feed(b"\x1b", 0) + parser.expire(0.2) + parser.feed(b"[D", 0.2) == [Key("left", form=KeyForm.ARROW)]


def test_a_win32_record_stands_for_as_many_repeats_as_it_counts():
    assert meanings(Parser().feed(b"\x1b[65;30;97;1;0;5_", 0)) == [Key("a", text="a")] * 5


def test_an_enhanced_win32_key_is_not_the_letter_whose_scan_code_it_shares():
    assert Parser().feed(b"\x1b[177;16;0;1;256;1_", 0) == []


def test_ctrl_c_gets_through_an_unfinished_sequence():
    for start in (b"\x1b[1;", b"\x1b]0;title", b"\x1bO", b"\x1b[M", b"\x1b"):
        assert meanings(Parser().feed(start + b"\x03", 0)) == [Key("c", text="c", ctrl=True)]


@pytest.mark.slow
def test_random_bytes_parse_the_same_however_they_are_cut():
    rng = random.Random(1)
    for _ in range(2000):
        data = bytes(rng.choices(b"\x1b\x1b[[O;:?01239uDM]_~$^yP\\x\xd1\x8f\xf0\x07", k=24))
        cut, parser = rng.randrange(24), Parser()
        assert parser.feed(data[:cut], 0) + parser.feed(data[cut:], 0) == Parser().feed(data, 0), data
        assert len(parser.tail) <= MAX_TAIL


def test_an_unfinished_sequence_is_given_up_after_a_second_though_keys_keep_coming():
    parser = Parser()
    events = [
        event
        for n, data in enumerate([b"\x1b]0", b"a", b"b", b"c"])
        for event in parser.expire(n * 0.4) + parser.feed(data, n * 0.4)
    ]
    assert meanings(events) == [Key("c", text="c")]


@pytest.mark.parametrize("key", "[]OP_")
def test_alt_with_a_key_that_starts_a_sequence_does_not_swallow_the_next_key(key):
    parser = Parser()
    events = parser.feed(b"\x1b" + key.encode(), 0) + parser.expire(0.1) + parser.feed(b"x", 0.1)
    assert meanings(events) == [Key("x", text="x")]


def test_escape_before_a_reply_or_another_escape_is_still_the_key():
    assert meanings(Parser().feed(b"\x1b\x1b[0n", 0)) == [Key("escape"), Reply("status")]
    parser = Parser()
    assert meanings(parser.feed(b"\x1b\x1b", 0) + parser.expire(0.1)) == [Key("escape")] * 2


@pytest.mark.parametrize(
    ("typed", "places"),
    [
        ("ячсіїґ", "zxcs]\\"),
        ("ўі", "ob"),  # Belarusian
        ("цџцв", "wxcv"),  # ц is Russian until a letter shows that the layout is Serbian
        ("ζχψΩ", "zxcv"),
        ("זסבה", "zxcv"),
        ("ئءؤر", "zxcv"),
        ("یظطزر", "dzxcv"),
        ("ผปแอ", "zxcv"),
        ("ㅋㅌㅊㅍㅃ", "zxcvq"),
        ("つさソﾋ", "zxcv"),
        ("ｚＸ？１", "zx?1"),
        ("éß日", "éß日"),
    ],
)
def test_letters_are_named_by_their_places_and_keep_their_text(typed, places):
    as_codes = "".join(f"\x1b[{ord(char)};;{ord(char)}u" for char in typed)
    for data in (typed, as_codes):
        keys = Parser().feed(data.encode(), 0)
        assert "".join(key.name for key in keys) == places
        assert "".join(key.text for key in keys) == typed
