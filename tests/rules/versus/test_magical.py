"""Magical Tetris Challenge: pieces as attacks, counters, overflow and the meter."""

import pytest

from termtetris.bot.rival import Rival
from termtetris.engine.attacks import Attack, ExtraPieces
from termtetris.engine.events import Locked
from termtetris.text import UserError
from tests.support.games import game_of, hold, left_edge, said, until_piece
from tests.support.rounds import board, clear, draw, lock, pass_piece, put, round_of, run, shown, wait


def queued(game):
    """The sizes of the pieces that were sent."""
    return [len(piece.shapes[0].cells) for piece in game.seat.queue if piece.name[0] == "G"]


def signs(game):
    return shown(game, "Incoming").value.split()[0].replace("none", "")


def duel(sets=None):
    """Under SRS, whose I `clear` knows how to stand up."""
    return round_of("magical", sets, rotation="srs")


def attacked(count, sets=None):
    played = duel(sets)
    played.games[0].step(attacks=[Attack(ExtraPieces(count), sender=1)])
    return played, *played.games


@pytest.mark.parametrize(("lines", "pieces"), [(1, 0), (2, 1), (3, 2), (4, 3)])
def test_a_clear_of_several_lines_sends_pentominoes(lines, pieces):
    played = duel()
    clear(played, lines)
    run(played)
    foe = played.games[1]
    assert (queued(foe), foe.counters["incoming"], board(foe)) == ([5] * pieces, pieces, ())


def test_so_does_a_combo_of_singles():
    played = duel()
    for _ in range(3):
        clear(played, 1)
    run(played)
    assert queued(played.games[1]) == [5, 5]


def test_attacks_grow_each_minute_for_four_steps():
    played, sent = duel({"attack.most": 99}), []
    game, foe = played.games
    for _ in range(5):
        before = len(queued(foe))
        clear(played, 2)
        game.clock += 3600
        pass_piece(played)
        sent.append(len(queued(foe)) - before)
    assert sent == [1, 2, 3, 4, 4]


def test_sent_pieces_follow_the_next_one_and_push_back_the_rest():
    played, game, foe = attacked(2)
    own, entered = [piece.name for piece in foe.seat.queue], []
    for _ in range(4):
        pass_piece(played)
        entered.append(game.seat.falling.piece.name[0])
    assert (entered, game.counters["incoming"]) == ([own[0], "G", "G", own[1]], 0)


def test_a_counter_grows_from_two_by_two_to_five_by_five():
    played, *games = attacked(1, {"score.combo_attack": 0})
    for volley, side in enumerate([2, 3, 4, 5, 5]):
        player = volley % 2
        assert "COUNTER" in said(clear(played, 1, player))
        run(played)
        assert (queued(games[player]), queued(games[1 - player]), signs(games[1 - player])) == ([], [side * side], "?")
        assert len(games[player].seat.queue) >= 2


def test_each_line_returns_one_piece():
    played, game, foe = attacked(3)
    clear(played, 2)
    run(played)
    assert (signs(game), signs(foe)) == ("#", "??#")


def test_overflow_makes_huge_pieces_that_cannot_be_returned():
    played, game, foe = attacked(5, {"attack.most": 3, "score.attack": 0})
    assert (signs(game), set(queued(game)[1:]) <= {13, 16}) == ("#!!", True)
    clear(played, 4)
    run(played)
    assert (signs(game), signs(foe)) == ("!!", "?")


def test_the_largest_attack_only_fills_the_queue():
    _, game, _ = attacked(999_999_999, {"attack.most": 3})
    assert signs(game) == "!!!"


def test_five_lines_at_once():
    played, game, foe = attacked(0)
    draw(game, ".........#", *[".#########"] * 5)
    put(game, "G0", 0)
    assert "5 LINES" in said(lock(played))
    run(played)
    assert (game.counters["lines"], queued(foe)) == (5, [5] * 5)


