"""Every command and flag. Nothing heavy is imported here, so that `--help` is instant."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import NoReturn

from bot import __version__
from bot.cli.options import (
    add_json,
    add_mines,
    add_skin,
    inert,
    key_or_point,
    level,
    page_name,
    picture_name,
    region,
    seconds,
    whole_number,
)

STYLES = ("fast", "efficient")
STRATEGIES = "random, rules, safest, best (the default) or monte-carlo"
OWN_STRATEGY = "MODULE:FUNCTION, a function of yours from a board to the cell to open"
BENCH_GAMES = 10_000


def _play(parser: argparse.ArgumentParser) -> None:
    """Find the game on any monitor and play it, or overlay suggestions with --dry-run."""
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
    add("--strategy", default="best", metavar="NAME", help=f"{STRATEGIES}; or {OWN_STRATEGY}")
    add("--style", choices=STYLES, help="fast (the default), or efficient: flag and chord to save clicks")
    add("--pace", type=seconds, metavar="S", help="seconds between clicks, to watch it play")
    add("--wait", type=seconds, metavar="S", help="how long to wait for a board (default 30)")
    add(
        "--record", type=Path, metavar="DIR", help="keep frames, readings and moves for `review` and `replay`"
    )
    add("--yes", action="store_true", default=None, help="ask nothing: give a likely grid its first click")
    add("--restart", type=key_or_point, metavar="KEY|X,Y", help="what starts the next game: a key or a point")
    add("--dry-run", action="store_true", help="never click: mark safe cells and mines while you play")
    add("--hints", choices=("all", "ask"), help="with --dry-run: show all (the default), or what F8 asks for")
    add("--window", action="store_true", help="with --dry-run: use a side window, not an overlay")
    add_json(parser)


def _gui(parser: argparse.ArgumentParser) -> None:
    """Open the window: play, hints, stop and review, without a terminal."""


def _demo(parser: argparse.ArgumentParser) -> None:
    """Open the practice game and play it by screen and mouse."""
    add_json(parser)


def _practice(parser: argparse.ArgumentParser) -> None:
    """Open the built-in game, for you or the bot to play."""
    add = parser.add_argument
    add(
        "--level",
        default="beginner",
        metavar="L",
        help="beginner (the default), intermediate, expert or WxHxMINES",
    )
    add("--no-guess", action="store_true", help="deal only boards that can be cleared by proof")
    add(
        "--reveal-delay",
        type=seconds,
        default=0.0,
        metavar="S",
        help="reveal a cell S seconds after its click",
    )
    add("--seed", type=whole_number(0), metavar="N", help="deal the same boards each time")
    add("--for-demo", action="store_true", help=argparse.SUPPRESS)


def _read(parser: argparse.ArgumentParser) -> None:
    """Print the board that a screenshot shows."""
    parser.add_argument("images", nargs="*", metavar="IMAGE", help="screenshots; - is standard input")
    parser.add_argument("--screen", action="store_true", help="take a screenshot and read that")
    parser.add_argument("--save", type=picture_name, metavar="PNG", help="with --screen, keep the screenshot")
    parser.add_argument(
        "--write-labels",
        action="store_true",
        help="write NAME.json beside each picture, to correct and `check`",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an existing picture or label")
    parser.add_argument("--format", choices=["mine"], help="print the board as a .mine file")
    add_mines(parser)
    add_skin(parser)
    add_json(parser)


def _solve(parser: argparse.ArgumentParser) -> None:
    """Advise on a screenshot or a text board."""
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="screenshots, .mine files or bare rows; - is standard input"
    )
    add_mines(parser)
    parser.add_argument("--explain", action="store_true", help="give the proof of every certain cell")
    parser.add_argument("--strategy", default="best", metavar="NAME", help=STRATEGIES)
    parser.add_argument(
        "--out", type=picture_name, metavar="PNG", help="save a picture with the advice drawn on it"
    )
    add_skin(parser)
    add_json(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    """Compare the readings of a folder of screenshots with the labels beside them."""
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a folder, searched in depth, or a picture")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR|PAGE.html",
        help="show the differences: a picture for each that fails, or one page of them all",
    )
    add_skin(parser)
    add_json(parser)


def _bench(parser: argparse.ArgumentParser) -> None:
    """Play simulated games and report the win rate."""
    boards = parser.add_mutually_exclusive_group()
    boards.add_argument(
        "--level", type=level, metavar="L", help="beginner, intermediate, expert (the default) or WxHxMINES"
    )
    boards.add_argument(
        "--boards",
        type=Path,
        metavar="FILE",
        help="play these boards: lines of `width height first_column first_row` and the mines as 0 and 1",
    )
    parser.add_argument(
        "--games", type=whole_number(1), metavar="N", help=f"default: {BENCH_GAMES}, or all of --boards"
    )
    parser.add_argument(
        "--start", choices=("safe", "opening"), help="what the first click is promised (default: safe)"
    )
    parser.add_argument(
        "--strategy",
        action="append",
        metavar="NAME",
        help=f"{STRATEGIES}; or {OWN_STRATEGY}. Compare several with commas; all is the first four",
    )
    parser.add_argument(
        "--style",
        choices=STYLES,
        help="also count the clicks of this style: fast (the default) or efficient, which flags and chords",
    )
    parser.add_argument("--seed", type=whole_number(0), default=0, metavar="N", help="default: 0")
    parser.add_argument("--jobs", type=whole_number(1), metavar="N", help="processes (default: one per core)")
    parser.add_argument("--chart", type=Path, metavar="PNG", help="also draw the results as a chart")
    add_json(parser)


def _learn(parser: argparse.ArgumentParser) -> None:
    """Learn an unfamiliar game, by playing it or from screenshots."""
    add = parser.add_argument
    add("images", nargs="*", metavar="IMAGE", help="screenshots of the game; with none, it is played live")
    add("--name", metavar="NAME", help="what to call the skin")
    add_mines(parser)
    add("--region", type=region, metavar="X,Y,W,H", help="where the grid is, on the screen or in the images")
    add("--yes", action="store_true", help="ask nothing, not even before the first click")


def _skins(parser: argparse.ArgumentParser) -> None:
    """List the built-in and learned skins."""
    parser.add_argument("--remove", metavar="NAME", help="delete a learned skin")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each skin")


def _replay(parser: argparse.ArgumentParser) -> None:
    """Run a recorded game through the reader and solver again."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder written by `play --record`")
    add_json(parser)


