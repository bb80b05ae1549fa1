"""Advise on a screenshot or a text board."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from bot.assist.problem import Problem
from bot.cli.batch import STANDARD_INPUT, expand, for_each, without_companions
from bot.cli.output import Output
from bot.cli.records import advice_record
from bot.cli.render import board_text, count, summary
from bot.cli.strategies import known_strategy
from bot.errors import UsageError
from solver import text
from solver.advice import Advice
from solver.board import BoardError, Cell, Source, cell_name
from solver.reasons import explain, explain_all
from vision import pictures
from vision.draw import annotate
from vision.grid import Picture
from vision.labels import label_path
from vision.pictures import save_picture
from vision.skins import Skin, choose_skins


def run(args: argparse.Namespace, out: Output) -> int:
    if not args.files and sys.stdin.isatty():
        raise UsageError("Name a screenshot or a text board, or give - and type the rows.")
    paths = without_companions(expand(args.files)) or [STANDARD_INPUT]
    if args.out:
        if len(paths) > 1:
            raise UsageError("--out saves one picture, so give it one board.")
        if args.out.exists() and paths[0].exists() and args.out.samefile(paths[0]):
            raise UsageError("--out would overwrite the board itself. Choose another name.")
        if args.out.exists() and label_path(args.out).exists():
            raise UsageError(f"--out would overwrite {args.out}, which has a label. Choose another name.")
    known_strategy(args.strategy)
    skins = choose_skins(args.skin, out.say)
    return for_each(paths, out, lambda path: _solve(path, skins, args, out))


def _solve(path: Path, skins: list[Skin], args: argparse.Namespace, out: Output) -> None:
    problem = _load(path, skins, args.mines, out)
    advice = problem.advice(args.strategy)
    proofs = explain_all(advice) if args.explain else []
    if args.out:
        save_picture(args.out, annotate(*problem.canvas(), advice, explain(advice).cells))
        out.say(f"Saved {args.out}")
    if out.as_json:
        if advice.board.source == "assumed":
            out.say(f"{path}: the total of {advice.board.mines} mines is only assumed.")
        explained = {"proofs": [{"text": p.text, "cells": p.cells, "pattern": p.pattern} for p in proofs]}
        out.record({"file": str(path), **advice_record(advice), **(explained if args.explain else {})})
        return
    out.show(summary(path, advice.board, problem.reading))
    out.show(board_text(advice.board, advice))
    if proofs:
        out.show("\n".join(f"{number}. {proof.text}" for number, proof in enumerate(proofs, 1)))
    if problem.ending:
        out.show(f"The game is {problem.ending}.")
    elif _is_cleared(advice):
        out.show("Every safe cell is open.\nThe game is won.")
    else:
        proven = advice.move if proofs and advice.move and advice.move.proven else None
        move = f"Open {cell_name(proven.cell)}." if proven else explain(advice).text  # Its proof was printed.
        out.show("\n".join([*_findings(advice), move]))


def _load(path: Path, skins: list[Skin], mines: int | None, out: Output) -> Problem:
    """The content tells a picture from text. The file is opened only once, since it may be a pipe."""
    if path.is_dir():
        raise BoardError(f"{path} is a folder. Name the files in it, such as {path / '*.png'}")
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as file:
        data = file.read(text.MAX_BYTES + 1)
        if pictures.is_picture(data):
            name = "The input" if path == STANDARD_INPUT else str(path)
            return _read(pictures.read_picture(file, name, data), skins, mines, out)
    board = text.parse_board(data, mines)
    out.prepare_solver()
    return Problem(board)


def _read(picture: Picture, skins: list[Skin], mines: int | None, out: Output) -> Problem:
    out.prepare_solver()
    problem = Problem.read(picture, skins, mines)
    for note in problem.reading.notes if problem.reading else ():
        out.say(note)
    return problem


def _is_cleared(advice: Advice) -> bool:
    board = advice.board
    return bool(board.opened.any()) and len(advice.certain_mines) == np.count_nonzero(~board.opened)


def _findings(advice: Advice) -> list[str]:
    board = advice.board
    if board.covered.all() and not advice.safe and not advice.certain_mines:
        return []
    found = [count(len(advice.safe), "safe cell"), count(len(advice.certain_mines), "certain mine")]
    if advice.wrong_flags:
        found.append(count(len(advice.wrong_flags), "wrong flag"))
    lines = [f"Proven: {', '.join(found)}."]
    if (board.cells == Cell.UNREADABLE).any():
        lines.append("Cells shown as # are unreadable: they may be anything, and get no advice.")
    if advice.move and not advice.move.proven:
        if board.source in (Source.ASSUMED, Source.NONE):
            lines.append(
                "Give the mine total with --mines N: it can prove more, and it makes the risks exact."
            )
        elif not advice.exact:
            lines.append("This board is too tangled to count in full, so the risks are estimates.")
    return lines
