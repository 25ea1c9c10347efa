"""The real program on a pseudo-terminal."""

import pytest

from tests.support.program import STILL, Program

pytestmark = pytest.mark.slow

# Stands in for miniaudio on a machine whose ALSA has no card.
NO_CARD = """
import collections, os, pathlib
pathlib.Path(__file__).with_name("imported").touch()
Backend = collections.defaultdict(int)
class MiniaudioError(Exception): pass
def PlaybackDevice(**_):
    os.write(2, b"ALSA lib confmisc.c: cannot find card")
    raise MiniaudioError
"""


@pytest.mark.parametrize(("output", "rings", "tones"), [("off", 0, False), ("bell", 1, False), ("tones", 1, True)])
def test_a_top_out_rings_and_only_tones_import_miniaudio(own, output, rings, tones):
    own("config.toml", f'sound.output = "{output}"')
    folder = own("lib/miniaudio.py", NO_CARD).parent
    fast = ["--set", "speed.gravity=20G", "--set", "speed.lock=1", "--set", "speed.are=1"]
    with Program(*STILL, *fast, env={"PYTHONPATH": str(folder)}) as program:
        program.until("RESULTS")
        program.send(b"\x03")
        program.finish()
        written = program.output()
    assert (written.count(b"\a"), (folder / "imported").exists(), b"ALSA" in written) == (rings, tones, False)
    assert written.count(b"termtetris: Sound: no audio device") == tones