def _review(parser: argparse.ArgumentParser) -> None:
    """Grade the moves of your coached games, a recording or a replay file."""
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="folders from `play --record`, or avf, rmv, mvf or evf files; with none, your coached games",
    )
    parser.add_argument(
        "--out", type=page_name, metavar="HTML", help="save a page with the games and their drills"
    )
    add_json(parser)


def _doctor(parser: argparse.ArgumentParser) -> None:
    """Check the display, capture, pointer and permissions, and say how to mend each."""
    parser.add_argument(
        "--play", action="store_true", help="also play the practice game, and write a file for a bug report"
    )
    add_json(parser)


COMMANDS = {
    "play": _play,
    "gui": _gui,
    "demo": _demo,
    "practice": _practice,
    "read": _read,
    "solve": _solve,
    "check": _check,
    "bench": _bench,
    "learn": _learn,
    "skins": _skins,
    "replay": _replay,
    "review": _review,
    "doctor": _doctor,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(inert(message))  # it may quote a file's name


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="minesweeper-bot",
        description="Plays Minesweeper by looking at the screen. With no command, it plays.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, add_arguments in COMMANDS.items():
        add_arguments(
            commands.add_parser(name, help=add_arguments.__doc__, description=add_arguments.__doc__)
        )
    return parser
