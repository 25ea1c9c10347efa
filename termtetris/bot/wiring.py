"""Finds the buttons to press in a mode that has changed what its buttons do.

The bot makes its plans as if every button did its usual job.
"""

from __future__ import annotations

from collections.abc import Mapping

from termtetris.engine.buttons import BITS


def buttons_for(wanted: int, wiring: Mapping[int, int]) -> int:
    """Return the buttons that do the `wanted` actions. An action that no button does is left out.

    Actions and buttons are both sets of bits. `wiring` gives the action of each button that the mode has changed.
    """
    if not wiring:
        return wanted
    button_by_action = {action: button for button, action in wiring.items()}
    for button in BITS.values():
        if button not in wiring:
            button_by_action[button] = button
    return sum(button for action, button in button_by_action.items() if wanted & action)
