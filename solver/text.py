"""Boards as text: `.mine` files, which start with WIDTHxHEIGHTxMINES, and bare rows.

A row that is dropped moves the others together, and then a mine can be called safe. So a line is passed
over only if it cannot be a row. Any other line is read as one, or is named in an error.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from solver.board import Board, BoardError, Cell, cell_name, positions
from solver.levels import MAX_CELLS, check_size

MAX_BYTES = 40 * MAX_CELLS

_HEADER = re.compile(r"(\d{1,12})[xX\xd7](\d{1,12})(?:[xX\xd7/](-?\d{1,12}))?")
_OWN_TITLE = re.compile(  # as `read` prints it
    r"\b(\d{1,6}x\d{1,6}), (?:(\d{1,6}) mines?|mine total unknown), (?:fresh|playing|won|lost|over)"
)
_SEPARATORS = re.compile(r"[\s,;|\"'\[\]]+")
_INVISIBLE = re.compile(r"[\x1a\u200b\ufeff]")
_CELLS = "012345678.FfHhMm?*#Xx"
_RUN_OF_CELLS = re.compile(r"[0-8.FfHhMm?*#X]+")
# Programs disagree on whether M and m are flagged. It does not matter, since a flag is no evidence.
_BARE = str.maketrans("HhmMfx", "...FFX")
_MINE = str.maketrans("HhmMfx?IiOo", "...FFX...FF")
_REMARK = re.compile(r"<[-=]|\u2190|//")
_DATE = re.compile(r"\d{1,4}[-/:]\d{1,2}[-/:]\d{1,4}")
_RULE = re.compile(r"[-+=_~`:\u2500-\u257f]+")
_CAPTION = re.compile(r"#\d*|#+|\*+|\d+[xX]\d+")
_NO_BLANKS = "A blank is not a cell: write 0 for an empty cell and . for a covered one."


class _Line(NamedTuple):
    number: int
    text: str
    cells: str  # the text without whatever parts the cells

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
    every_line = _lines(data)
    lines = [line for line in every_line if line.cells]
    for index, line in enumerate(lines):
        if header := _HEADER.fullmatch(line.cells):
            # Of two headers in a row, the first is a title.
            if index + 1 < len(lines) and _HEADER.fullmatch(lines[index + 1].cells):
                continue
            if header[3] or all(map(_is_words, lines[:index])):
                return _mine_file(header, lines[:index], line, lines[index + 1 :], mines)
    title = _OWN_TITLE.search(lines[0].text[-300:]) if lines else None
    rows = _bare_rows(lines[1:] if title else lines)
    board = _board(rows, _BARE, mines)
    if title and title[1] == f"{board.width}x{board.height}":
        return board.with_total(int(title[2])) if mines is None and title[2] else board
    _check_blanks(rows, every_line)
    board = _settle_hashes(board, rows)
    _check_one_board(board, rows)
    return board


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
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.rstrip("\0")))
    return [_line(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(" ")]


def _line(number: int, text: str) -> _Line:
    """A row loses the remark that an arrow or // sets off from it."""
    before = _REMARK.split(text, maxsplit=1)[0]
    row = _Line(number, before, _SEPARATORS.sub("", before))
    if before == text or (row.cells and (not row.strays or _HEADER.fullmatch(row.cells))):
        return row
    return _Line(number, text, _SEPARATORS.sub("", text))


def _is_words(line: _Line, more_cells: str = "") -> bool:
    """Whether a line looks like a title, a remark or decoration. One stray alone is more likely a slip."""
    strays = [symbol for symbol in line.cells[:1000] if symbol not in _CELLS + more_cells]
    if not strays:
        return False
    if _RULE.fullmatch(line.cells) or _DATE.search(line.cells[:200]):
        return True
    letters = {symbol.lower() for symbol in strays if symbol.isalpha()}
    return len(letters) >= 2 or (len(letters) == 1 and bool(re.fullmatch(r"[^\W\d]{2,4}\W?\d*", line.cells)))


