"""Finds the games at a path, and reviews each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bot.errors import BotError
from bot.record.recorder import LOG
from bot.review import kept
from bot.review.graded import Review
from bot.review.recordings import load_recording
from bot.review.replay_files import SUFFIXES, load_replay_file
from bot.review.review import review_game


def games_at(path: Path) -> list[Path]:
    """The games in a folder. Anything else stands for itself, and fails when it is reviewed."""
    if path.name == LOG and path.is_file():
        return [path.parent]
    if not path.is_dir() or (path / LOG).is_file():
        return [path]
    games = [*(log.parent for log in path.glob(f"*/{LOG}")), *path.glob("*.*")]
    found = {game for game in games if game.suffix.lower() in (*SUFFIXES, kept.SUFFIX) or _is_recording(game)}
    return sorted(found) or [path]


def short_names(games: Sequence[Path]) -> dict[Path, str]:
    """Each game's name without its folders, unless another has the same."""
    names = {
        game: kept.name_of(game) if game.suffix == kept.SUFFIX else game.absolute().name for game in games
    }
    uses = Counter(names.values())
    return {game: name if uses[name] == 1 else str(game) for game, name in names.items()}


def review_path(path: Path) -> Review:
    if path.suffix == kept.SUFFIX and not path.is_dir():
        return kept.load_kept(path)
    if path.is_dir() and not _is_recording(path):
        raise BotError(f"{path} holds no game. Record one with `play --dry-run --record DIR`.")
    return review_game(load_recording(path) if path.is_dir() else load_replay_file(path))


def _is_recording(path: Path) -> bool:
    return (path / LOG).is_file()