STACK = ("#.........", "##.#......", "#..#....##", "##.#.#####", ".#.####.##", "##.#######")


def fill_meter(played, singles):
    for _ in range(singles):
        assert shown(played.games[0], "Flatten").value != "with this piece"
        clear(played, 1)
    wait(played)
    assert shown(played.games[0], "Flatten").value == "with this piece"


def test_singles_fill_the_meter_and_the_next_lock_levels_the_stack():
    played = duel()
    game = played.games[0]
    fill_meter(played, 4)
    draw(game, *STACK)
    put(game, "O", 0, 6)
    assert "STACK FLATTENED" in said(lock(played))
    assert board(game) == ("##.#....##", "##.#.##.##", "##.#######", "##.#######")
    fill_meter(played, 6)


def test_a_lock_that_clears_is_scored_before_the_rescue():
    played = duel()
    fill_meter(played, 4)
    clear(played, 4, above=[".#######.#"] * 6)
    wait(played)
    assert (played.games[0].counters["lines"], board(played.games[0])) == (8, (".#######.#",) * 4)


def test_a_single_that_counters_and_a_double_add_nothing_to_the_meter():
    played, game, _ = attacked(1)
    clear(played, 1)
    clear(played, 2)
    assert shown(game, "Flatten").value == "in 4 singles"


def test_an_all_clear_shrinks_the_meter():
    played = duel()
    fill_meter(played, 4)
    pass_piece(played)
    assert shown(played.games[0], "Flatten").value == "in 6 singles"
    clear(played, 4, leave=False)
    assert shown(played.games[0], "Flatten").value == "in 4 singles"


@pytest.mark.parametrize(("lines", "frames"), [(0, 31), (1, 17), (4, 20)])
def test_a_clear_takes_the_place_of_the_entry_delay(lines, frames):
    played = duel()
    clear(played, lines)
    assert wait(played) == frames


@pytest.mark.parametrize(("early", "columns"), [(False, [4] * 8 + [3, 2]), (True, [3, 2, 1] + [0] * 7)])
def test_das_does_not_charge_between_pieces(early, columns):
    game = game_of("magical", {"controls.early_das": early}, pieces="O")
    until_piece(game)
    hold(game, 1, "hard")
    hold(game, 31, "left")
    held = game.input
    assert [game.step(held) or left_edge(game) for _ in range(10)] == columns


def test_the_endless_game_is_for_one_and_keeps_the_meter():
    game = game_of("magical", {"option.game": "endless"})
    assert (game.rules.width, game.rules.height, game.rules.previews) == (10, 18, 2)
    assert ("incoming" in game.counters, shown(game, "Flatten").value) == (False, "in 4 singles")


@pytest.mark.parametrize("rotation", ["magical", "srs"])
def test_the_bot_places_every_sent_piece(rotation):
    game, bot, placed = game_of("magical", {"attack.returned": []}, rotation=rotation), Rival("master"), []
    odd = [name for name in game.system.pieces if name[0] == "G"]
    for name in odd:
        game.set_queue((*game.seat.queue, game.dealer.piece(name, game.rules), *game.seat.queue[:2]))
    while game.counters["pieces"] < 3 * len(odd) + 2 and not game.over:
        placed += [event.falling.piece.name for event in game.step(bot.take(game)) if isinstance(event, Locked)]
    assert (game.over, [name for name in placed if name in odd]) == (False, odd)
    assert game.counters["lines"] >= 8


def test_a_narrow_well_gets_only_pieces_that_fit():
    _, game, _ = attacked(30, {"game.width": 5})
    assert queued(game) == [13] * 8


@pytest.mark.parametrize("drawing", ["", "...", "##/#", "#x", "#########", 5])
def test_a_bad_drawing_is_refused(drawing):
    with pytest.raises(UserError, match=r"attack\.sent.*rows of # and \."):
        game_of("magical", {"attack.sent": [drawing]})
