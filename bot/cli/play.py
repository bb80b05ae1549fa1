"""Find the game on any monitor and play it, or overlay suggestions with --dry-run."""

from __future__ import annotations

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING

from bot.cli.options import add_json, region, seconds, whole_number
from bot.cli.output import Output
from bot.errors import UsageError

if TYPE_CHECKING:
    from bot.play.settings import Settings

CLICKING_OPTIONS = ("games", "moves", "flags", "stop_at_guess", "pace", "record")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--games", type=whole_number(0), metavar="N", help="play N games, or with 0 until stopped (default 1)"
    )
    add("--moves", type=whole_number(1), metavar="N", help="make N moves, say why, and return")
    add("--stop-at-guess", action="store_true", default=None, help="play what is proven and leave the guess")
    add("--flags", action="store_true", default=None, help="also flag the mines")
    add("--mines", type=whole_number(0), metavar="N", help="the mine total, if the game shows none")
    add("--skin", metavar="NAME", help="use only this skin, or `none` to read by shape alone")
    add("--region", type=region, metavar="X,Y,W,H", help="look only at this part of the screen")
    add("--strategy", default="best", metavar="NAME", help="random, rules, safest or best (the default)")
    add("--pace", type=seconds, metavar="S", help="seconds between clicks, to watch it play")
    add("--record", type=Path, metavar="DIR", help="keep frames, readings and moves for `replay`")
    add("--dry-run", action="store_true", help="never click: mark safe cells and mines while you play")
    add("--window", action="store_true", help="with --dry-run: use a side window, not an overlay")
    add_json(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    settings = _settings(args, out)
    if args.dry_run:
        from bot.cli.dry_run import run_dry

        return run_dry(settings, args.window, out)

    from bot.cli.scoreboard import Scoreboard
    from bot.desktop import open_pointer, open_screen
    from bot.play.recording import Recorder
    from bot.play.session import play_games
    from bot.play.settings import Audience
    from bot.play.table import Table

    with open_screen() as screen, open_pointer() as pointer:
        scoreboard = Scoreboard(out)
        recorders = [Recorder(args.record, settings)] if args.record else []
        table = Table(screen, pointer, time, settings, Audience(scoreboard, scoreboard.reporter, *recorders))
        out.prepare_solver()
        return scoreboard.follow(play_games(table))


def _settings(args: argparse.Namespace, out: Output) -> Settings:
    from bot.play.settings import Settings
    from solver.strategies import STRATEGIES
    from vision.grid import Box
    from vision.skins import choose_skins

    if args.window and not args.dry_run:
        raise UsageError("--window goes with --dry-run.")
    for name in CLICKING_OPTIONS:
        if args.dry_run and getattr(args, name) is not None:
            raise UsageError(f"--{name.replace('_', '-')} does not go with --dry-run, which never clicks.")
    if args.record and args.record.is_file():
        raise UsageError(f"--record needs a folder, and {args.record} is a file.")
    if args.strategy not in STRATEGIES:
        raise UsageError(f"There is no strategy {args.strategy!r}. Choose from {', '.join(STRATEGIES)}.")
    return Settings(
        skins=choose_skins(args.skin, out.say),
        games=1 if args.games is None else args.games,
        moves=args.moves,
        mines=args.mines,
        flags=bool(args.flags),
        region=args.region and Box(*args.region),
        strategy=args.strategy,
        stop_at_guess=bool(args.stop_at_guess),
        pace=args.pace or 0.0,
    )
