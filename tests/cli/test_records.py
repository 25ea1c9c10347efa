"""The commands that read stored games and the player's own files."""

import csv
import json
import os
from pathlib import Path

import pytest

from tests.support.fake_terminal import Display
from tests.support.program import Program, need, run
from tests.support.stored import random_replay, records, with_result

pytestmark = pytest.mark.slow

SAMPLES = Path(__file__).parents[1] / "samples"
REPLAY = random_replay()


def test_scores_as_a_table_json_and_csv():
    assert (run("scores", "--json").stdout, "No games yet" in run("scores").stdout) == ("[]\n", True)
    for name, level in (("=1+1", 5), ("日本\x1b[2J", 9)):
        records().save(with_result(REPLAY, {"level": level}, profile=name))
    games = json.loads(run("scores", "--mode", "TGM3", "--json").stdout)
    assert [(game["id"], game["mode"], game["level"]) for game in games] == [(2, "master", 9), (1, "master", 5)]
    assert games[0]["frames"] == REPLAY.result.frames
    rows = csv.DictReader(run("scores", "--csv").stdout.splitlines())
    assert [row["profile"] for row in rows] == ["日本?[2J", "'=1+1"]
    assert "=1+1" in run("scores").stdout
    assert "did you mean 'master'?" in run("scores", "--mode", "mastr").stderr


def test_an_exported_replay_verifies_without_the_records_or_the_mode_file(own, tmp_path):
    mode = own("modes/mine.toml", 'extends = "master"\ngame.width = 6')
    records().save(random_replay(mode="mine"))
    (tmp_path / "game.json").write_text(run("replay", "1", "--export", "replay").stdout)
    mode.unlink()
    os.remove(records().path)
    assert run("replay", str(tmp_path / "game.json"), "--verify").stdout.startswith("Verified: mine")
    missing = run("replay", "1", "--verify")
    assert (missing.returncode, "there is no game 1" in missing.stderr) == (1, True)


def test_verify_fails_for_a_result_that_the_inputs_do_not_give():
    records().save(with_result(REPLAY, {"level": 999}))
    done = run("replay", "1", "--verify")
    assert (done.returncode, done.stderr.count("\n"), "not 999" in done.stderr) == (1, 1, True)


def test_asciinema_plays_an_exported_cast(tmp_path):
    cast = run("replay", str(SAMPLES / "replay-1.json"), "--export", "asciicast").stdout
    header, *events = map(json.loads, cast.splitlines())
    assert (header["version"], header["width"], header["height"]) == (2, 80, 24)
    assert [event[0] for event in events] == sorted(event[0] for event in events)
    assert events[-1][0] == pytest.approx(446.8, abs=0.1)
    (tmp_path / "game.cast").write_text(cast)
    player = [need("asciinema"), "play", "--speed", "10000", str(tmp_path / "game.cast")]
    with Program(argv=player, env={"ASCIINEMA_CONFIG_HOME": str(tmp_path)}) as program:
        while program.alive():
            program.run_for(0.2)
        assert program.finish() == 0
        display = Display(80, 24)
        display.feed(program.output())
    assert all(words in display.text() for words in ("MASTER Classic", "/500", " .8", "SCORE 61,967"))


def test_completion_knows_the_modes(own):
    own("modes/mastery.toml", "")
    words = {"_TERMTETRIS_COMPLETE": "bash_complete", "COMP_WORDS": "termtetris --mode mast", "COMP_CWORD": "2"}
    assert run(env=os.environ | words).stdout.split() == ["plain,master", "plain,mastery"]


def test_check_knows_each_kind_of_file(own):
    names = ["config-1.toml", "theme-1.toml", "mode-1.toml", "rotation-1.toml"]
    done = run("check", *names, cwd=SAMPLES)
    assert [line.split(": a good ")[1] for line in done.stdout.splitlines()] == [
        "settings file",
        "theme",
        "mode",
        "rotation system",
    ]
    bad = own("modes/bad.toml", "[option.pace.slow]\n[option.pace.fast]\nspeed.lokc = 1")
    done = run("check", str(bad), str(own("modes/master.toml", "")), str(SAMPLES / names[0]))
    assert (done.returncode, len(done.stdout.splitlines())) == (1, 1)
    assert "line 3: option.pace.fast.speed.lokc: unknown key; did you mean 'lock'?" in done.stderr
    assert "there is already a mode called 'master'; rename the file" in done.stderr
