"""The moments of a game: what is called out and what sounds."""

import pytest

from termtetris.engine.events import Chained, Ended, Message
from termtetris.engine.field import GARBAGE
from termtetris.play.moments import MomentWatcher, is_in_danger
from termtetris.sound.cues import cues
from termtetris.sound.tunes import TUNES
from tests.support.games import clear, game_of, hold, reach, until_piece
from tests.support.stored import random_replay, with_result

QUIET = {"game.announce_next": False, "game.drop": "hard"}


class Watched:
    """A game with its watcher. Calling it does something to the game, and gives the moments of that."""

    def __init__(self, mode="master", sets=None, best=None, **fields):
        self.game = game_of(mode, QUIET | (sets or {}), **fields)
        if not fields.get("countdown"):
            until_piece(self.game)
        self.watcher = MomentWatcher(self.game, best)

    def __call__(self, action, *arguments, **options):
        self.events = action(self.game, *arguments, **options)
        moments = self.watcher.after_frame(self.events, self.game)
        assert all(moment.cue in TUNES for moment in moments)
        return moments

    def cues(self, action, *arguments, **options):
        moments = self(action, *arguments, **options)
        return list(cues([moment.cue for moment in moments], self.events, self.game))


def best_of(mode, counters, **fields):
    return with_result(random_replay(mode=mode), counters, **fields).result


@pytest.mark.parametrize(("lines", "cue"), [(0, "lock"), *((n, f"clear-{n}") for n in (1, 2, 3, 4))])
def test_a_lock_sounds_by_its_lines(lines, cue):
    assert Watched(sets={"grade.hidden": True}).cues(clear, lines) == [cue]


def test_a_hard_drop_has_its_own_moment_and_two_points_a_row():
    watched = Watched("marathon", pieces="O")
    rows = watched.game.seat.falling.y - watched.game.seat.falling.landing
    [drop] = watched(hold, 1, "hard")
    assert (drop.kind, drop.points) == ("drop", 2 * rows)


@pytest.mark.parametrize(
    ("lines", "text", "word", "points"),
    [(1, "SINGLE", "", 100), (2, "DOUBLE", "DOUBLE", 300), (3, "TRIPLE", "TRIPLE", 500), (4, "TETRIS", "TETRIS", 800)],
)
def test_a_clear_is_named_with_the_guidelines_points(lines, text, word, points):
    [moment] = Watched("marathon")(clear, lines)
    assert (moment.text, moment.word, moment.points, moment.rows) == (text, word, points, tuple(range(lines)))


def test_back_to_backs_are_counted_and_a_combo_climbs():
    watched = Watched("zen")
    runs = [[(moment.cue, moment.text) for moment in watched(clear, lines)][1:3] for lines in (4, 4, 4, 1, 4, 4)]
    assert runs[1] == [("back-to-back", "BACK-TO-BACK"), ("combo-1", "COMBO x1")]
    assert runs[2] == [("back-to-back", "BACK-TO-BACK x2"), ("combo-2", "COMBO x2")]
    assert runs[5] == [("back-to-back", "BACK-TO-BACK"), ("combo-5", "COMBO x5")]


@pytest.mark.parametrize("mode", ["marathon", "tgm1"])
def test_an_all_clear_leads_whether_or_not_the_rules_name_it(mode):
    first, second, *_ = Watched(mode)(clear, 4, leave=False)
    assert (first.text, first.points > 0, second.text, second.points) == ("ALL CLEAR!", True, "TETRIS", 0)


def test_a_hidden_score_gives_no_points():
    assert [moment.points for moment in Watched("hebo-dummy")(clear, 4)] == [0]


@pytest.mark.parametrize(
    ("event", "cue"),
    [
        (Message("T-spin", "good", "twist"), "twist"),
        (Message("Well done", "good"), "good"),
        (Message("Oh dear", "bad"), "bad"),
        (Message("Hello"), "plain"),
        (Chained(6, 1), "clear-4"),
        (Ended("cleared"), "cleared"),
        (Ended("time_up"), "game-over"),
    ],
)
def test_events_have_cues_and_the_cues_have_tunes(event, cue):
    assert Watched().cues(lambda _: [event]) == [cue]


