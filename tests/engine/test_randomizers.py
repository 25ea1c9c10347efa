import statistics
from collections import Counter

import pytest

from termtetris.engine.dealing.randomizers import RANDOMIZERS
from termtetris.engine.piece_sets import PIECE_SETS
from termtetris.engine.rng import Rng


def deal(name, count, seed=1, piece_set="tetrominoes"):
    randomizer, rng = RANDOMIZERS[name](PIECE_SETS[piece_set]), Rng(seed)
    return [randomizer.deal(rng) for _ in range(count)]


def droughts_of(name, count):
    """The pieces between two of a kind."""
    last, droughts = {}, []
    for index, piece in enumerate(deal(name, count)):
        if piece in last:
            droughts.append(index - last[piece] - 1)
        last[piece] = index
    return droughts


def test_the_generator_is_splitmix64():
    rng = Rng(1234567)
    assert [rng.next() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_streams_differ():
    assert len({Rng(5, stream).next() for stream in ("pieces", "garbage", "items")}) == 3


# Measured on other implementations. Without its bug the pool gives 0.58, 1.96 and 2.06.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "twice", "among_four", "deviation"),
    [("pool-35", 0.70, 2.40, 2.16), ("history-4", 2.44, 9.6, 3.18), ("history-6", 0.84, 3.34, 2.71)],
)
def test_statistics(name, twice, among_four, deviation):
    droughts = droughts_of(name, 400_000)
    assert 100 * droughts.count(0) / len(droughts) == pytest.approx(twice, abs=0.05)
    assert 100 * sum(drought < 4 for drought in droughts) / len(droughts) == pytest.approx(among_four, abs=0.15)
    assert statistics.pstdev(droughts) == pytest.approx(deviation, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "twice", "deviation"), [("bag", 2.05, 2.83), ("memoryless", 14.3, 6.48)])
def test_lockjaws_statistics(name, twice, deviation):
    droughts = droughts_of(name, 100_000)
    assert 100 * droughts.count(0) / len(droughts) == pytest.approx(twice, rel=0.05)
    assert statistics.pstdev(droughts) == pytest.approx(deviation, rel=0.015)
    assert max(droughts) == 12 if name == "bag" else max(droughts) > 50


def test_every_bag_holds_all_seven_and_any_piece_may_come_first():
    pieces = deal("bag", 700)
    assert {len(set(pieces[start : start + 7])) for start in range(0, 700, 7)} == {7}
    assert {deal("bag", 1, seed)[0] for seed in range(100)} == set("IJLOSTZ")


@pytest.mark.parametrize(("name", "rare"), [("history-4", "Z"), ("history-6", "SZ"), ("pool-35", "SZ")])
def test_the_starting_history_keeps_pieces_out_of_second_place(name, rare):
    seconds = Counter(deal(name, 2, seed)[1] for seed in range(1000))
    assert {piece for piece in "IJLOSTZ" if seconds[piece] < 20} == set(rare)


@pytest.mark.parametrize("name", ["pool-35", "history-4", "history-6"])
def test_the_first_piece_is_never_s_z_or_o(name):
    firsts = Counter(deal(name, 1, seed)[0] for seed in range(2000))
    assert set(firsts) == set("IJLT")
    assert min(firsts.values()) > 430


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "twice", "deviation", "longest"),
    [
        ("bag-plus-one", 4.9, 3.43, [14]),
        ("double-bag", 8.2, 4.36, range(22, 25)),
        ("strict-history", 0, 2.45, range(25, 60)),
    ],
)
def test_lockjaws_other_statistics(name, twice, deviation, longest):
    droughts = droughts_of(name, 100_000)
    assert 100 * droughts.count(0) / len(droughts) == pytest.approx(twice, rel=0.05)
    assert statistics.pstdev(droughts) == pytest.approx(deviation, rel=0.015)
    assert max(droughts) in longest


def test_strict_history_never_deals_one_of_the_last_four():
    assert min(droughts_of("strict-history", 10_000)) == 4


SETS = {  # its pieces, and those that a history randomizer starts with
    "all": ("I J L O S T Z I2 I3 L3", "I J L T L3"),
    "tetrominoes": ("I J L O S T Z", "I J L T"),
    "no-sticks": ("J L O S T Z", "J L T"),
    "szsz": ("S Z", "S"),
    "only-i": ("I", "I"),
    "only-t": ("T", "T"),
}


@pytest.mark.slow
@pytest.mark.parametrize("piece_set", SETS)
@pytest.mark.parametrize("name", sorted(RANDOMIZERS.keys() - {"loop-1000", "power-on", "flash-point"}))  # those loop
def test_every_piece_of_a_set_is_about_as_common(name, piece_set):
    counts, names = Counter(deal(name, 6000, piece_set=piece_set)), SETS[piece_set][0].split()
    assert counts == pytest.approx(dict.fromkeys(names, 6000 / len(names)), rel=0.15)


@pytest.mark.parametrize("piece_set", SETS)
@pytest.mark.parametrize("name", ["strict-history", "history-6"])
def test_the_openers_of_each_set(name, piece_set):
    assert {deal(name, 1, seed, piece_set)[0] for seed in range(100)} == set(SETS[piece_set][1].split())


@pytest.mark.parametrize("name", ["strict-history", "history-6", "history-4"])
def test_a_history_alternates_s_and_z(name):
    assert deal(name, 1000, piece_set="szsz") == ["S", "Z"] * 500


@pytest.mark.parametrize("piece_set", SETS)
@pytest.mark.parametrize(("name", "copies", "extras"), [("bag", 1, 0), ("bag-plus-one", 1, 1), ("double-bag", 2, 0)])
def test_what_a_bag_holds(name, copies, extras, piece_set):
    whole = Counter(SETS[piece_set][0].split() * copies)
    size = whole.total() + extras
    pieces = deal(name, 50 * size, piece_set=piece_set)
    assert all(Counter(pieces[start : start + size]) >= whole for start in range(0, len(pieces), size))


def test_the_power_on_pattern_is_segas_and_loops_after_a_thousand():
    pieces = "".join(deal("power-on", 1030))
    assert pieces[:30] == pieces[1000:] == "TITIIJILSJOZZJLSJISLZZZJIJJJOL"
