import re
from collections import Counter

import numpy as np
import pytest

from solver import Board, Game, Level, advise
from solver.reasons import explain, explain_all
from solver.reasons.patterns import Pattern
from solver.reasons.proofs import prove
from tests.solver.test_proofs import possible

# S and M are the covered cells that the pattern settles. A dash is open, and tells nothing.
DRAWINGS = {
    "basic": ["1M", "--"],
    "1-1": ["..S", "11-"],
    "reduced 1-1": ["..S", "22-", "*--"],
    "1-2": ["S..M", "-12-"],
    "reduced 1-2": ["S..M", "-13-", "---*"],
    "hole": ["SSS", ".1.", "-1-"],
    "reduced hole": ["SSS", ".1.", "-2-", "-*-"],
    "triangle": ["..S", "11S", "-.S"],
    "1-2-1": ["SMSMS", "-121-"],
    "reduced 1-2-1": ["SMSMS", "-232-", "--*--"],
    "1-2-2-1": ["SSMMSS", "-1221-"],
    "reduced 1-2-2-1": ["SSMMSS", "-2331-", "--*---"],
    "1-3-1 corner": ["S..M", "-13.", "--1.", "---S"],
    "reduced 1-3-1 corner": ["S..M", "-23.", "*-1.", "---S"],
    "2-2-2 corner": ["M..S", "-22.", "--2.", "---M"],
    "reduced 2-2-2 corner": ["M..S", "-32.", "*-2.", "---M"],
    "1>2<1": ["S.-.S", "-121-", "S.-.S"],
    "reduced 1>2<1": ["S.*.S", "-232-", "S.-.S"],
    "chain": ["S---", "-1.1", "-.-.", "-1.1"],
    "mine counting": ["1.-S", "..-S"],
}
ORIENTATIONS = [(turns, mirrored) for turns in range(4) for mirrored in (False, True)]


def board_of(drawing, mines=None):
    rows = ["".join(row) for row in drawing]
    cells = Board.from_rows([re.sub("[SM-]", ".", row) for row in rows]).cells
    return Board(np.where(drawing == "-", 9, cells), mines)


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_pattern_is_named_in_all_eight_orientations(name):
    for turns, mirrored in ORIENTATIONS:
        drawing = np.rot90(np.array([list(row) for row in DRAWINGS[name]]), turns)
        drawing = drawing[::-1] if mirrored else drawing
        advice = advise(board_of(drawing, 1 if name == "mine counting" else None), "safest")
        proof, reason = next(prove(advice)), explain_all(advice)[0]
        assert (reason.pattern, name in reason.text) == (name, True)
        for mark, cells in (("S", proof.safe), ("M", proof.mines)):
            assert sorted(map(list, cells)) == np.argwhere(drawing == mark).tolist()
        assert explain(advice, proof.cells[0]).pattern == name
        assert name == "basic" or name in explain(advice, proof.cells[0]).short


def test_every_pattern_is_drawn():
    assert set(Pattern) <= set(DRAWINGS)


@pytest.mark.parametrize("wall", ["11211", "1221", "0112110"])
def test_the_largest_pattern_is_named_where_a_smaller_one_would_do(wall):
    advice = advise(Board.from_rows([wall, "." * len(wall)]), "safest")
    assert explain_all(advice)[0].pattern == ("1-2-2-1" if "22" in wall else "1-2-1")


@pytest.mark.parametrize("rows", [[".....", ".121.", "....."], [".....", "-121-", "--.--"]])
def test_the_digits_alone_make_no_pattern(rows):
    advice = advise(board_of(np.array([list(row) for row in rows])), "safest")
    assert "1-2-1" not in {reason.pattern for reason in explain_all(advice)}


def test_in_real_games_a_name_claims_only_what_its_numbers_prove():
    seen = Counter()
    for seed in range(25):
        game = Game(Level(16, 16, 52), seed=seed)
        game.open((8, 8))
        for _ in range(12):
            advice = advise(board := game.board, "safest")
            for proof in prove(advice):
                if proof.pattern in (None, Pattern.BASIC, Pattern.COUNTING):
                    continue
                seen[proof.pattern] += 1
                for cell in proof.cells:
                    assert cell in (advice.safe if cell in proof.safe else advice.certain_mines)
                    assert not possible(board, proof.numbers, proof.given | {cell: cell in proof.safe})
                if digits := sorted(map(int, re.findall(r"\d", proof.pattern))):
                    shown = sorted(board.cells[number] for number in proof.numbers)
                    assert (shown != digits) == proof.pattern_name.startswith("reduced")
            for cell in advice.safe or np.argwhere(board.covered & ~game.layout)[:1]:
                game.open(tuple(cell))
    assert set(seen) >= set(Pattern) - {Pattern.BASIC, Pattern.CHAIN, Pattern.COUNTING}
