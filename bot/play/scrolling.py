"""The handler that scrolls a board which is larger than the view."""

from __future__ import annotations

import numpy as np

from bot.events import Stop, Stopped
from bot.play.actions import Action, Scroll, Step
from bot.play.game import Game
from bot.watch.board_map import BEYOND
from bot.watch.clock import LASTING, SILENCE
from bot.watch.masks import FEW_CELLS, numbers
from bot.watch.view import Phase, View

SIDES = (("top", "bottom"), ("left", "right"))
"""Those at the start and at the end of each axis."""
SHOW_ALL = "Bring all of it into view: in a browser, zoom out with Ctrl and the minus key."


class Scrolling:
    def __init__(self, game: Game) -> None:
        self._game, self._map = game, game.advisor.map
        self._cells_to_a_notch = [0.0, 0.0]
        self._stuck: list[str] = []
        """The sides towards which the wheel has just done nothing."""

    def to_the_next_work(self, view: View) -> Action | None:
        """Once all that is in view is done, turns the wheel towards the nearest work that is not."""
        if view.advice.safe or not (target := view.proofs.elsewhere):
            return None
        if self._game.pending or not view.settled:
            return []
        axis = max((0, 1), key=lambda axis: _worth_scrolling(view, axis, target[axis]))
        wanted = SIDES[axis][target[axis] >= 0]
        # Whether the wheel works at all may show on another side.
        sides = [side for side in (wanted, *sorted(self._map.open_sides)) if side not in self._stuck]
        if not sides:
            raise Stopped(Stop.CUT_OFF, f"It goes on at the {wanted}, and scrolling does nothing. {SHOW_ALL}")
        side = sides[0]
        (down, right), axis = BEYOND[side], int(side in SIDES[1])
        # It moves by half a view, so that numbers stay in sight by which to place the next.
        per_notch = self._cells_to_a_notch[axis]
        notches = max(int(0.5 * view.board.cells.shape[axis] / per_notch), 1) if per_notch else 1

        def has_moved(now: View | None) -> bool:
            if now and now.position != view.position:
                # Where the map has grown at its start, the view has moved though its origin is the same.
                origin, size = np.abs(np.subtract(now.position, view.position))[[axis, axis + 2]]
                self._cells_to_a_notch[axis], self._stuck = max(per_notch, max(origin, size) / notches), []
            return not now or now.position != view.position

        def did_nothing() -> None:
            if self._game.view.phase is Phase.PLAYING:
                self._stuck.append(side)
                self._map.close(side, whole_axis=not per_notch and any(self._cells_to_a_notch))
                self._game.advisor.forget()

        wheel = Scroll(view.grid.box.middle, view.window, notches * down, notches * right)
        return Step(wheel, SILENCE + LASTING, has_moved, unanswered=did_nothing)


def _worth_scrolling(view: View, axis: int, target: int) -> tuple[bool, bool, int]:
    length = view.board.cells.shape[axis]
    distance = max(-target, target - length + 1)
    halves = np.array_split(numbers(view.board.cells), 2, axis)
    return distance > 0, halves[target >= 0].sum() > FEW_CELLS, distance
