"""The example block of the docs, installed as its pyproject.toml says."""

import json
from pathlib import Path

import pytest
import tomli

from tests.support.program import run

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "docs" / "example-block"
MODE = str(EXAMPLE / "no-drought.toml")


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(value=None):
        [(group, entries)] = tomli.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"].items()
        info = tmp_path / "termtetris_streak-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: termtetris-streak\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[{group}]\nstreak = {value or entries['streak']}\n")
        monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{EXAMPLE}")

    return install


def play(**sets):
    request = {"mode": MODE, "set": sets, "pieces": "I", "inputs": [[1, ""], [1, "hard"]] * 20}
    return json.loads(run("sim", stdin=json.dumps(request)).stdout)


def test_an_installed_block_plays_and_its_keys_are_checked(install):
    install()
    result = play()
    assert (result["end"]["reason"], len(result["locks"])) == ("failed", 8)
    assert len(play(**{"streak.pieces": 3})["locks"]) == 3
    assert "streak.peices: unknown key; did you mean 'pieces'?" in play(**{"streak.peices": 3})["error"]
    assert "streak.pieces" in run("modes", MODE).stdout


def test_without_its_package_the_mode_is_refused():
    assert "no-drought.toml, line 5: streak: unknown key" in play()["error"]


@pytest.mark.parametrize(
    ("value", "words"), [("gone:Streak", "cannot be loaded"), ("os:sep", "is not a termtetris.Block")]
)
def test_a_broken_package_gets_one_line(install, value, words):
    install(value)
    assert f"line 5: streak: {value} {words}" in play()["error"]
