"""Find the game on any monitor and play it, or overlay suggestions with --dry-run."""

from __future__ import annotations

import argparse
import contextlib

from bot.api import autoplay
from bot.cli.output import Output
from bot.cli.questions import IsThisYourGame, patience
from bot.cli.records import advice_record
from bot.cli.scoreboard import Scoreboard
from bot.cli.strategies import choose_strategy
from bot.desktop import hint_key
from bot.errors import UsageError
from bot.events import tell_all
from bot.settings import Settings
from solver.warm_up import compiling_in_background
from vision.grid import Box
from vision.skins import choose_skins

LOOKING_OPTIONS = ("mines", "skin", "region", "strategy", "style", "record")
CLICKING_OPTIONS = ("games", "moves", "flags", "stop_at_guess", "pace", "wait", "yes", "restart")


def run(args: argparse.Namespace, out: Output) -> int:
    options = {name: getattr(args, name) for name in (*LOOKING_OPTIONS, *CLICKING_OPTIONS)}
    given = {name: value for name, value in options.items() if value is not None}
    if args.dry_run:
        if name := next((name for name in CLICKING_OPTIONS if name in given), None):
            raise UsageError(f"--{name.replace('_', '-')} does not go with --dry-run, which only watches.")
        return _dry_run(args, out)
    if args.window or args.hints:
        raise UsageError(f"--{'window' if args.window else 'hints'} goes with --dry-run.")
    given["strategy"] = choose_strategy(args.strategy)
    scoreboard, restart_wait = Scoreboard(out), patience(args.yes)
    with (
        compiling_in_background(args.strategy, args.style or Settings.style),
        contextlib.closing(IsThisYourGame(out)) as question,
    ):
        listener = tell_all(question.hear, scoreboard)
        return scoreboard.follow(
            autoplay(**given, confirm=question, restart_wait=restart_wait, on_event=listener)
        )


def _dry_run(args: argparse.Namespace, out: Output) -> int:
    from bot.assist.coach import open_coach  # Autoplay is spared its import.

    if args.record and args.record.is_file():
        raise UsageError(f"A recording needs a folder, and {args.record} is a file.")
    region, ask = args.region and Box(*args.region), args.hints == "ask"
    skins, style = choose_skins(args.skin, out.say), args.style or Settings.style
    settings = Settings(skins, mines=args.mines, region=region, strategy=args.strategy, style=style)
    with open_coach(settings, out.tell, ask, args.window, args.record) as dry_run:
        out.prepare_solver(style=style)
        how = f"the button or {hint_key.NAME} asks for a hint" if ask else "the bot marks the board"
        out.say(f"Dry run: you play, {how}. Press Ctrl+C here to end it.")
        last = None
        for advice, hint in dry_run.suggestions():
            if hint.text:
                out.show(hint.text)
            if out.as_json and last != (last := (advice.board.rows, advice.board.mines)):
                out.record({"file": None, **advice_record(advice)})
    return 0
