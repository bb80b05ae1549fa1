"""The engine's kernels, in the steps in which they are compiled."""

from typing import Any

from solver.engine import deduce, endgame, jit, layouts, lookahead, replies, weigh

Steps = dict[str, list[jit.Kernel[..., Any]]]
"""Each step takes some seconds to compile."""

PROVING: Steps = {
    "proofs": [deduce.load, deduce.follow_numbers, deduce.follow_pairs, deduce.follow_count],
    "mine probabilities": [weigh.count, deduce.export_risks],
}
GUESSING: Steps = {
    "endgames": [layouts.list_layouts, endgame.search],
    "guesses, which take the longest": [lookahead.rate_guesses, replies.rate_replies],
}
