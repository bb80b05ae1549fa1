"""Boards as text: `.mine` files, which start with WIDTHxHEIGHTxMINES, and bare rows."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from solver.board import Board, BoardError, cell_name
from solver.levels import MAX_CELLS, check_size

MAX_BYTES = 40 * MAX_CELLS

_HEADER = re.compile(r"(\d{1,12})[xX\xd7](\d{1,12})(?:[xX\xd7/](-?\d{1,12}))?")
_OWN_TITLE = re.compile(r":(\d+x\d+)mines(?:fresh|playing|won|lost)")  # as `read` prints it
_SEPARATORS = re.compile(r"[\s,;|\"'\[\]\x1a\u200b\ufeff]+")
_CELLS = "012345678.FfHhMm?*#Xx"
# Programs disagree on whether M and m are flagged. It does not matter, since a flag is no evidence.
_BARE = str.maketrans("HhmMfx", "...FFX")
_MINE = str.maketrans("HhmMfx?IiOo", "...FFX...FF")
_DATE = re.compile(r"\d+[-/:]\d+[-/:]\d+")
_CAPTION = re.compile(r"#.*|\*+|\d+[xX]\d+")
_RULE = re.compile(r"[-+=_~`:\u2500-\u257f]+")


class _Line(NamedTuple):
    number: int
    cells: str  # without whatever parts them

    @property
    def strays(self) -> int:
        """How many of its characters are no cell."""
        return len(self.cells) - sum(map(self.cells.count, _CELLS))


def load_board(path: str | Path, mines: int | None = None) -> Board:
    """Reads a text board from a file. `mines` overrides the file's total."""
    with open(path, "rb") as file:
        return parse_board(file.read(MAX_BYTES + 1), mines)


def parse_board(data: bytes | str, mines: int | None = None) -> Board:
    """Reads a text board, or raises BoardError naming the line. `mines` overrides the text's total.

    A title, a trailer, blank lines and separators between cells are passed over. Whether the numbers
    obey the rules is left to `advise`.
    """
    lines = _lines(data)
    for index, line in enumerate(lines):
        if header := _HEADER.fullmatch(line.cells):
            # Of two headers in a row, the first is a title.
            if index + 1 < len(lines) and _HEADER.fullmatch(lines[index + 1].cells):
                continue
            if header[3] or all(map(_is_words, lines[:index])):
                return _mine_file(header, line.number, lines[index + 1 :], mines)
    rows = _bare_rows(lines)
    title = _OWN_TITLE.search(lines[0].cells[-300:])
    if mines is None and title and title[1].startswith(size := f"{len(rows[0].cells)}x{len(rows)}"):
        mines = int(title[1].removeprefix(size)) if title[1] != size else None
    return _board(rows, _BARE, mines)


def to_mine(board: Board) -> str:
    """The board as a `.mine` file, in the letters that every analyser reads alike: digits, H and F."""
    if board.mines is None:
        raise BoardError("A .mine file needs the mine total, which is not known. Give it with --mines N.")
    rows = [row.translate(str.maketrans(".?#X*", "HHHHF")) for row in board.rows]
    return "\n".join([f"{board.width}x{board.height}x{board.mines}", *rows]) + "\n"


def _lines(data: bytes | str) -> list[_Line]:
    if len(data) > MAX_BYTES:
        raise BoardError(f"The text is too large to be a board: the limit is {MAX_CELLS:,} cells.")
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    if not text.strip():
        raise BoardError("There is no board here: the input is empty.")
    if re.search(r"[\0-\x08]", text.rstrip("\0")):
        raise BoardError("This is neither a text board nor a picture in a known format.")
    # Undoes word processors, which turn three dots into an ellipsis.
    lines = unicodedata.normalize("NFKC", text.rstrip("\0")).splitlines()
    return [_Line(at, cells) for at, line in enumerate(lines, 1) if (cells := _SEPARATORS.sub("", line))]


