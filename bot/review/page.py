"""Reviews as one HTML page that needs nothing else. Its script puts all text in as text, never as markup."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from importlib import resources

from bot.review import progress, words
from bot.review.graded import Review, Step
from vision.draw import RISK_SCALE


def review_page(reviews: Mapping[str, Review], left_out: Sequence[str] = (), start: str | None = None) -> str:
    """`left_out` says why each other file failed. The page opens on the game `start`, or on the overview."""
    games = list(reviews.values())
    data = {
        "scale": RISK_SCALE,
        "games": [_game(name, review) for name, review in reviews.items()],
        "leftOut": [words.printable(why) for why in left_out],
        "start": list(reviews).index(start) if start and start in reviews else None,
        "score": progress.score(games),
        "trend": progress.trend(games),
        "usualSize": progress.usual_size(games),
        "gameColumns": progress.GAME_COLUMNS,
        "topics": [progress.TOPIC_COLUMNS, *progress.topic_rows(games)],
    }
    # Inside a script element, only `<` can begin anything that a browser acts on.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    files = resources.files(__package__)
    page = files.joinpath("page.html").read_text("utf-8")
    for part in ("page.css", "page.js"):
        page = page.replace(f"{{{{{part}}}}}", files.joinpath(part).read_text("utf-8"))
    return page.replace("{{data}}", text)


def _game(name: str, review: Review) -> dict[str, object]:
    pauses = review.pauses
    return {
        "row": progress.game_row(name, review),
        "heading": review.heading,
        "outcome": review.loss or review.result,
        "verdict": review.verdict,
        "tally": words.tally(review),
        "figures": words.figures(review),
        "size": review.size,
        "moves": len(review.moves),
        "mistakeRate": progress.mistake_rate([review]),
        "speed": review.three_bv_s,
        "steps": [_step(step, step in pauses) for step in review.steps],
        "ending": review.ending,
    }


def _step(step: Step, is_pause: bool) -> dict[str, object]:
    pause = words.pause(step) if is_pause else ""
    return vars(step) | {"mistake": step.grade.is_mistake, "topic": step.topic, "pause": pause}
