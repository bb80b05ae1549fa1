"""Plays one simulated game click by click, as the bot does on a screen, so that the clicks can be counted."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable

from solver.advice import advise
from solver.board import Board, BoardError, Position, State, cell_name
from solver.efficient.planner import efficient_click
from solver.game import Game, Layout
from solver.levels import Level
from solver.moves import Advice, Style
from solver.simulate.player import Blunder, Finish
from solver.three_bv import three_bv

Chooser = Callable[[Board], Position]
"""A person's own strategy. It is given the board, and returns the cell to open."""


def play_by_clicks(strategy: str, style: Style, layout: Layout, first_click: Position) -> tuple[Finish, int]:
    """How the game went, and its clicks. The guesses are the same in every style."""
    game = _game_on(layout)
    game.open(first_click)
    guesses = 0
    while game.state is State.PLAYING:
        advice = advise(game.board, strategy)
        assert advice.move
        if not advice.safe:
            game.open(advice.move.cell)
            guesses += 1
            continue
        (_click_efficiently if style is Style.EFFICIENT else _burst)(game, advice)
        if game.hit:
            raise Blunder(f"The solver took {cell_name(game.hit)} for safe. Please report this.")
    return Finish(game.state is State.WON, guesses), game.clicks


def play_by_function(choose: Chooser, layout: Layout, first_click: Position) -> tuple[Finish, int]:
    """As `play_by_clicks`. The function makes every move after the first. An unproven one is a guess."""
    game = _game_on(layout)
    game.open(first_click)
    guesses, safe = 0, set[Position]()
    while game.state is State.PLAYING:
        choice, board = choose(game.board), game.board
        try:
            row, column = map(operator.index, choice)
        except (TypeError, ValueError):
            raise BoardError(f"The strategy returned {choice!r}, which is not a row and a column.") from None
        if not (0 <= row < board.height and 0 <= column < board.width and board.covered[row, column]):
            raise BoardError(f"The strategy returned {choice!r}, which is no covered cell.")
        if (row, column) not in safe:
            safe = set(advise(board, "safest").safe)
        guesses += (row, column) not in safe
        game.open((row, column))
    return Finish(game.state is State.WON, guesses), game.clicks


def clicks_to_solve(layout: Layout, goal: int, opened: Iterable[Position]) -> int:
    """The clicks in which the efficient style solves `goal` of a board's 3BV, with a player's luck.

    Where nothing is proven, it takes the first of the cells that they `opened` which is still covered.
    """
    game, guesses = _game_on(layout), iter(opened)
    while three_bv(layout, (board := game.board).opened) < goal:
        advice = advise(board, "safest")
        if advice.safe:
            _click_efficiently(game, advice)
        elif guess := next((cell for cell in guesses if not layout[cell] and not board.opened[cell]), None):
            game.open(guess)
        else:  # an opening that their game showed in parts counted more than once
            break
    return game.clicks


def _game_on(layout: Layout) -> Game:
    return Game(Level(layout.shape[1], layout.shape[0], int(layout.sum())), layout=layout)


def _click_efficiently(game: Game, advice: Advice) -> None:
    click = efficient_click(advice)
    assert click
    for cell in click.flags:
        game.flag(cell)
    (game.chord if click.chord else game.open)(click.cell)


def _burst(game: Game, advice: Advice) -> None:
    """Opens every safe cell without a look in between, but for those that a proven opening takes."""
    board, safe = advice.board, set(advice.safe)
    opened = board.opened
    for cell in advice.safe:
        if all(near in safe or opened[near] for near in board.neighbours(cell)) and game.board.covered[cell]:
            game.open(cell)
    covered = game.board.covered
    for cell in advice.safe:
        if covered[cell]:
            game.open(cell)
