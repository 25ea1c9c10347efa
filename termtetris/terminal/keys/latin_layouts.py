"""Lists well-known Latin layouts, so that the rest of a keyboard can be inferred from the few keys seen so far."""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.terminal.keys.layout import LETTER_ROWS

# These come from xkeyboard-config. Each row follows LETTER_ROWS, with a space for a dead key.
_LAYOUTS = {
    "QWERTY": "qwertyuiop[]\\asdfghjkl;'zxcvbnm,./",
    "German QWERTZ": "qwertzuiopü+#asdfghjklöäyxcvbnm,.-",
    "Swiss QWERTZ": "qwertzuiopü $asdfghjklöäyxcvbnm,.-",
    "Czech QWERTZ": "qwertzuiopú) asdfghjklů§yxcvbnm,.-",
    "Hungarian QWERTZ": "qwertzuiopőúűasdfghjkléáyxcvbnm,.-",
    "French AZERTY": "azertyuiop $*qsdfghjklmùwxcvbn,;:!",
    "Belgian AZERTY": "azertyuiop $µqsdfghjklmùwxcvbn,;:=",
    "Dvorak": "',.pyfgcrl/=\\aoeuidhtns-;qjkxbmwvz",
    "Colemak": "qwfpgjluy;[]\\arstdhneio'zxcvbkm,./",
    "Colemak-DH": "qwfpbjluy;[]\\arstgmneio'xcdvzkh,./",
    "Workman": "qdrwbjfup;[]\\ashtgyneoi'zxmcvkl,./",
    "Bépo": "bépoè vdljzwçauie,ctsrnmàyx.k'qghf",
    "Neo": "xvlcwkhgfqß  uiaeosnrtdyüöäpzbm,.j",
    "Turkish F": "fgğıodrnhpqwxuieaütkmlyşjövcçzsb.,",
}


def infer(seen: Mapping[str, str]) -> dict[str, str]:
    """Find the layouts that fit the characters `seen` so far, and return each place's character where they agree."""
    layouts = [dict(zip(LETTER_ROWS, row, strict=True)) for row in _LAYOUTS.values()]
    fitting = [layout for layout in layouts if all(layout[place] in (char, " ") for place, char in seen.items())]
    agreed = {}
    for place in LETTER_ROWS:
        chars = {layout[place] for layout in fitting}
        if len(chars) == 1 and chars != {" "}:
            agreed[place] = chars.pop()
    return agreed
