import pytest

from bot.watch.masks import mask_of
from bot.watch.proofs import Progress, Proofs
from solver import Board, Source, advise

WALLED_IN = ["..20", "..20", "2210", "0000"]
"""Three mines are proven, and the corner behind them touches no number."""


@pytest.mark.parametrize(
    ("rows", "mines", "source", "clicked", "progress"),
    [
        (["....", "...."], 2, Source.READ, [], Progress.UNFINISHED),
        (["....", "...."], 2, Source.READ, [(0, 0)], Progress.UNFINISHED),
        ([".10", "110"], None, Source.NONE, [], Progress.CLEARED),
        (WALLED_IN, 4, Source.READ, [], Progress.CLEARED),
        (WALLED_IN, 4, Source.ASSUMED, [], Progress.MAY_BE_CLEARED),
        (WALLED_IN, None, Source.NONE, [], Progress.MAY_BE_CLEARED),
        (["FF20", "FF20", "2210", "0000"], None, Source.NONE, [], Progress.MAY_BE_CLEARED),
        (WALLED_IN, 3, Source.READ, [], Progress.UNFINISHED),
        (WALLED_IN, 3, Source.READ, [(0, 0)], Progress.LAST_CLICK),
        (["1.", "1."], 1, Source.READ, [(0, 1)], Progress.MAY_BE_CLEARED),
        (["...", "111", "000"], 1, Source.READ, [(0, 0)], Progress.UNFINISHED),
        (["...", "111", "000"], 1, Source.READ, [(0, 0), (0, 2)], Progress.MAY_BE_CLEARED),
    ],
)
def test_only_proof_clears_a_board(rows, mines, source, clicked, progress):
    board = Board.from_rows(rows).with_total(mines, source)
    assert Proofs(advise(board)).progress(mask_of(clicked, board.cells.shape), len(clicked)) is progress