def _mine_file(header: re.Match[str], number: int, lines: list[_Line], mines: int | None) -> Board:
    width, height = int(header[1]), int(header[2])
    try:
        check_size(width, height)
    except BoardError as error:
        raise BoardError(f"Line {number}: {error}") from None
    if mines is None and header[3]:
        mines = int(header[3])
        if not 0 <= mines <= width * height:
            raise BoardError(f"Line {number}: a board of {width}x{height} cannot hold {mines} mines.")
    lines = [
        line._replace(cells=line.cells.translate(_MINE)) for line in lines if not _is_words(line, "IiOo")
    ]
    rows, rest = lines[:height], lines[height:]
    for row in rows:
        if len(row.cells) != width:
            raise BoardError(f"Line {row.number} has {len(row.cells)} cells, but line {number} says {width}.")
    if len(rows) < height:
        raise BoardError(f"Line {number} says {height} rows, but there are only {len(rows)}.")
    if rest and rest[0].number == rows[-1].number + 1 and re.fullmatch(f"[0-8.F]{{{width}}}", rest[0].cells):
        raise BoardError(f"Line {rest[0].number} is one row more than the {height} that line {number} says.")
    return _board(rows, _MINE, mines)


def _bare_rows(lines: list[_Line]) -> list[_Line]:
    rows = _without_captions([line for line in lines if not _is_words(line)])
    if not rows:
        raise BoardError(
            "There is no board here, as a picture or as text. "
            "A text board has a line for each row, with . for a covered cell."
        )
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    usual = next(row for row in rows if len(row.cells) == width)
    for count, row in enumerate(rows, 1):
        if (found := len(row.cells)) != width:
            raise BoardError(f"Line {row.number} has {found} cells, but line {usual.number} has {width}.")
        if count * width > MAX_CELLS:
            raise BoardError(f"Line {row.number}: the board is too large. The limit is {MAX_CELLS:,} cells.")
    has_covered = any(symbol in row.cells for row in rows for symbol in ".Hh")

    def may_be_a_row(line: _Line) -> bool:
        if _RULE.fullmatch(line.cells):  # decoration, unless it is how this board writes covered cells
            return not has_covered
        among_rows = rows[0].number < line.number < rows[-1].number
        return among_rows or (line.strays <= width / 3 and not _DATE.search(line.cells))

    # Such a line is kept so that its strays are reported. Dropping it would shift the rows silently.
    slips = [line for line in lines if len(line.cells) == width and _is_words(line) and may_be_a_row(line)]
    return sorted(rows + slips)


def _without_captions(lines: list[_Line]) -> list[_Line]:
    """Drops a title or a trailer such as "Q1" or "2024", which is too short to be told by its words."""
    for _ in range(2):
        if len(lines) > 2 and _is_caption(*lines[:3]):
            lines = lines[1:]
        lines = lines[::-1]
    return lines


def _is_caption(outer: _Line, row: _Line, next_row: _Line) -> bool:
    """A row with one slip, be it a cell left out, mistyped or added, must never pass for a caption."""
    if "." in outer.cells or len(row.cells) in (len(outer.cells), len(outer.cells) - outer.strays):
        return False
    apart = abs(outer.number - row.number) > abs(row.number - next_row.number)
    return apart or outer.strays > 0 or bool(_CAPTION.fullmatch(outer.cells))


def _is_words(line: _Line, more_cells: str = "") -> bool:
    """Whether a line looks like a title, a remark or decoration. One stray alone is more likely a slip."""
    strays = [symbol for symbol in line.cells[:200] if symbol not in _CELLS + more_cells]
    if not strays:
        return False
    if _RULE.fullmatch(line.cells) or _DATE.search(line.cells[:200]):
        return True
    letters = {symbol.lower() for symbol in strays if symbol.isalpha()}
    return len(letters) >= 2 or (len(letters) == 1 and bool(re.fullmatch(r"[^\W\d]{2,4}\W?\d*", line.cells)))


def _board(rows: list[_Line], letters: dict[int, int], mines: int | None) -> Board:
    symbols = [row.cells.translate(letters) for row in rows]
    # Elsewhere x stands for a covered cell and a dot for a zero, which must not pass for a lost game.
    lost = all(any(symbol in row for row in symbols) for symbol in "*0")
    stray = re.compile(r"[^0-8.F?*#X]" if lost else r"[^0-8.F?*#]")
    for index, row in enumerate(symbols):
        if found := stray.search(row):
            symbol, where = rows[index].cells[found.start()], cell_name((index, found.start()))
            raise BoardError(
                f"Line {rows[index].number}: {symbol!r} at {where} is not a cell. "
                "Write 0 to 8, . or H for covered, and F for a flag."
            )
    return Board.from_rows(symbols, mines)
