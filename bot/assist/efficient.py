"""The hint of the efficient style: the safe click, or the flags and chord, likely to save the most clicks."""

from __future__ import annotations

from dataclasses import replace

from bot.assist.hints import Depth, Hint, hint
from solver import Advice, Move
from solver.board import Position, cell_name
from solver.efficient.planner import Click, efficient_click
from solver.reasons.phrases import count


def efficient_hint(
    advice: Advice, depth: Depth, pointed_at: Position | None, chords: bool
) -> tuple[Advice, Hint] | None:
    """None if there is no safe click to plan. For a chord, the ring is on the number.

    The advice's move stays a cell to open.
    """
    click = None if advice.wrong_flags else efficient_click(advice, chords)
    if click is None or advice.move is None:
        return None
    advice = replace(advice, move=replace(advice.move, cell=click.opens[0]))
    shown = hint(advice, depth, pointed_at)
    if not click.chord or depth < Depth.CELL:
        return advice, shown
    marks, text = (
        replace(advice, move=Move(click.cell, 0.0, proven=True)),
        _words(click, cell_name(click.cell)),
    )
    if pointed_at:
        return advice, replace(shown, marks=marks, text=text)
    return advice, Hint(marks, (), _words(click, "the ring"), text)


def _words(chord: Click, place: str) -> str:
    gain = f"{count(len(chord.opens), 'safe cell')} for {count(len(chord.flags) + 1, 'click')}"
    if chord.flags:
        return f"Flag {count(len(chord.flags), 'mine')} beside {place}, then chord there: {gain}."
    return f"Chord at {place}: {gain}."
