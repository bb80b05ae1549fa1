"""Print the board that a screenshot shows."""

from __future__ import annotations

import argparse
import contextlib
import sys
from pathlib import Path

from bot.cli.batch import STANDARD_INPUT, expand, for_each, without_companions
from bot.cli.output import Output
from bot.cli.records import label_record
from bot.cli.render import board_text, summary
from bot.desktop import open_desktop
from bot.errors import UsageError
from solver.rules import check_rules
from solver.text import to_mine
from vision.errors import NoBoard, VisionError
from vision.files import free_path
from vision.grid import Picture
from vision.labels import blank_label, label_path, load_table, save_label
from vision.pictures import load_picture, read_picture, save_picture
from vision.reader import Reading, read_board
from vision.skins import Skin, choose_skins

Attempt = tuple[Picture, Reading | NoBoard]
"""A picture, and its reading or the reason for refusing it."""


def run(args: argparse.Namespace, out: Output) -> int:
    _check_usage(args)
    skins = choose_skins(args.skin, out.say)

    def read(path: Path) -> None:
        picture, reading = (
            _read_screen(skins, args, out) if args.screen else _read_file(path, skins, args, out)
        )
        if args.save:
            save_picture(path, picture)
            out.say(f"Saved {path}")
        # A new picture must not keep the label of the one that it replaces.
        if args.write_labels or (args.save and label_path(path).exists()):
            _write_label(path, picture, reading, args, out)
        if isinstance(reading, NoBoard):
            raise reading
        if args.mines is not None:
            check_rules(reading.board)
        _report(path, reading, args.format, out)

    paths = [args.save or Path("screen")] if args.screen else without_companions(expand(args.images))
    return for_each(paths, out, read)


def _check_usage(args: argparse.Namespace) -> None:
    if bool(args.images) == args.screen:
        raise UsageError("Name the pictures to read, or give --screen, but not both.")
    if args.save and not args.screen:
        raise UsageError(
            "--save keeps the picture that --screen takes. To draw on a picture, use solve --out."
        )
    if args.screen and args.write_labels and not args.save:
        raise UsageError("A label belongs beside a picture. Add --save NAME.png.")
    if args.write_labels and "-" in args.images:
        raise UsageError("A label belongs beside a picture. Save the picture and name its file.")
    if args.overwrite and not (args.write_labels or args.save):
        raise UsageError("--overwrite goes with --write-labels or --save.")
    if args.format and args.json:
        raise UsageError("Choose either --format mine or --json.")


def _attempt(picture: Picture, skins: list[Skin], mines: int | None) -> Attempt:
    try:
        return picture, read_board(picture, skins, mines)
    except NoBoard as refusal:
        return picture, refusal


def _read_file(path: Path, skins: list[Skin], args: argparse.Namespace, out: Output) -> Attempt:
    picture = read_picture(sys.stdin.buffer, "The input") if path == STANDARD_INPUT else load_picture(path)
    out.prepare_solver(guessing=False)
    return _attempt(picture, skins, args.mines)


def _read_screen(skins: list[Skin], args: argparse.Namespace, out: Output) -> Attempt:
    """The monitor with the largest board, or else the first."""
    if args.save and not args.overwrite and (free := free_path(args.save, _is_taken)) != args.save:
        raise VisionError(
            f"A picture or a label of this name exists. Choose another, such as {free}, or add --overwrite."
        )
    with open_desktop() as desktop:
        pictures = [desktop.screen.grab(monitor) for monitor in desktop.screen.monitors()]
    out.prepare_solver(guessing=False)
    attempts = [_attempt(picture, skins, args.mines) for picture in pictures]
    sizes = [reading.board.cells.size if isinstance(reading, Reading) else 0 for _, reading in attempts]
    if (boards := len(sizes) - sizes.count(0)) > 1:
        out.say(f"{boards} monitors show a board. This is the largest.")
    return attempts[sizes.index(max(sizes))]


def _is_taken(picture: Path) -> bool:
    return picture.exists() or label_path(picture).exists()


def _report(path: Path, reading: Reading, form: str | None, out: Output) -> None:
    for note in reading.notes:
        out.say(f"{path}: {note}")
    record = {"file": str(path), "skin": reading.skin and reading.skin.name, **label_record(reading)}
    out.record(record | {"mines_source": str(reading.board.source), "start": reading.start})
    if form == "mine":
        out.show(to_mine(reading.board).rstrip())
        return
    out.show(summary(path, reading.board, reading))
    # Bare rows are a text board that `solve` reads.
    out.show(board_text(reading.board) if out.results.is_terminal else "\n".join(reading.board.rows))


def _write_label(
    source: Path, picture: Picture, reading: Reading | NoBoard, args: argparse.Namespace, out: Output
) -> None:
    path, credits = label_path(source), {}
    if path.exists():
        if path.samefile(source):
            raise VisionError("Its label would have the same name. Rename the picture.")
        if not args.overwrite:
            out.say(f"Kept {path}, which may hold corrections. --overwrite replaces it.")
            return
        if isinstance(reading, NoBoard) and not args.save:
            out.say(f"Kept {path}, since there is no reading to replace it with.")
            return
        with contextlib.suppress(VisionError):
            credits = load_table(path)
        if args.save:
            credits.pop("pointer_or_animation", None)  # That key described the old picture.
    if isinstance(reading, NoBoard):
        save_label(path, credits | blank_label(picture, args.mines))
        out.say(f'Wrote {path} for you to fill in: give its "state", and a symbol for each cell in "rows".')
    else:
        save_label(path, credits | label_record(reading))
        out.say(f"Wrote {path}. Compare it with the picture and correct it.")
