"""Grade the moves of your coached games, a recording or a replay file."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from rich.table import Column, Table
from rich.text import Text

from bot.cli.batch import expand, for_each
from bot.cli.output import Output
from bot.errors import BotError
from bot.review import progress, words
from bot.review.graded import Review, Step
from bot.review.kept import kept_games
from bot.review.page import review_page
from bot.review.sources import games_at, review_path, short_names
from solver.board import cell_name
from solver.grading import Grade
from solver.reasons.phrases import name_pattern
from vision.files import write_file

MOST_LISTED = 12


def run(args: argparse.Namespace, out: Output) -> int:
    if args.paths:
        games = [game for path in expand(args.paths) for game in games_at(path)]
        out.prepare_solver(style="efficient")
    elif not (games := kept_games()):
        raise BotError("You have no coached games yet. Play one with `play --dry-run`, or name a replay.")
    names, reviews, left_out = short_names(games), {}, []

    def review_one(game: Path) -> None:
        review = reviews[names[game]] = review_path(game)
        out.record(_record(game, review))

    def leave_out(game: Path, why: str) -> None:
        left_out.append(why if str(game) in why else f"{game}: {why}")

    status = for_each(games, out, review_one, leave_out)
    if len(reviews) > 1:
        _show_overview(reviews, out)
        out.say("Name one game to see its moves" + ("." if args.out else ", or save a page with --out."))
    elif reviews:
        _show_game(*next(iter(reviews.items())), out)
    if args.out and reviews:
        write_file(args.out, review_page(reviews, left_out))
        out.say(f"Saved {args.out}")
    return status


def _record(path: Path, review: Review) -> dict[str, object]:
    keys = "cell", "grade", "risk", "best", "seconds", "pattern"
    return {
        "file": str(path),
        "result": review.result,
        "3bv": review.three_bv,
        "seconds": review.seconds,
        "3bv_s": review.three_bv_s,
        "efficiency": review.efficiency,
        "wasted_clicks": review.wasted_clicks,
        "luck": review.luck,
        "wrong_flags": sorted(step.cell for step in review.graded(Grade.WRONG_FLAG)),
        "moves": [{key: getattr(move, key) for key in keys} for move in review.moves],
    }


def _show_overview(reviews: dict[str, Review], out: Output) -> None:
    games = list(reviews.values())
    out.show(Text(progress.score(games), "bold"))
    out.show(progress.trend(games))
    out.show(_table(progress.GAME_COLUMNS, [progress.game_row(*game) for game in reviews.items()]))
    out.show(_table(progress.TOPIC_COLUMNS, progress.topic_rows(games)))


def _table(titles: Sequence[str], rows: list[tuple[str, ...]]) -> Table:
    """Only the names wrap, so that no figure is cut short."""
    columns = Column(titles[0], overflow="fold"), *(Column(title, no_wrap=True) for title in titles[1:])
    table = Table(*columns, box=None, pad_edge=False, title=" ")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def _show_game(name: str, review: Review, out: Output) -> None:
    out.show(Text(f"{name}: {review.heading}", "bold"))
    lines = [review.verdict, *map(_line, filter(None, [review.fatal])), words.tally(review)]
    for title, listed in (
        ("Needless guesses", map(_line, review.graded(Grade.NEEDLESS))),
        ("Forced guesses", map(_line, review.forced_guesses)),
        ("Wrong flags", map(_line, review.graded(Grade.WRONG_FLAG))),
        ("Longest pauses", (f"  {words.pause(step)}" for step in review.pauses)),
    ):
        if items := list(listed):
            lines += [f"{title}:", *items[:MOST_LISTED]]
        if len(items) > MOST_LISTED:
            lines.append(f"  And {len(items) - MOST_LISTED} more, which --out and --json list.")
    if review.ungraded:
        lines.append(f"Not graded, since the order of their clicks is unknown: {review.ungraded}.")
    lines += [f"{name} {value}: {meaning}." for name, value, meaning in words.figures(review)]
    out.show("\n".join(lines))


def _line(step: Step) -> str:
    when = "Before move" if step.grade is Grade.WRONG_FLAG else "Move"
    missed = f" See {name_pattern(step.pattern)}." if step.pattern else ""
    return f"  {when} {step.number}, {cell_name(step.cell)}. {step.comment}{missed}"
