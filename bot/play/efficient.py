"""The efficient style on a screen: one planned click at a time, and a chord only once its flags are seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bot.play.actions import Click, Kind
from bot.play.gestures import Gestures
from bot.watch.masks import COVERED, FLAG, mask_of
from bot.watch.proofs import Proofs
from bot.watch.view import View
from solver.board import block

if TYPE_CHECKING:
    from solver.efficient.planner import Click as Plan


class EfficientStyle:
    def __init__(self, gestures: Gestures) -> None:
        self._gestures = gestures
        self._chord: Plan | None = None
        """The chord for which flags are being placed."""
        self._position: tuple[int, ...] = ()

    def clicks(self, view: View) -> list[Click]:
        """The flags that the next chord lacks, or else the next click. Nothing if the frame disagrees."""
        board, plan = view.board, self._plan(view)
        if plan is None or (view.seen.cells != board.cells)[block(plan.cell)].any():
            return []
        expects = view.proofs.with_openings(mask_of(plan.opens, board.cells.shape))
        if not plan.chord:
            return [Click(Kind.OPEN, plan.cell, expects)]
        flags = [Click.on(Kind.FLAG, cell, view) for cell in plan.flags if board.cells[cell] != FLAG]
        return flags or [Click(Kind.CHORD, plan.cell, expects)]

    def _plan(self, view: View) -> Plan | None:
        from solver.efficient.planner import efficient_click  # The first click is spared its import.

        gestures, proofs = self._gestures, view.proofs
        plan = self._chord if view.position == self._position else None
        chords = gestures.chord.candidate is not None and gestures.flag.known
        if not (chords and plan and _still_stands(plan, proofs)):
            plan = efficient_click(proofs.advice, chords)
        if plan and plan.chord and not gestures.chord.known:
            opened = proofs.with_openings(mask_of(plan.opens, proofs.safe.shape))
            if proofs.progress(opened):  # Whatever an untried gesture brought up would pass for the ending.
                plan = efficient_click(proofs.advice, chords=False)
        self._chord, self._position = plan if plan and plan.chord else None, view.position
        return plan


def _still_stands(chord: Plan, proofs: Proofs) -> bool:
    """Whether it would open the same proven cells, with no mark beside it but flags on proven mines."""
    board = proofs.board
    rest = [
        cell for cell in board.neighbours(chord.cell) if cell not in chord.opens and not board.opened[cell]
    ]
    return all(proofs.safe[cell] and board.cells[cell] == COVERED for cell in chord.opens) and all(
        proofs.mines[cell] and board.cells[cell] in ((COVERED, FLAG) if cell in chord.flags else (FLAG,))
        for cell in rest
    )
