"""Open the built-in game, for you or the bot to play."""

from __future__ import annotations

import argparse
import os
import sys
import threading
import time

from bot.cli.output import Output
from bot.errors import UsageError
from bot.practice.game import PracticeGame
from bot.practice.window import PracticeWindow
from solver.board import BoardError
from solver.levels import parse_level
from solver.simulate.no_guess import no_guess_layout


def run(args: argparse.Namespace, out: Output) -> int:
    try:
        level = parse_level(args.level)
    except BoardError as error:
        raise UsageError(str(error)) from error
    practice = PracticeWindow(
        PracticeGame(level, time.perf_counter, args.no_guess, args.reveal_delay, args.seed)
    )
    out.prepare_solver(guessing=False)
    if args.no_guess:
        # A level that is too dense should fail now, and not at the first click.
        no_guess_layout(level, (level.height // 2, level.width // 2))
    if args.for_demo:
        practice.window.attributes("-topmost", True)
        practice.window.geometry("+80+80")
        threading.Thread(target=_leave_with_the_demo, daemon=True).start()
    told = None

    def on_tick() -> None:
        """Tells the demo where the window is, and anyone how each game ends."""
        nonlocal told
        state = practice.game.state
        if args.for_demo and told is None and practice.window.winfo_viewable():
            practice.window.update_idletasks()
            out.results.print(*practice.box)
            told = state
        elif state != told and (told or not args.for_demo):
            told = state
            if practice.game.over:
                out.results.print(state.value)

    practice.run(on_tick)
    return 0


def _leave_with_the_demo() -> None:
    """The demo holds the other end of standard input, so the window goes however the demo ends."""
    sys.stdin.read()
    os._exit(0)
