"""The real loop on an in-memory screen that injects faults. tests/benchmarks/faults.py plays many more."""

from collections import Counter

import pytest

from bot.desktop.seam import Gesture
from bot.play.settings import Observer
from bot.play.stops import Stop
from solver.advice import advise
from solver.levels import parse_level
from tests.bot.faults import FATAL, RECOVERABLE, FaultyDesktop, play, trial


@pytest.mark.parametrize("fault", RECOVERABLE)
def test_a_fault_is_recovered_from(fault):
    result = trial(3, [fault])
    assert not result.offences
    assert result.finished


@pytest.mark.parametrize("fault", sorted(FATAL))
def test_a_fatal_fault_stops_it_with_the_reason(fault):
    desktop = FaultyDesktop([fault], 1, parse_level("intermediate"), no_guess=True)
    assert [outcome.stop for outcome in play(desktop)] == [FATAL[fault]]
    assert not desktop.offences


def test_mixed_faults():
    results = [trial(seed) for seed in range(24)]
    assert [result.offences for result in results if result.offences] == []
    assert sum(result.finished for result in results) >= 0.95 * len(results)


RARE = {
    10174: "a slow game moves while its cells are pressed",
    10177: "the edge of a flying tile looks like a 1",
    20727: "a deaf game leaves a question mark on the guess",
    20939: "a wrong total equals the cells that are left",
    21067: "a resized board looks hidden by a dialog",
    21209: "a window leaves only covered cells in one piece",
    31138: "a letter in a window looks like a flag",
}


@pytest.mark.parametrize("seed", RARE, ids=RARE.values())
def test_a_rare_mix_of_faults(seed):
    result = trial(seed)
    assert not result.offences
    assert result.finished


def test_the_audit_catches_a_click_gone_astray():
    desktop = FaultyDesktop([], 1, parse_level("intermediate"), no_guess=True)
    in_window = desktop.in_window
    desktop.in_window = lambda point: in_window((point[0] + desktop.painter.pitch, point[1]))
    play(desktop)
    assert any("landed on" in offence for offence in desktop.offences)


def test_a_slow_game_is_won_with_no_cell_clicked_twice():
    desktop = FaultyDesktop([], 5, parse_level("intermediate"), no_guess=True, reveal_delay=2.5)
    (outcome,) = play(desktop)
    assert (outcome.result, desktop.results, outcome.guesses) == ("won", ["won"], 0)
    assert max(Counter(desktop.clicks).values()) == 1


def test_a_stop_at_a_guess_leaves_nothing_proven():
    desktop = FaultyDesktop([], 2, parse_level("16x16x55"))
    (outcome,) = play(desktop, stop_at_guess=True)
    assert (outcome.stop, outcome.guesses, outcome.exit_status) == (Stop.GUESS_NEEDED, 0, 0)
    assert not advise(desktop.game.rules.board).safe
    assert not desktop.game.over


def test_flags_go_on_mines_only():
    desktop = FaultyDesktop([], 4, parse_level("intermediate"), no_guess=True)
    (outcome,) = play(desktop, flags=True)
    flagged = [cell for cell, gesture in desktop.clicks if gesture is Gesture.RIGHT]
    assert outcome.result == "won"
    assert len(flagged) > 20
    assert all(desktop.game.rules.layout[cell] for cell in flagged)


def test_a_pace_is_kept():
    desktop = FaultyDesktop([], 4, parse_level("beginner"), no_guess=True)
    (outcome,) = play(desktop, pace=0.5)
    assert outcome.seconds >= 0.5 * (outcome.clicks - 1) > 2


def test_with_no_board_it_gives_up_without_a_click():
    desktop = FaultyDesktop(["closed"], 1)
    desktop.struck = 0.001
    (outcome,) = play(desktop)
    assert (outcome.stop, desktop.clicks) == (Stop.NO_BOARD, [])
    assert 30 < desktop.time < 32


def test_an_impossible_total_gives_way_to_the_counter():
    desktop = FaultyDesktop([], 1, parse_level("intermediate"), no_guess=True)
    totals = set()

    class Totals(Observer):
        def clicked(self, cell, gesture, advice):
            totals.add(advice.board.mines)

    (outcome,) = play(desktop, Totals(), mines=500)
    assert (outcome.result, totals) == ("won", {40})
