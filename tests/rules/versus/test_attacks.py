"""Attack tables, and what becomes of the garbage."""

from itertools import pairwise

import pytest

from termtetris.engine.attacks import Attack, Garbage
from termtetris.engine.rotation import Turn
from tests.support.games import game_of, hold, setup_of
from tests.support.rounds import board, clear, draw, lock, match_of, pass_piece, put, round_of, run, shown, wait


def incoming(played, player=1):
    run(played)
    return played.games[player].counters.get("incoming", 0)


def sent(events):
    return sum(event.payload.height for event in events if isinstance(event, Attack))


def send(played, rows, player=1):
    played.inboxes[player] += ((-1, Attack(Garbage(rows), sender=1 - player)),)
    run(played)


def holes(played, player=1):
    """Lock a piece, and give the hole of each row that rises, in the order of rising."""
    game = played.games[player]
    wait(played, player)
    draw(game)
    put(game, "O", 0)
    lock(played, player)
    wait(played, player)
    rows = board(game)[2:]
    assert all(row.count(".") == 1 for row in rows)
    return [row.index(".") for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "sets", "table"),
    [
        ("versus", {}, [0, 1, 2, 4]),
        ("kiwamemichi-versus", {}, [0, 1, 2, 4]),
        ("hebo-vs-standard", {}, [0, 1, 2, 4]),
        ("hebo-vs-endless", {}, [0, 1, 2, 4]),
        ("hebo-vs-line", {}, [0, 0, 0, 0]),
        ("hebo-vs-ultra", {}, [0, 0, 0, 0]),
        ("kiwamemichi-coop", {}, [0, 0, 0, 0]),
        ("dtet-battle", {}, [0, 1, 2, 4]),
        ("famliss", {}, [0, 1, 2, 4]),
        ("famliss", {"option.game": "independent"}, [0, 0, 0, 0]),
        ("battle-gaiden", {}, [1, 2, 3, 4]),
        ("tetris-s", {}, [0, 1, 3, 5]),
        ("tgm1-versus", {}, [0, 2, 3, 4]),
    ],
)
def test_what_one_to_four_lines_send(mode, sets, table):
    for lines, rows in enumerate(table, 1):
        played = round_of(mode, sets)
        clear(played, lines)
        assert (incoming(played), incoming(played, 0)) == (rows, 0)


# The board, and the column and state of the T that turns into it.
TWISTS = {
    "single": (("#.........", "...######.", "#.########"), 0, 2),
    "double": (("#.........", "...#######", "#.########"), 0, 2),
    "triple": (("##........", ".#########", "..########", ".#########"), 0, 1),
    "mini single": (("#.........", "...#######"), 0, 0),
    "mini double": (("..........", "..########", ".#########"), 0, 1),
}


def twist(played, name):
    rows, x, state = TWISTS[name]
    wait(played)
    game = played.games[0]
    draw(game, *rows)
    put(game, "T", x, state=state)
    game.seat.falling.last_turn = Turn(state, 0, 0, floor_kick=False)
    return lock(played)


@pytest.mark.parametrize(
    ("name", "guideline", "heboris"),
    [("single", 2, 2), ("double", 4, 4), ("triple", 6, 6), ("mini single", 0, 2), ("mini double", 1, 4)],
)
def test_twists_and_one_more_back_to_back(name, guideline, heboris):
    for mode, rows in (("versus", guideline), ("kiwamemichi-versus", guideline), ("hebo-vs-standard", heboris)):
        played = round_of(mode)
        assert sent(twist(played, name)) == rows
        pass_piece(played)
        assert sent(twist(played, name)) == rows + 1


@pytest.mark.parametrize("mode", ["versus", "hebo-vs-standard"])
def test_back_to_back_outlasts_a_lock_but_not_a_plain_clear(mode):
    played = round_of(mode)
    assert [sent(clear(played, lines)) for lines in (4, 0, 4, 0, 1, 0, 4)] == [4, 0, 5, 0, 0, 0, 4]


@pytest.mark.parametrize("mode", ["versus", "hebo-vs-standard"])
def test_combos(mode):
    played = round_of(mode)
    assert [sent(clear(played, 1)) for _ in range(13)] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5]
    assert [sent(clear(played, lines)) for lines in (2, 0, 1)] == [6, 0, 0]


@pytest.mark.parametrize(("mode", "rows"), [("versus", 10), ("hebo-vs-standard", 8), ("tgm1-versus", 8)])
def test_all_clear(mode, rows):
    assert sent(clear(round_of(mode), 4, leave=False)) == rows


