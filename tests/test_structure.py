"""The shape of the source tree. The import layers are checked by lint-imports."""

import ast
from collections import Counter
from pathlib import Path

import pytest
import tomli

from termtetris.rules.counters import COUNTERS

ROOT = Path(__file__).parents[1]
FILES = sorted(ROOT.glob("termtetris/**/*.py"))
TREES = {path.relative_to(ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8")) for path in FILES}
IN_EVERY_MODE = {"lines", "pieces", "tetrises", "level", "score"}


def nodes(*folders):
    for name, tree in TREES.items():
        if name.startswith(tuple(f"termtetris/{folder}" for folder in folders)):
            yield from ((f"{name}:{node.lineno}", node) for node in ast.walk(tree) if hasattr(node, "lineno"))


def is_attribute(node, name):
    return isinstance(node, ast.Attribute) and node.attr == name


def test_no_folder_has_more_than_25_source_files():
    sizes = Counter(path.parent for path in FILES)
    assert [folder for folder, size in sizes.items() if size > 25] == []


def test_every_package_is_installed():
    listed = tomli.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(ROOT).parts) for path in FILES} <= set(listed)


@pytest.mark.slow
def test_no_two_public_classes_share_a_name():
    names = Counter(node.name for _, node in nodes("") if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


@pytest.mark.slow
def test_no_logic_compares_a_readouts_label():
    comparisons = [(place, node) for place, node in nodes("") if isinstance(node, ast.Compare)]
    assert [
        place
        for place, node in comparisons
        if is_attribute(node.left, "label") and isinstance(node.comparators[0], ast.Constant | ast.Tuple)
    ] == []


def test_the_screen_knows_no_particular_modes_counter():
    found = []
    for place, node in nodes("ui/", "play/"):
        if isinstance(node, ast.Subscript) and is_attribute(node.value, "counters"):
            found.append((place, node.slice))
        elif isinstance(node, ast.Compare) and is_attribute(node.comparators[0], "counters"):
            found.append((place, node.left))
        elif (
            isinstance(node, ast.Call) and is_attribute(node.func, "get") and is_attribute(node.func.value, "counters")
        ):
            found.append((place, node.args[0]))
    named = [(place, name.value) for place, name in found if isinstance(name, ast.Constant)]
    assert named
    assert [(place, name) for place, name in named if name in COUNTERS.keys() - IN_EVERY_MODE] == []
