"""Compare the readings of a folder of screenshots with the labels beside them."""

from __future__ import annotations

import argparse
import functools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from bot.cli.batch import expand, for_each, without_companions
from bot.cli.check_page import CheckPage
from bot.cli.output import Output
from bot.cli.render import count
from bot.errors import BotError
from vision import NoBoard, Reading, Skin, read_board
from vision.draw import show_differences
from vision.files import free_path, write_file
from vision.grid import Picture
from vision.labels import CheckResult, Comparison, Label, judge, label_path, load_label
from vision.pictures import SUFFIXES, load_picture, save_picture
from vision.skins import built_in_skins, load_skins, select_skins, skin_path, skins_in

_STYLES = {"pass": "green", "miss": "yellow", "wrong": "bold red"}
_HOW_TO_LABEL = "`read --write-labels` writes labels for you to correct."
_SHOWN_MARGIN = 4  # So many cells round the board take in its counter.


class _Attempt(NamedTuple):
    comparison: Comparison
    reading: Reading | None = None
    """This is None if the picture was refused."""


def run(args: argparse.Namespace, out: Output) -> int:
    roots = {path: root for root in without_companions(expand(args.folders)) for path in _pictures(root)}
    labelled = [path for path in roots if label_path(path).exists()]
    if not labelled:
        raise BotError(f"No picture in {', '.join(args.folders)} has a label beside it. {_HOW_TO_LABEL}")
    checker = _Checker({path: roots[path] for path in labelled}, args.skin, args.out, out)
    out.prepare_solver(guessing=False)
    for_each(labelled, out, checker.check, checker.could_not_check)
    checker.report(len(labelled), [str(path) for path in roots if path not in labelled])
    return 0 if checker.results[CheckResult.PASS] == len(labelled) else 1


def _pictures(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise BotError(f"There is no folder {folder}.")
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file())


class _Checker:
    def __init__(self, roots: dict[Path, Path], only: str | None, keep: Path | None, out: Output) -> None:
        """`roots` has the folder in which each picture was found. `only` names the one skin to try."""
        self._out, self._keep = out, keep
        self._page = CheckPage() if keep and keep.suffix.lower() in (".html", ".htm") else None
        self._saved: set[Path] = set()
        self.results: Counter[str] = Counter()
        in_folder = functools.cache(lambda folder: skins_in(folder, out.say))
        beside = {
            path: [skin for folder in _folders_up(path, root) for skin in in_folder(folder)]
            for path, root in roots.items()
        }
        personal = [skin for skin in load_skins(out.say) if skin.learned]
        known = {id(skin): skin for skins in (*beside.values(), personal, built_in_skins()) for skin in skins}
        chosen = set(map(id, select_skins(list(known.values()), only)))
        self._personal = [skin for skin in personal if id(skin) in chosen]
        self._portable = {
            path: [skin for skin in (*skins, *built_in_skins()) if id(skin) in chosen]
            for path, skins in beside.items()
        }

    def check(self, path: Path) -> None:
        label, picture = load_label(label_path(path)), load_picture(path)
        attempt, personal = self._try_skins(label, picture, self._portable[path])
        result, faults, cells = attempt.comparison.result, attempt.comparison.faults, attempt.comparison.cells
        if result != CheckResult.PASS:
            self._keep_failure(path, label, picture, attempt)
        self.results[result] += 1
        skin = attempt.reading and attempt.reading.skin
        self._out.record(
            {"file": str(path), "result": result, "faults": faults, "cells": cells}
            | {"skin": skin and skin.name, "from_data_folder": personal}
        )
        self._out.show(Text.assemble((f"{result:<6}", _STYLES[result]), str(path)))
        for fault in faults:
            self._out.show(f"      {fault}")
        if personal and skin:
            self._out.say(
                f"      The skin {skin.name} from your data folder decided this, so another machine will "
                f"differ. Copy {skin_path(skin.name)} into {path.parent}"
            )

    def could_not_check(self, path: Path, message: str) -> None:
        if self._page:
            self._page.add(str(path), "error", [message])

    def report(self, files: int, unlabelled: list[str]) -> None:
        passed, missed, wrong = (self.results[result] for result in ("pass", "miss", "wrong"))
        errors = files - self.results.total()
        totals = {"files": files, "passed": passed, "missed": missed, "wrong": wrong}
        self._out.record(totals | {"errors": errors, "unlabelled": len(unlabelled)})
        unchecked = f", {errors} could not be checked" if errors else ""
        self._out.show(sentence := f"{passed} of {files} pass, {missed} missed, {wrong} wrong{unchecked}.")
        if unlabelled:
            self._out.say(f"Skipped {count(len(unlabelled), 'picture')} with no label. {_HOW_TO_LABEL}")
        if self._page and self._keep:
            write_file(self._keep, self._page.html(sentence, unlabelled))
            self._out.say(f"Saved {self._keep}")

    def _try_skins(self, label: Label, picture: Picture, portable: list[Skin]) -> tuple[_Attempt, bool]:
        """The attempt that counts, and whether a skin from the data folder changed its result.

        Those skins are tried only after a failure, so that a pass without them is a pass on every machine.
        """
        attempt = _try(label, picture, portable)
        if attempt.comparison.result != CheckResult.PASS and self._personal:
            second = _try(label, picture, [*self._personal, *portable])
            used = second.reading and any(second.reading.skin is skin for skin in self._personal)
            if used and second.comparison.result != attempt.comparison.result:
                return second, True
        return attempt, False

    def _keep_failure(self, path: Path, label: Label, picture: Picture, attempt: _Attempt) -> None:
        comparison, reading = attempt
        boards = [("Labelled", label.board)]
        if reading:
            picture = show_differences(picture, reading.grid, comparison.cells)
            boards.append(("Read", reading.board))
        if self._page:
            if reading:
                picture = picture[reading.grid.box.grown(round(_SHOWN_MARGIN * reading.grid.pitch)).slices]
            self._page.add(str(path), comparison.result, comparison.faults, picture, boards, comparison.cells)
        elif self._keep and reading:
            # Pictures in different folders may share a name.
            place = free_path(self._keep / f"{path.stem}.differences.png", self._saved.__contains__)
            self._saved.add(place)
            save_picture(place, picture)
            self._out.say(f"Saved {place}")


def _folders_up(picture: Path, root: Path) -> list[Path]:
    """The picture's own folder, and those above it as far as the one that is being checked."""
    return [picture.parent, *(folder for folder in picture.parent.parents if folder.is_relative_to(root))]


def _try(label: Label, picture: Picture, skins: Sequence[Skin]) -> _Attempt:
    try:
        reading = read_board(picture, skins)
    except NoBoard as refusal:
        return _Attempt(Comparison(CheckResult.MISS, (f"refused: {refusal}",)))
    return _Attempt(judge(label, reading.board, reading.state), reading)