def _check_no_row_in(line: _Line, width: int) -> None:
    """Raises if a line that is about to be passed over holds enough cells for a row."""
    runs = _RUN_OF_CELLS.findall(_SEPARATORS.sub("", _DATE.sub("-", line.text)))
    if line.strays and any(len(run) >= max(width, 2) for run in runs):
        raise BoardError(
            f"Line {line.number} might be a row with other text on it. "
            "Take the text off, or put it after the row behind //. If it is no row, delete the line."
        )


def _second_board(line: _Line) -> BoardError:
    return BoardError(f"Line {line.number} starts a second board. Give each board a file of its own.")


def _mine_file(
    header: re.Match[str], above: list[_Line], first: _Line, below: list[_Line], mines: int | None
) -> Board:
    """The header gives the size, which shows up any row or column that went missing."""
    width, height, number = int(header[1]), int(header[2]), first.number
    try:
        check_size(width, height)
    except BoardError as error:
        raise BoardError(f"Line {number}: {error}") from None
    if mines is None and header[3]:
        mines = int(header[3])
        if not 0 <= mines <= width * height:
            raise BoardError(f"Line {number}: a board of {width}x{height} cannot hold {mines} mines.")
    if _holds_rows(above):
        raise _second_board(first)
    rows: list[_Line] = []
    for line in below:
        if len(rows) == height:
            break
        if _is_words(line, "IiOo"):
            _check_no_row_in(line, width)
        elif len(line.cells) == width:
            rows.append(line)
        else:
            raise BoardError(
                f"Line {line.number} has {len(line.cells)} cells, but line {number} says {width}."
            )
    if len(rows) < height:
        raise BoardError(f"Line {number} says {height} rows, but there are only {len(rows)}.")
    rest = [line for line in below if line.number > rows[-1].number]
    for line, following in pairwise(rest):
        if (_HEADER.fullmatch(line.cells) and not following.strays) or _holds_rows([line, following]):
            raise _second_board(line)
    for line in rest:
        is_a_year = line.cells.isdigit() and line.number > rows[-1].number + 1
        if len(line.cells) == width and not line.strays and not is_a_year and not _HEADER.match(line.cells):
            raise BoardError(f"Line {line.number} is one row more than the {height} that line {number} says.")
    board = _board(rows, _MINE, mines)
    return _settle_hashes(board, rows)


def _holds_rows(lines: list[_Line]) -> bool:
    """Whether two neighbours among these lines are rows of one width."""
    widths = [0 if line.strays or _CAPTION.fullmatch(line.cells) else len(line.cells) for line in lines]
    return any(one == other > 1 for one, other in pairwise(widths))


def _bare_rows(lines: list[_Line]) -> list[_Line]:
    rows = _without_captions([line for line in lines if not _is_words(line)])
    if not rows:
        raise BoardError(
            "There is no board here, as a picture or as text. "
            "A text board has a line for each row, with . for a covered cell and no other text on it."
            + (f" Line {lines[0].number} is not one." if lines else "")
        )
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    usual = next(row for row in rows if len(row.cells) == width)
    for count, row in enumerate(rows, 1):
        if (found := len(row.cells)) != width:
            raise BoardError(f"Line {row.number} has {found} cells, but line {usual.number} has {width}.")
        if count * width > MAX_CELLS:
            raise BoardError(f"Line {row.number}: the board is too large. The limit is {MAX_CELLS:,} cells.")
    has_covered = _writes(rows, ".Hh")

    def is_mistyped_row(line: _Line) -> bool:
        if len(line.cells) != width:
            return False
        if _RULE.fullmatch(line.cells):  # decoration, unless it is how this board writes covered cells
            return not has_covered
        among_rows = rows[0].number < line.number < rows[-1].number
        return among_rows or (line.strays <= width / 3 and not _DATE.search(line.cells))

    others = sorted(set(lines) - set(rows))
    for line in others:
        _check_no_row_in(line, width)
    # A mistyped row is kept, so that its strays are reported.
    return sorted([*rows, *(line for line in others if _is_words(line) and is_mistyped_row(line))])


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
    is_short_number = outer.cells.isdigit() and len(outer.cells) < max(len(row.cells), 5)
    return (apart and is_short_number) or outer.strays > 0 or bool(_CAPTION.fullmatch(outer.cells))


