"""Copying state. Whatever changes during a game is held in immutable values, so a shallow copy is a whole one."""

from typing import TypeVar

T = TypeVar("T")


def clone(original: T) -> T:
    """`copy.copy` at a fifth of the cost: a game is copied on every key press."""
    twin = object.__new__(type(original))
    twin.__dict__ = {**original.__dict__}
    return twin
