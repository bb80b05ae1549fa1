import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.board import Board, BoardError
from solver.text import load_board, parse_board, to_mine

ROWS = ["001F.", "0012.", "111..", "....."]
BARE = "\n".join(ROWS) + "\n"
MINE = "5x4x4\n" + BARE.replace(".", "H")

VARIANTS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "lower": str.lower,
    "upper": str.upper,
    "spaces": lambda text: " ".join(text),
    "tabs": lambda text: text.replace("0", "0\t"),
    "commas": lambda text: text.replace("1", "1,"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "title": lambda text: "Mon problème, 30x16\n=====\n" + text,
    "title as wide as a row": lambda text: "Board\n" + text,
    "numbered title": lambda text: "Game 1\n2024-01-05\n\n" + text,
    "short captions": lambda text: "Q1:\n" + text + "# 2\n",
    "stars": lambda text: "********\n" + text + "********\n",
    "size below": lambda text: "A\n" + text + "5x4\n",
    "bare year": lambda text: "2024\n\n" + text + "\n1\n",
    "trailer": lambda text: text + "Game created by Minesweeper Explorer 1.04\n",
    "comment": lambda text: "# stuck here\n" + text + "# 50/50?!  no idea\n",
    "markdown": lambda text: "```\n" + text + "```\n",
    "ellipsis": lambda text: text.replace("...", "…"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_read_like_the_clean_file(variant, encoding):
    for text, mines in ((BARE, None), (MINE, 4)):
        board = parse_board(VARIANTS[variant](text).encode(encoding))
        assert (board.rows, board.mines) == (ROWS, mines)


def test_a_title_in_a_windows_code_page(tmp_path):
    (tmp_path / "é.mine").write_bytes(("Démineur\n" + MINE).encode("cp1252"))
    assert load_board(tmp_path / "é.mine").rows == ROWS


def test_the_letters_of_every_dialect():
    assert parse_board("9x1x3\n1HhmIFMO?").rows == ["1....FFF."]


def test_a_given_total_overrides_the_header():
    assert parse_board(MINE, mines=5).mines == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no board"),
        ("Dear Sir,\nhello\n", "no board"),
        ("...\n..\n...\n", "Line 2 has 2 cells, but line 1 has 3"),
        ("..\n...\n...\n", "Line 1 has 2 cells, but line 2 has 3"),
        ("Title\n\n.9.\n...\n", "Line 3: '9' at row 1, column 2"),
        ("1z.\n1..\n1..\n", "Line 1: 'z'"),
        ("1..\n1..\n1.o\n", "Line 3: 'o'"),
        ("0z00\n111\n...\n", "Line 1 has 4 cells"),
        ("...\n111\n00\n", "Line 3 has 2 cells"),
        ("1..\nab.\n1..\n", "Line 2"),
        ("1ab...\n1.....\n1.....\n", "Line 1"),
        ("---\n111\n000\n", "Line 1: '-'"),
        ("..1x\n..1x\n", "Line 1: 'x'"),
        ("3x2x1\nHHH\nHH\n", "Line 3 has 2 cells, but line 1 says 3"),
        ("3x2x1\nHHH\n", "Line 1 says 2 rows"),
        ("3x1x1\nHHH\nHHH\n", "Line 3 is one row more"),
        ("3x1x4\nHHH\n", "Line 1: .* cannot hold 4"),
        ("3x1x-1\nHHH\n", "Line 1: .* cannot hold -1"),
        ("0x0x0\n", "Line 1"),
        ("99999x99999x1\n", "Line 1: .* too large"),
        pytest.param(("." * 501 + "\n") * 500, "Line 500: .* too large", id="too many cells"),
        (b"\x03\x02\x00\x01\x02\x01", "neither a text board"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(BoardError, match=message):
        parse_board(text)


@given(st.integers(0, 2**32), st.integers(1, 12), st.integers(1, 12))
def test_a_board_survives_both_formats(seed, width, height):
    cells = np.random.default_rng(seed).choice([*range(9), 10, 10, 11], (height, width))
    board = Board(cells, 1)
    assert parse_board(to_mine(board)).rows == parse_board("\n".join(board.rows)).rows == board.rows
    assert set(to_mine(board).partition("\n")[2]) <= set("012345678HF\n")


@given(st.text("0129.HFx# \n-,é") | st.binary())
def test_any_input_gives_a_board_or_a_board_error(data):
    try:
        board = parse_board(data)
    except BoardError as error:
        assert str(error).endswith(".")
    else:
        assert board.cells.size
