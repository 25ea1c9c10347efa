"""A block written for the first release finds all that it used, under the same names."""

import pytest

from termtetris import Block, Game, Readout
from termtetris.engine import attacks
from termtetris.engine.attacks import Attack
from termtetris.engine.field import GARBAGE
from termtetris.engine.overlays import Aim, Blast
from tests.support.games import game_of, hold
from tests.support.rounds import round_of, run

ROW = (None, *[GARBAGE] * 9)


def with_block(game, block):
    """Return a new game under the same rules, with only this block."""
    return Game(game.rules, game.system, Endless(), [block], game.field, place=game.place)


class Endless:
    def deal(self, rng):
        return "O"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("aim", Aim(1, range(2, 5))),
        ("target", ((0, 0),)),
        ("marked_rows", (1, 3)),
        ("prompt", ("READY?",)),
        ("fireworks", (7,)),
        ("blast", Blast({}, None, 9)),
        ("veil", "wave"),
    ],
)
def test_an_overlay_can_be_read_and_assigned_on_the_game(name, value):
    game = game_of()
    untouched = game.copy()
    setattr(game, name, value)
    assert getattr(game, name) == getattr(game.overlays, name) == value
    assert not getattr(untouched, name)


def test_the_curtain_is_still_a_veil():
    game = game_of()
    game.veil = "curtain:6"
    assert (game.veil, game.overlays.curtain_rows, game.overlays.veil) == ("curtain:6", 6, "")
    game.veil = ""
    assert (game.veil, game.overlays.curtain_rows) == ("", 0)


def test_renamed_attributes_can_be_read_and_assigned():
    game = game_of("master", place=1)
    game.step()
    falling = game.seat.falling
    assert (game.place, falling.store, game.rates, Aim(1, range(3)).place) == (1, 4, (256, 4, 256), 1)
    assert (game.restless, game.hooks.restless, game.hooks.meddles) == (False, False, False)
    game.place = 2
    falling.store = 128
    game.rates = (256, 64, 256)
    assert (game.player, falling.gravity_progress, game.frames_aloft()) == (2, 128, 1)


def test_a_speed_that_is_assigned_sets_the_lock_delay():
    game = game_of("master", modifiers=["20g"])
    game.step()
    game.speed = game.speed._replace(lock=3)
    hold(game, 3)
    assert game.counters["pieces"] == 1


def test_sit_out_runs_a_countdown():
    game = game_of(countdown=50)
    assert (game.sit_out(0, 20), game.sit_out(0, 99), game.frame) == (20, 30, -1)


class Sleeper(Block):
    dozing = True
    frames = 0

    def on_frame(self, game):
        self.frames += 1


def test_a_block_can_start_dozing_and_wake_and_doze_again():
    block = Sleeper()
    game = with_block(game_of(), block)
    hold(game, 5)
    game.doze(block, False)
    assert not block.dozing
    hold(game, 3)
    game.doze(block)
    hold(game, 5)
    assert (block.dozing, block.frames) == (True, 3)
    block.dozing = False
    assert not block.on_frame_paused


def test_a_readout_still_unpacks_into_five_and_keeps_its_key():
    readout = Readout("Time left", "1:00", key="time_left")._replace(value="0:59")
    assert (*readout, readout.key) == ("Time left", "0:59", None, 50, False, "time_left")


@pytest.mark.parametrize(
    ("payload", "old"),
    [
        (attacks.Garbage(1, (ROW,)), ("rows", 1, (ROW,), "")),
        (attacks.SpeedUp(3), ("haste", 3, (), "")),
        (attacks.ExtraPieces(2, "G4"), ("pieces", 2, (), "G4")),
        (attacks.Stun(60), ("stop", 60, (), "")),
        (attacks.RivalBeaten(), ("beaten", 0, (), "")),
        (attacks.TrickCast("swap", (ROW,)), ("trick", 0, (ROW,), "swap")),
        (attacks.TrickGift("fog"), ("gift", 0, (), "fog")),
        (attacks.ItemActing(True), ("acting", 1, (), "")),
        (attacks.StackCopy("swap", (ROW,)), ("answer", 0, (ROW,), "swap")),
        (attacks.StolenOrbs("steal", 2), ("answer", 2, (), "steal")),
        (attacks.LaserStart("beam", 4), ("answer", 4, (), "beam")),
        (attacks.LaserShot("beam", 5), ("shot", 5, (), "beam")),
        (attacks.CustomPayload("mine", 7), ("mine", 7, (), "")),
    ],
)
def test_an_attack_has_its_old_fields(payload, old):
    attack = Attack(payload, sender=1)
    assert (attack.kind, attack.amount, attack.rows, attack.name, attack.place) == (*old, 1)
    moved = attack._replace(place=2)
    assert (type(moved.payload), moved.payload, moved.place) == (type(payload), payload, 2)


class Mirror(Block):
    """It sends on the attacks that arrive, with some changes."""

    def on_attack(self, game, attack):
        game.send(attack._replace(**self.changes))


@pytest.mark.parametrize(
    ("changes", "incoming"),
    [({}, [0, 0, 2]), ({"place": 1}, [0, 2, 0]), ({"place": None, "amount": 5}, [0, 5, 0])],
)
def test_an_attack_that_has_arrived_can_be_changed_and_sent_on(changes, incoming):
    played = round_of("versus", players=3)
    mirror = Mirror()
    mirror.changes = changes
    played.games[0] = with_block(played.games[0], mirror)
    played.inboxes[0] += ((-1, Attack(attacks.Garbage(2), sender=2)),)
    run(played, 3)
    assert [game.overlays.incoming for game in played.games] == incoming


def test_attack_can_still_be_imported_with_the_events():
    from termtetris.engine import attacks, events

    assert events.Attack is attacks.Attack