def _writes(rows: list[_Line], symbols: str) -> bool:
    return any(symbol in row.cells for row in rows for symbol in symbols)


def _check_blanks(rows: list[_Line], lines: list[_Line]) -> None:
    """Raises where a blank might stand for a cell, as it does in many a spreadsheet."""
    width, blanks = len(rows[0].cells), [_blanks(row) for row in rows]
    for line in lines:
        if not line.cells and len(re.findall(r"[,;|\t]", line.text)) >= width - 1 > 0:
            raise BoardError(f"Line {line.number} is a row of blanks. {_NO_BLANKS} Or delete the line.")
    if len(rows) > 1 and (columns := set.intersection(*blanks)):
        raise BoardError(
            f"Line {rows[0].number} and the other rows are blank in column {min(columns) + 1}. {_NO_BLANKS} "
            "Or delete the column. A second board needs a file of its own."
        )
    # A board that writes both its empty and its covered cells has no use for blanks, and may be untidy.
    if not (_writes(rows, "0") and _writes(rows, ".Hh#")):
        for row, found in zip(rows, blanks, strict=True):
            if found or _indent(row) != _indent(rows[0]):
                raise BoardError(f"Line {row.number} has a blank among its cells. {_NO_BLANKS}")


def _blanks(row: _Line) -> set[int]:
    """Where a row has more separators than its usual gap, each as the number of cells before it."""
    text = re.sub(r"(?<=\]),|[\"'\[\]]", "", row.text).strip(" ").removeprefix("|").removesuffix("|")
    if re.search(r"[,;|\t]", text):
        text = text.replace(" ", "")
    before, *gaps, after = map(len, re.split(r"[^\s,;|]", text))
    usual = min(gaps, default=0)
    margins = {at for at, margin in ((0, before), (len(gaps) + 1, after)) if margin and usual}
    return margins | {at for at, gap in enumerate(gaps, 1) if gap > usual}


def _indent(row: _Line) -> int:
    """The spaces before a row. Lists in a program's source are indented at will."""
    return 0 if re.search(r"[\"'\[,;|]", row.text) else len(row.text) - len(row.text.lstrip(" "))


def _settle_hashes(board: Board, rows: list[_Line]) -> Board:
    """Here # is an unreadable cell, but many programs print it for a covered one, and . for an empty one."""
    hashes = positions(board.cells == Cell.UNREADABLE)
    if not hashes or _writes(rows, "Hh"):
        return board
    if not _writes(rows, "."):
        return Board.from_rows([row.replace("#", ".") for row in board.rows], board.mines)
    # An empty cell never touches a covered one, so a dot beside a # is no empty cell.
    touch = any(board.cells[other] == Cell.COVERED for cell in hashes for other in board.neighbours(cell))
    if touch or _writes(rows, "0"):
        return board
    raise BoardError(
        f"Line {rows[hashes[0][0]].number}: if # is a covered cell and . an empty one, replace each . "
        "with 0. If # is an unreadable cell and . a covered one, replace each . with H."
    )


def _check_one_board(board: Board, rows: list[_Line]) -> None:
    """Raises at a gap between bare rows, unless the numbers show that its two sides belong together."""
    steps = [below.number - above.number for above, below in pairwise(rows)]
    usual = min(steps, default=0)
    gaps = [at for at, step in enumerate(steps, 1) if step > usual]
    # One row apart is no second board, and no title either if it has a covered cell.
    gaps = [
        at
        for at in gaps
        if not any(len(side) == 1 and _writes(side, ".Hh") for side in (rows[:at], rows[at:]))
    ]
    if not gaps:
        return
    from solver.rules import obeys_rules  # The board model alone is spared the engine.

    whole = obeys_rules(Board(board.cells))
    for at in gaps:
        sides = [cells for cells in (board.cells[:at], board.cells[at:]) if len(cells) > 1]
        if not whole or all(obeys_rules(Board(cells)) for cells in sides):
            raise BoardError(
                f"Line {rows[at].number} stands apart from line {rows[at - 1].number}. If both are rows of "
                "one board, delete what lies between them. A second board needs a file of its own."
            )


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
