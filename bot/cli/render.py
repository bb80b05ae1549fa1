"""Boards and advice as they are printed."""

from __future__ import annotations

from pathlib import Path

from rich.text import Text

from bot.cli.batch import STANDARD_INPUT
from solver import Advice
from solver.board import Board, Cell, Position, positions
from vision import Reading

# Every mark has a letter of its own, so nothing is lost without colour.
_STYLES = {
    "0": "dim", "1": "bright_blue", "2": "green", "3": "bright_red", "4": "magenta", "5": "yellow",
    "6": "cyan", "7": "bold", "8": "bold", "F": "bold red", "?": "bold", "*": "bold red", "X": "bold red",
    "#": "reverse", "S": "bold black on green", "M": "bold white on red", "W": "bold white on magenta",
    "G": "bold black on yellow", "f": "red",
}  # fmt: skip
_MEANINGS = {
    "S": "safe", "M": "mine to flag", "f": "unproven flag", "W": "wrong flag", "G": "best guess",
    "#": "unreadable",
}  # fmt: skip
_MOST_COLOURED = 10_000  # Colouring more cells than this takes seconds.


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def summary(path: Path, board: Board, reading: Reading | None) -> Text:
    """The line above a board."""
    facts = [f"{board.width}x{board.height}"]
    if board.mines is None:
        facts.append("mine total unknown")
    else:
        facts.append(count(board.mines, "mine") + (" (assumed)" if board.source == "assumed" else ""))
    if reading:
        facts += [reading.state, f"skin {reading.skin.name}" if reading.skin else "no skin"]
    return Text(("" if path == STANDARD_INPUT else f"{path}: ") + ", ".join(facts), "bold")


def board_text(board: Board, advice: Advice | None = None) -> Text:
    """The board with rows and columns numbered from 1, and a key to the marks on it."""
    marks = _marks(advice) if advice else {}
    rows = [[marks.get((y, x), symbol) for x, symbol in enumerate(row)] for y, row in enumerate(board.rows)]
    margin = len(str(board.height))
    text = Text()
    for line in _ruler(board.width):
        text.append(f"{'':{margin}}  {line}\n", "dim")
    for number, row in enumerate(rows, 1):
        text.append(f"{number:>{margin}} ", "dim")
        if board.cells.size > _MOST_COLOURED:
            text.append(" " + " ".join(row))
        else:
            text.append_tokens(
                token for symbol in row for token in ((" ", None), (symbol, _STYLES.get(symbol)))
            )
        text.append("\n")
    shown = {symbol for row in rows for symbol in row}
    key = [
        Text.assemble((mark, _STYLES[mark]), f" {word}") for mark, word in _MEANINGS.items() if mark in shown
    ]
    text.append(Text("   ").join(key))
    text.rstrip()
    return text


def _marks(advice: Advice) -> dict[Position, str]:
    flags = dict.fromkeys(positions(advice.board.cells == Cell.FLAG), "f")
    marks = flags | dict.fromkeys(advice.safe, "S")
    marks |= {cell: "F" if cell in flags else "M" for cell in advice.certain_mines}
    if advice.move and not advice.move.proven:
        marks[advice.move.cell] = "G"
    return marks | dict.fromkeys(advice.wrong_flags, "W")


def _ruler(width: int) -> list[str]:
    """Column numbers, written downwards."""
    numbers = [f"{column:>{len(str(width))}}" for column in range(1, width + 1)]
    return [" ".join(digits) for digits in zip(*numbers, strict=True)]
