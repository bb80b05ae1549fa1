"""What several games say together: the score, the patterns that cost most, and the trend."""

from __future__ import annotations

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.events import Result
from bot.review import words
from bot.review.graded import Review, Step
from solver.reasons.phrases import count

GAME_COLUMNS = ("Game", "Size", "Verdict", "Mistakes", "Time", "3BV/s")
TOPIC_COLUMNS = ("Pattern", "Moves", "Mistakes", "Median time")
LEAST_FOR_A_TREND = 4


def game_row(name: str, review: Review) -> tuple[str, ...]:
    return (
        words.printable(name),
        "{}x{}".format(*review.size),
        words.outcome(review),
        str(len(review.mistakes)),
        "" if review.seconds is None else f"{review.seconds:.1f} s",
        "" if review.three_bv_s is None else f"{review.three_bv_s:.2f}",
    )


def score(reviews: Sequence[Review]) -> str:
    results, losses = Counter(each.result for each in reviews), Counter(each.loss for each in reviews)
    text = f"{count(len(reviews), 'game')}: {results[Result.WON]} won, {results[Result.LOST]} lost"
    if results[Result.LOST]:
        unknown = results[Result.LOST] - losses["avoidable"] - losses["forced"]
        text += f" ({losses['avoidable']} avoidable, {losses['forced']} forced"
        text += f", {unknown} unknown)" if unknown else ")"
    return text + (f", {results[Result.STOPPED]} unfinished." if results[Result.STOPPED] else ".")


def topic_rows(reviews: Sequence[Review]) -> list[tuple[str, ...]]:
    """A row for each pattern: first those with the most mistakes, and then the slowest."""
    topics: dict[str, list[Step]] = defaultdict(list)
    # A first click has no reason, and is left out.
    for step in (step for review in reviews for step in review.steps if step.reason):
        topics[step.topic].append(step)
    rows = [
        (sum(step.grade.is_mistake for step in steps), _median([step.seconds for step in steps]), topic)
        for topic, steps in topics.items()
    ]
    rows.sort(key=lambda row: (-row[0], -(row[1] or 0)))
    return [
        (topic, str(len(topics[topic])), str(mistakes), "" if seconds is None else f"{seconds:.2f} s")
        for mistakes, seconds, topic in rows
    ]


def mistake_rate(reviews: Sequence[Review]) -> float:
    """Mistakes in 100 moves, which compares long games with short ones."""
    return 100 * sum(len(each.mistakes) for each in reviews) / (sum(len(each.moves) for each in reviews) or 1)


def usual_size(reviews: Sequence[Review]) -> tuple[int, int]:
    """Speeds compare only on boards of one size."""
    return statistics.mode(review.size for review in reviews)


def trend(reviews: Sequence[Review]) -> str:
    """The earlier half of the games against the later half."""
    if len(reviews) < LEAST_FOR_A_TREND:
        return f"A trend takes {LEAST_FOR_A_TREND} games."
    half, size = len(reviews) // 2, usual_size(reviews)
    halves = reviews[:half], reviews[-half:]
    then, now = map(mistake_rate, halves)
    text = f"From the first {half} games to the last {half}, "
    text += f"mistakes in 100 moves went from {then:.1f} to {now:.1f}"
    before, after = (_median([each.three_bv_s for each in games if each.size == size]) for games in halves)
    if before is None or after is None:
        return f"{text}."
    return f"{text}, and 3BV/s on {size[0]}x{size[1]} from {before:.2f} to {after:.2f}."


def _median(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None