def test_an_all_clear_sends_its_figure_in_total():
    assert sent(clear(round_of("versus", {"score.all_clear_attack": 3}), 4, leave=False)) == 3


def test_a_mode_may_attack_by_twists_alone():
    assert sent(twist(round_of("versus", {"score.attack": [0]}), "double")) == 4


@pytest.mark.parametrize(("waiting", "risen", "passed_on"), [(1, 0, 3), (4, 0, 0), (6, 2, 0)])
def test_an_attack_first_cancels_what_is_waiting(waiting, risen, passed_on):
    played = round_of("versus")
    send(played, waiting, 0)
    clear(played, 4)
    wait(played)
    assert (len(board(played.games[0])) - 1, incoming(played, 0), incoming(played)) == (risen, 0, passed_on)


def test_the_oldest_rows_are_cancelled_first():
    played = round_of("kiwamemichi-versus")
    for rows in ((".#########",) * 2, ("#########.",)):
        grid = played.games[0].field.drawn(rows, {}).grid[: len(rows)]
        played.inboxes[0] += ((-1, Attack(Garbage(len(rows), grid), sender=1)),)
    run(played)
    clear(played, 3)
    wait(played)
    assert board(played.games[0]) == ("#........#", "#########.")


@pytest.mark.parametrize("mode", ["tgm1-versus", "battle-gaiden"])
def test_nothing_cancels(mode):
    played = round_of(mode)
    send(played, 3, 0)
    assert sent(clear(played, 4)) == 4
    wait(played)
    assert len(board(played.games[0])) == 1 + 3


def test_rows_wait_for_a_lock_and_with_blocking_for_one_that_clears_nothing():
    played = round_of("versus", {"attack.blocks": True})
    send(played, 3)
    run(played, 100)
    assert board(played.games[1]) == ()
    clear(played, 1, 1)
    assert (incoming(played), len(holes(played)), incoming(played)) == (3, 3, 0)


@pytest.mark.parametrize(("mode", "rises"), [("versus", [10, 3]), ("hebo-vs-standard", [13, 0])])
def test_how_many_rise_at_one_lock(mode, rises):
    played = round_of(mode)
    send(played, 13)
    assert [len(holes(played)) for _ in rises] == rises


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "within", "between"),
    [
        ("versus", 0.3 * 0.9, 0.9),  # a column that is picked anew is the same one time in ten
        ("hebo-vs-standard", 0.3, 0.3),
        ("kiwamemichi-versus", 0, 0.9),
    ],
)
def test_how_often_the_hole_moves(mode, within, between):
    played, rises = round_of(mode, {"speed.are": 0}), []
    for _ in range(300):
        send(played, 10)
        rises.append(holes(played))
    assert sum(a != b for rise in rises for a, b in pairwise(rise)) / 2700 == pytest.approx(within, rel=0.09)
    assert sum(a[-1] != b[0] for a, b in pairwise(rises)) / 299 == pytest.approx(between, abs=0.07)
    assert {hole for rise in rises for hole in rise} == set(range(10))


def test_each_attack_of_one_rise_has_its_own_hole():
    played = round_of("kiwamemichi-versus")
    for _ in range(5):
        send(played, 2)
    found = holes(played)
    assert found[::2] == found[1::2]
    assert len(set(found)) > 1


@pytest.mark.parametrize(
    ("mode", "sets", "outcome"),
    [
        ("versus", {}, "topped_out"),
        ("battle-gaiden", {}, None),
        ("tgm1-versus", {}, None),
        ("tgm1-versus", {"game.push_out": True}, "topped_out"),
    ],
)
def test_cells_pushed_over_the_top(mode, sets, outcome):
    played = round_of(mode, sets)
    game = played.games[1]
    draw(game, *["#........."] * len(game.field.rows))
    send(played, 1)
    lock(played, 1)
    wait(played, 1)
    assert game.outcome == outcome


def test_tgm1_sends_the_rows_upside_down_without_the_piece():
    played = round_of("tgm1-versus")
    draw(played.games[0], "#.........", "###...####", "####.#####")
    put(played.games[0], "T", 3)
    lock(played)
    run(played)
    put(played.games[1], "O", 0)
    lock(played, 1)
    assert wait(played, 1) == 30 + 2 * 5 + 15
    assert board(played.games[1]) == ("##........", "##........", "####.#####", "###...####")


def test_tgm1_rows_rise_after_the_entry_delay_one_in_five_frames():
    played = round_of("tgm1-versus")
    send(played, 3)
    put(played.games[1], "O", 0)
    lock(played, 1)
    risen = []
    while not played.games[1].seat.falling:
        risen.append(played.games[1].field.top - 2)
        run(played)
    assert risen == [0] * 29 + [1] * 5 + [2] * 5 + [3] * 21


