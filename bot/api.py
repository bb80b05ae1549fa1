"""Playing and following from Python. The command line makes these same calls."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bot.desktop import open_desktop, open_pointer
from bot.errors import UsageError
from bot.events import Listener, Outcome, Said, tell_all
from bot.play.session import Session
from bot.record.recorder import Recorder
from bot.settings import BOARD_WAIT, Confirm, Settings, Strategy
from bot.watch.view import GameView, Phase
from bot.watch.watcher import Watcher
from vision.grid import Box
from vision.skins import choose_skins

Region = tuple[int, int, int, int]


def autoplay(
    games: int = 1,
    *,
    moves: int | None = None,
    stop_at_guess: bool = False,
    flags: bool = False,
    mines: int | None = None,
    skin: str | None = None,
    region: Region | None = None,
    strategy: Strategy = "best",
    style: str = "fast",
    pace: float = 0.0,
    wait: float = BOARD_WAIT,
    record: str | Path | None = None,
    yes: bool = False,
    confirm: Confirm | None = None,
    restart: str | tuple[int, int] | None = None,
    restart_wait: float | None = None,
    on_event: Listener | None = None,
) -> Iterator[Outcome]:
    """Plays the game on the screen as it is iterated, and yields each game's outcome.

    The options are those of `play`. `strategy` may also be a function from a Board to the cell to open.
    `confirm` is polled while a grid is in view that may be no game, and says whether it is, or None as yet.
    A stop is the last outcome. Raises BotError if it cannot begin: there is no display, another bot is
    playing, or an option is wrong.
    """
    tell = tell_all(on_event)
    skins = choose_skins(skin, lambda text: tell(Said(text)))
    box = region and Box(*region)
    settings = Settings(
        skins, games, moves, mines, flags, box, strategy, stop_at_guess, pace, wait, style=style
    )
    restart = restart.lower() if isinstance(restart, str) else restart and (restart[0], restart[1])
    settings = replace(settings, yes=yes, confirm=confirm, restart=restart, restart_wait=restart_wait)
    if record is not None and Path(record).is_file():
        raise UsageError(f"A recording needs a folder, and {record} is a file.")
    return _play(settings, None if record is None else Path(record), tell)


def follow(
    *,
    mines: int | None = None,
    skin: str | None = None,
    region: Region | None = None,
    strategy: str = "best",
    on_event: Listener | None = None,
) -> Iterator[GameView]:
    """Watches a person play, game after game, and never clicks.

    Yields a view whenever the board has settled in a new position, and when the game ends, is hidden
    or is replaced. Raises BotError if there is no display, or an option is wrong.
    """
    tell = tell_all(on_event)
    skins = choose_skins(skin, lambda text: tell(Said(text)))
    return _follow(Settings(skins, mines=mines, region=region and Box(*region), strategy=strategy), tell)


def _play(settings: Settings, record: Path | None, tell: Listener) -> Iterator[Outcome]:
    with open_pointer() as pointer, open_desktop() as desktop:  # in this order, consent is asked once
        recorder = Recorder(record, settings) if record else None
        yield from Session(desktop, pointer, settings, tell_all(tell, recorder)).play()


def _follow(settings: Settings, tell: Listener) -> Iterator[GameView]:
    with open_desktop() as desktop:
        watcher, last = Watcher(desktop, settings, tell), None
        while True:
            view = watcher.look()
            worth_telling = view and (view.settled or view.phase not in (Phase.PLAYING, Phase.SETTLING))
            if view and worth_telling and last != (last := (view.phase, view.board.rows)):
                yield view
            desktop.clock.sleep(watcher.pause)
