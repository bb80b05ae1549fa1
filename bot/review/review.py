"""Grades each move of a played game, and sums them up."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bot.events import Result
from bot.review import words
from bot.review.graded import Codes, Review, Step
from bot.review.played import PlayedGame, Turn
from bot.watch.masks import Mask, spread
from solver import Advice, Board, advise
from solver.board import SYMBOLS, Cell, Position, positions
from solver.game import count_around
from solver.grading import Grade, GradedMove, grade_move
from solver.reasons import explain, percent, simplest_move
from solver.simulate.clicks import clicks_to_solve
from solver.three_bv import three_bv
from vision.draw import figure, risk_cells


def review_game(game: PlayedGame) -> Review:
    """Raises ImpossibleBoard if a position breaks the rules."""
    graded = list(_graded(game))
    wrong_flags = {move.cell for _, _, move in graded if move.grade is Grade.WRONG_FLAG}
    steps: list[Step] = []
    shown, number, clock = np.full(game.last.cells.shape, "", object), 1, 0.0
    ending, verdict, loss = _plain(game.last), words.verdict_without_blame(game.result), None
    for turn, advice, move in graded:
        seconds = None if turn.time is None or turn.flag else round(turn.time - clock, 3)
        before, shown = shown, _marked(advice)
        step = _step(number, turn, advice, move, seconds, _changes(before, shown))
        if turn.fatal:
            flags = _flags_to_blame(turn, advice, wrong_flags)
            ending[move.cell], verdict = "*!", words.verdict(advice, move, flags)
            loss = None if move.grade is Grade.PROVEN else move.grade
            step = replace(step, comment=f"{words.chord_on(flags)} {step.comment}".strip())
        if not turn.flag:
            number, clock = number + 1, turn.time or 0.0
        steps.append(step)
    ungraded = sum(not turn.flag for turn in game.turns) - (number - 1)
    risks = [step.risk for step in steps if not step.fatal and step.grade is not Grade.WRONG_FLAG]
    if game.result is Result.WON and not (any(risks) or ungraded):
        verdict = "Won, without a guess."
    layout, solved, speed = game.layout, None, None
    if layout is not None:
        solved = _solved(layout, game.last)
        if game.seconds and game.turns:  # what was solved before the game was joined took none of this time
            speed = (solved - _solved(layout, game.turns[0].board)) / game.seconds
    return Review(
        result=game.result,
        loss=None if loss is None else "forced" if loss.is_forced else "avoidable",
        size=(game.last.width, game.last.height),
        heading=words.heading(game),
        verdict=verdict,
        steps=steps,
        ending=_changes(shown, ending),
        ungraded=ungraded,
        luck=math.fsum(-math.log10(1 - risk) for risk in risks if 0 < risk < 1),
        clicks=game.clicks,
        all_clicks_seen=game.all_clicks_seen,
        par=_par(game, solved),
        three_bv=None if layout is None else three_bv(layout),
        three_bv_solved=solved,
        seconds=game.seconds,
        three_bv_s=speed,
    )


def grade_turn(advice: Advice, turn: Turn) -> GradedMove | None:
    """A chord is as bad as its worst cell. Where the click is in doubt, the doubt goes to the player."""
    if not turn.chord and (proven := next((cell for cell in turn.cells if cell in advice.safe), None)):
        return grade_move(advice, proven)
    moves = [grade_move(advice, cell) for cell in turn.cells]
    if turn.chord:
        move = max(moves, key=lambda move: (move.grade.rank, move.risk))
    else:
        move = min(moves, key=lambda move: move.grade.rank)
    if move.grade.is_mistake and not turn.in_order:
        return None
    if move.grade.is_mistake and advice.safe:
        return replace(move, best=_best_near(advice, move.cell))
    if turn.fatal and move.risk == 0:  # this game does not protect the first click
        return replace(move, risk=float(advice.probabilities[move.cell]))
    return move


def _graded(game: PlayedGame) -> Iterator[tuple[Turn, Advice, GradedMove]]:
    """The moves that can be graded, and the first flag on each cell that turned out to be safe."""
    advices = {board: advise(board) for board in {turn.board for turn in game.turns if not turn.flag}}
    safe = game.last.opened | (game.last.cells == Cell.CROSSED_FLAG) if game.layout is None else ~game.layout
    never_mines = {*positions(safe), *(cell for advice in advices.values() for cell in advice.wrong_flags)}
    for turn in game.turns:
        if not turn.flag:
            if move := grade_turn(advices[turn.board], turn):
                yield turn, advices[turn.board], move
        elif (cell := turn.cells[0]) in never_mines:
            never_mines.remove(cell)
            advice = advise(turn.board)
            risk = float(advice.probabilities[cell])
            yield turn, advice, GradedMove(cell, Grade.WRONG_FLAG, risk, _best_near(advice, cell))


def _best_near(advice: Advice, cell: Position) -> Position:
    move = simplest_move(advice, near=cell).move
    return move.cell if move else cell


def _step(
    number: int, turn: Turn, advice: Advice, move: GradedMove, seconds: float | None, codes: Codes
) -> Step:
    board, others = advice.board, risk_cells(advice)[1]
    reason = explain(advice, move.cell if move.grade is Grade.BLUNDER else move.best)
    guesses = None
    if not advice.safe:
        grades = {cell: grade_move(advice, cell).grade for cell in positions(board.covered)}
        guesses = {y * board.width + x: grade for (y, x), grade in grades.items() if not grade.is_mistake}
    return Step(
        number, move.cell, move.grade, move.risk, move.best, turn.fatal, seconds, reason.pattern, guesses,
        words.comment(advice, move), "" if board.covered.all() else reason.text, reason.cells,
        percent(float(advice.probabilities[others].mean())) if others.any() else None, codes,
    )  # fmt: skip


def _flags_to_blame(turn: Turn, advice: Advice, wrong_flags: set[Position]) -> list[Position]:
    """A chord hits a mine only if one of its flags is wrong. The ending may not show which."""
    around = turn.board.neighbours(turn.chord) if turn.chord else ()
    flags = [cell for cell in around if turn.board.cells[cell] == Cell.FLAG]
    doubted = [cell for cell in flags if cell not in advice.certain_mines]
    return [cell for cell in flags if cell in wrong_flags] or doubted


def _solved(layout: Mask, board: Board) -> int:
    """An opening that a wrong flag holds back is not solved yet, as players count it."""
    blanks = ~layout & (count_around(layout) == 0)
    return three_bv(layout, board.opened & ~spread(blanks & ~board.opened, through=blanks))


def _par(game: PlayedGame, solved: int | None) -> int | None:
    if game.layout is None or solved is None or not game.clicks:
        return None
    opened = [turn.cells[0] for turn in game.turns if not turn.flag] + positions(game.last.opened)
    return clicks_to_solve(game.layout, solved, opened) + (game.result is Result.LOST)


def _plain(board: Board) -> NDArray[np.object_]:
    cells = np.where(board.cells == Cell.UNREADABLE, Cell.COVERED, board.cells)
    return np.array(list(SYMBOLS), object)[cells]


def _marked(advice: Advice) -> NDArray[np.object_]:
    codes, beside_numbers = _plain(advice.board), risk_cells(advice)[0]
    codes[beside_numbers] += np.array([figure(risk) for risk in advice.probabilities[beside_numbers]], object)
    for mark, cells in (("s", advice.safe), ("m", advice.certain_mines)):
        for cell in cells:
            codes[cell] += mark
    return codes


def _changes(before: NDArray[np.object_], after: NDArray[np.object_]) -> Codes:
    return {int(index): str(after.flat[index]) for index in np.flatnonzero(before != after)}
