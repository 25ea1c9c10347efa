"""The tip about --leave-tmux, which a player is given once."""

from __future__ import annotations

import os
from contextlib import suppress

from termtetris.catalog.files import xdg_folder
from termtetris.cli import warn

_TIP = "tmux hides key releases; try --leave-tmux, which plays outside it and comes back."


def offer_tip() -> None:
    """Print the tip if it may help. It is left out where it cannot be remembered, or would not be seen."""
    folder = xdg_folder("DATA")
    marker = os.path.join(folder, "leave-tmux-tip-shown")
    if os.path.exists(marker) or not os.isatty(2):
        return
    from termtetris.terminal.tmux.clients import leaving_may_help

    if leaving_may_help():
        with suppress(OSError):
            os.makedirs(folder, exist_ok=True)
            with open(marker, "x"):
                warn(_TIP)
