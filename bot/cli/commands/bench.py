"""Play simulated games and report the win rate."""

from __future__ import annotations

import argparse
import contextlib
import itertools
from collections.abc import Iterable

from joblib import cpu_count
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from bot.cli import chart
from bot.cli.output import Output
from bot.cli.parser import BENCH_GAMES
from bot.cli.strategies import choose_strategy
from bot.errors import BotError, UsageError
from solver import Start, parse_level
from solver.guess.strategies import QUICK_STRATEGIES
from solver.moves import Style
from solver.simulate.benchmark import (
    Deal,
    Tally,
    listed_batches,
    load_deals,
    play_batches,
    seeded_batches,
    sized_for,
)
from solver.simulate.clicks import Chooser
from solver.simulate.player import Blunder


def run(args: argparse.Namespace, out: Output) -> int:
    if args.boards and args.start:
        raise UsageError("--start does not go with --boards, whose lines give the first click.")
    strategies = _strategies(args.strategy or ["best"])
    if args.chart:
        chart.check_can_draw(args.chart)
    level, start = args.level or parse_level("expert"), Start(args.start or "safe")
    deals = load_deals(args.boards.expanduser())[: args.games] if args.boards else []
    games = len(deals) or args.games or BENCH_GAMES
    setting = (
        {"boards": str(args.boards)} if deals else {"level": str(level), "start": start, "seed": args.seed}
    )
    title = str(args.boards.name) if deals else f"{level}, {start} start"
    style = Style(args.style) if args.style else None
    if style:
        setting["style"], title = style, f"{title}, {style} style"
    if style is Style.EFFICIENT and any(map(callable, strategies.values())):
        raise UsageError(
            "The efficient style plans every click, so it does not go with a strategy of your own."
        )
    out.prepare_solver(guessing="best" in strategies, style=style)

    results: dict[str, Tally] = {}
    stopped, jobs = False, min(args.jobs or cpu_count(), cpu_count())
    for name, strategy in strategies.items():
        batches = listed_batches(deals) if deals else seeded_batches(level, start, games, args.seed)
        tally, stopped = _play(name, strategy, style, batches, games, jobs, out)
        if tally.games:
            results[name] = tally
            out.record({"strategy": name, **setting, **_record(tally, style)})
        if stopped:
            out.say(f"Stopped after {tally.games:,} of {games:,} games.")
            break
    if results:
        out.show(title)
        out.show(_table(results, style))
        if args.chart:
            chart.draw(args.chart, title, results, {} if deals else chart.published(level, start))
            out.say(f"Saved the chart as {args.chart}.")
    return 130 if stopped else 0


def _strategies(options: list[str]) -> dict[str, str | Chooser]:
    """`all` leaves out the slow strategies, which would take an hour over the usual number of games."""
    given = [name.strip() for name in ",".join(options).split(",")]
    names = (name for each in given for name in (QUICK_STRATEGIES if each == "all" else [each]))
    return {name: choose_strategy(name) for name in names}


def _play(
    name: str,
    strategy: str | Chooser,
    style: Style | None,
    batches: Iterable[Iterable[Deal]],
    games: int,
    jobs: int,
    out: Output,
) -> tuple[Tally, bool]:
    """The games played, and whether the person stopped them."""
    batches = sized_for(strategy, batches)
    first = list(itertools.islice(batches, jobs))  # no worker is started that would have nothing to do
    total = Tally()
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=out.messages, transient=True, disable=not out.messages.is_terminal)
    tallies = play_batches(strategy, itertools.chain(first, batches), len(first), style)
    try:
        with progress, contextlib.closing(tallies):
            task = progress.add_task(escape(name), total=games)
            for tally in tallies:
                total += tally
                progress.update(
                    task, completed=total.games, description=f"{escape(name)} {total.win_rate:.2%}"
                )
    except KeyboardInterrupt:
        return total, True
    except Blunder as error:
        raise BotError(f"{error} It happened in a batch that began with game {total.games + 1}.") from None
    return total, False


def _record(tally: Tally, style: Style | None) -> dict[str, object]:
    sums = {"3bv": tally.three_bv, "efficiency": tally.efficiency} if style else {}
    return {
        "games": tally.games,
        "wins": tally.wins,
        "win_rate": tally.win_rate,
        "ci95": list(tally.ci95),
        "guesses_per_game": tally.guesses / tally.games,
        "cpu_ms_per_game": 1000 * tally.cpu_seconds / tally.games,
        **{key: total / tally.wins if tally.wins else None for key, total in sums.items()},
    }


def _table(results: dict[str, Tally], style: Style | None) -> Table:
    table = Table("Strategy", box=None, pad_edge=False)
    for heading in (
        "Games",
        "Wins",
        "Win rate",
        "95% interval",
        "Efficiency" if style else "Guesses/game",
        "CPU ms/game",
    ):
        table.add_column(heading, justify="right")
    for strategy, tally in results.items():
        efficiency = f"{tally.efficiency / tally.wins:.1%}" if tally.wins else "-"
        table.add_row(
            strategy,
            f"{tally.games:,}",
            f"{tally.wins:,}",
            f"{tally.win_rate:.2%}",
            f"{100 * tally.ci95[0]:.2f}-{tally.ci95[1]:.2%}",
            efficiency if style else f"{tally.guesses / tally.games:.2f}",
            f"{1000 * tally.cpu_seconds / tally.games:.2f}",
        )
    return table