def test_go_sounds_once_with_the_first_piece():
    watched = Watched(countdown=30)
    frames = [watched.cues(type(watched.game).step) for _ in range(60)]
    assert {frame: found for frame, found in enumerate(frames) if found} == {30: ["go"]}


def test_an_arcade_level_is_a_moment_only_at_the_end_of_a_section():
    watched = Watched()
    assert "level" not in watched.cues(clear, 1)
    [section] = [moment for moment in watched(reach, 100, at=3000) if moment.kind == "level"]
    assert (section.text, section.word) == ("0-99 in 0:50.0", "100")


@pytest.mark.parametrize(("mode", "text"), [("marathon", "LEVEL 2"), ("nes", "LEVEL 1")])
def test_ten_lines_make_one_moment_of_a_new_level(mode, text):
    watched = Watched(mode)
    moments = [moment for lines in (4, 4, 2) for moment in watched(clear, lines)]
    assert [moment.text for moment in moments if moment.kind == "level"] == [text]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_hidden_grade_is_not_given_away(hidden):
    watched = Watched(sets={"grade.hidden": hidden}, best=best_of("master", {"grade": 1}))
    found = [cue for _ in range(8) for cue in watched.cues(clear, 4)]
    assert watched.game.counters["grade"] > 1
    assert ("grade" in found, found.count("best")) == (not hidden, 0 if hidden else 1)


def test_a_best_score_is_passed_once_and_not_by_matching_it():
    watched = Watched("marathon", best=best_of("marathon", {"score": 800}))
    assert ["best" in watched.cues(clear, lines) for lines in (4, 1, 1)] == [False, True, False]


def test_a_best_without_a_grade_is_passed_by_its_level():
    best = best_of("death", {"grade": 0, "level": 3}, labels={"grade": ""})
    assert (best.main_figure(), "best" in Watched("death", best=best).cues(clear, 4)) == ("3", True)


@pytest.mark.parametrize(("time", "is_best"), [(599, True), (600, False)])
def test_a_race_is_a_new_best_only_at_its_finish(time, is_best):
    watched = Watched("sprint", {"lines.goal": 8}, best=best_of("sprint", {"lines": 8}, reason="cleared", time=600))
    assert "best" not in watched.cues(clear, 4)
    assert ("best" in watched.cues(clear, 4, at=time)) == is_best


@pytest.mark.parametrize(
    ("cell", "sets", "expected"),
    [((4, 15), {}, False), ((4, 16), {}, True), ((0, 19), {}, False), ((4, 16), {"game.vanish": 0}, False)],
)
def test_danger_is_a_visible_stack_near_where_pieces_enter(cell, sets, expected):
    game = game_of("marathon", sets)
    game.set_field(game.field.with_cells([cell], GARBAGE))
    assert is_in_danger(game) == expected


def test_danger_is_called_out_at_most_once_in_ten_seconds():
    watched = Watched("marathon", {"speed.gravity": 0})
    empty = watched.game.field

    def rise_and_fall():
        found = watched.cues(lambda game: game.set_field(empty.with_cells([(2, 16)], GARBAGE)) or ())
        watched(lambda game: game.set_field(empty) or ())
        watched(hold, 400)
        return found

    assert [rise_and_fall() for _ in range(3)] == [["danger"], [], ["danger"]]


def test_garbage_is_a_moment_as_it_rises():
    watched = Watched("marathon")
    [moment] = watched(lambda game: game.raise_row((None, *[GARBAGE] * 9)) or ())
    assert (moment.kind, moment.length) == ("garbage", 1)


def test_the_next_piece_is_announced():
    watched = Watched(sets={"game.announce_next": True}, pieces="TSI", countdown=1)
    assert watched.cues(until_piece) == ["go", "next-S"]
    watched(clear, 0)
    assert watched.cues(until_piece) == ["next-I"]
