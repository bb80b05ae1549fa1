"""Data goes one way. docs/architecture.md draws these arrows."""

import ast
import graphlib
import re

import pytest

from tests.needs import ROOT

PACKAGES = ("solver", "vision", "templates", "bot")
BASICS = "bot.errors bot.events bot.announcer bot.ports bot.settings"
SEEING = "solver vision"
MAY_IMPORT = {
    "solver": "",
    "templates": "solver vision",  # its scripts draw and train with the reader's own measures
    "vision": "templates solver.board solver.game solver.levels solver.rules solver.advice",  # to draw it
    "bot.desktop": "bot.errors bot.announcer bot.ports vision.grid",
    "bot.watch": f"{BASICS} {SEEING}",
    "bot.play": f"{BASICS} {SEEING} bot.watch",
    "bot.record": f"{BASICS} {SEEING} bot.watch",
    "bot.review": f"{BASICS} {SEEING} bot.watch.masks bot.record",
    "bot.assist": f"{BASICS} {SEEING} bot.watch bot.record bot.review bot.desktop bot.practice.art",
    "bot.gui": f"{BASICS} {SEEING} bot.api bot.assist bot.record bot.review bot.desktop bot.practice",
}
VISIONS_DOORS = {
    "vision",
    *(f"vision.{door}" for door in ("draw", "errors", "grid", "labels", "locate", "panel", "pictures")),
    *(f"vision.{door}" for door in ("files", "reader", "skins", "teach")),
}
SIDE_EFFECTS = {"jeepney", "mss", "pyautogui", "tkinter", "Xlib"}

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def imports_of(module):
    """Every module that one names in an import, wherever in the file."""
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield whole if (whole := f"{node.module}.{alias.name}") in FILES else node.module


def within(module, packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages.split())


ARROWS = {(module, target) for module in FILES for target in imports_of(module)}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_it_may(package):
    allowed = f"{package} {MAY_IMPORT[package]}"
    own = {(module, target) for module, target in ARROWS if within(module, package) and target in FILES}
    assert own or package == "templates"
    assert {(module, target) for module, target in own if not within(target, allowed)} == set()


def test_the_bot_uses_visions_front_doors():
    used = {target for module, target in ARROWS if within(module, "bot") and within(target, "vision")}
    assert "vision" in used
    assert used - VISIONS_DOORS == set()


def test_only_the_edge_of_the_bot_touches_the_desktop():
    users = {module for module, target in ARROWS if target.partition(".")[0] in SIDE_EFFECTS}
    assert "bot.desktop.pointer" in users
    assert {
        module for module in users if not within(module, "bot.desktop bot.practice bot.assist bot.gui")
    } == set()


def test_only_the_engine_touches_its_record():
    doors = " ".join(
        f"solver.engine.{door}"
        for door in ("analysis", "estimate", "jit", "kernels", "outlook", "sampling", "searches")
    )
    outside = [module for module in FILES if not within(module, "solver.engine")]
    used = {target for module, target in ARROWS if module in outside and within(target, "solver.engine")}
    assert used
    assert {target for target in used if not within(target, doors)} == set()
    for module in outside:
        source = FILES[module].read_text(encoding="utf-8")
        assert not re.search(r"analysis(\(\))?\.(w|space|padded_cells)\b", source), module


def test_there_is_no_import_circle():
    graph = {module: {target for source, target in ARROWS if source == module} for module in FILES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(FILES)