def test_tgm1_keeps_at_most_eight_waiting():
    played = round_of("tgm1-versus")
    for _ in range(3):
        clear(played, 3)
    assert incoming(played) == 8


def test_two_rows_of_big_pieces_are_a_single_and_send_nothing():
    played = round_of("tgm1-versus", {"game.big": True, "game.big_step": 2})
    draw(played.games[0], *["........##"] * 2)
    put(played.games[0], "I", 0)
    lock(played)
    assert (played.games[0].counters["lines"], incoming(played)) == (1, 0)


@pytest.mark.parametrize("sets", [{"speed.line_are": 0}, {"game.cancels_delays": True}])
def test_timed_rows_cannot_be_dodged_by_having_no_delay(sets):
    played = round_of("tgm1-versus", sets)
    send(played, 2, 0)
    clear(played, 1)
    run(played, 1, "left")
    wait(played)
    assert (incoming(played, 0), len(board(played.games[0]))) == (0, 3 + 2)


@pytest.mark.parametrize(("lines", "pieces", "gravity"), [(2, 1, 1), (3, 3, 3), (4, 5, 20)])
def test_tetris_s_speeds_up_the_next_pieces(lines, pieces, gravity):
    played = match_of("tetris-s").round
    foe, seen = played.games[1], []
    usual = foe.speed.gravity[0] / foe.speed.gravity[1]
    clear(played, lines)
    run(played)
    for _ in range(pieces + 2):
        seen.append(foe.speed.gravity[0] / foe.speed.gravity[1])
        pass_piece(played, 1)
    assert seen == [usual, *[gravity] * pieces, usual]
    assert board(foe) == ()


def test_speed_ups_add_up_to_a_limit():
    played = round_of("tetris-s", {"attack.most": 7})
    assert [clear(played, lines) and incoming(played) for lines in (4, 2, 3)] == [5, 6, 7]


@pytest.mark.parametrize("lines", [0, 2])
@pytest.mark.parametrize(("key", "cancels"), [("left", True), ("right", True), ("cw", False), ("soft", False)])
def test_a_sideways_press_cancels_the_delays(lines, key, cancels):
    played = round_of("dtet-battle")
    clear(played, lines)
    run(played, 1, key)
    game = played.games[0]
    assert (bool(game.seat.falling), game.field.top) == (cancels, 4 - lines * cancels)


def test_no_press_cancels_a_countdown_a_stop_or_the_delay_of_its_own_frame():
    game = game_of("dtet-battle", countdown=10)
    hold(game, 10, "left")
    assert not game.seat.falling
    hold(game, 1)
    hold(game, 1, "left hard")
    assert (game.counters["pieces"], game.seat.falling) == (1, None)
    game.stop(50)
    for _ in range(49):
        hold(game, 1, "left")
    assert not game.seat.falling
    hold(game, 1)
    assert game.seat.falling


@pytest.mark.parametrize(
    ("mode", "sets", "second"),
    [
        ("versus", {}, 5),
        ("versus", {"score.back_to_back": 1}, 5),
        ("versus", {"score.back_to_back_attack": 0}, 4),
        ("dtet-battle", {}, 4),
        ("dtet-battle", {"score.back_to_back_attack": 2}, 6),
    ],
)
def test_the_back_to_back_row_does_not_depend_on_the_score(mode, sets, second):
    played = round_of(mode, sets)
    assert [sent(clear(played, 4)) for _ in range(2)] == [4, second]


MASTER_MATCH = {"match": {}, "attack": {}}


@pytest.mark.parametrize(("lines", "rows"), [(1, 0), (2, 1), (3, 2), (4, 4)])
def test_a_mode_whose_score_has_no_attack_sends_the_usual_rows(lines, rows):
    played = round_of("master", MASTER_MATCH)
    assert sent(clear(played, lines)) == rows
    run(played, 2)
    assert (shown(played.games[0], "Sent").value, played.games[1].overlays.incoming) == (str(rows), rows)


def test_a_stored_setup_without_that_table_still_sends_nothing():
    stored = setup_of("master", MASTER_MATCH).rules | {"attack": {}}
    played = round_of("master", MASTER_MATCH, rules=stored)
    assert (sent(clear(played, 4)), "attack" in played.games[0].counters) == (0, False)


def test_a_mode_that_asks_for_no_attack_gets_none():
    assert sent(clear(round_of("dtet-battle", {"score.attack": [0]}), 4)) == 0
