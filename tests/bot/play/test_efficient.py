"""The efficient style in the real loop, on a screen in memory. tests/benchmarks/faults.py mixes faults."""

from dataclasses import replace
from unittest import mock

import pytest

from bot.errors import UsageError
from bot.events import Clicked, Said
from bot.ports import Gesture
from bot.record.recorder import Recorder
from bot.record.replay import replay
from bot.review.sources import review_path
from bot.settings import Settings
from bot.watch.masks import beside
from solver import Cell, Level, advise
from solver.board import positions
from solver.three_bv import three_bv
from tests.bot.play.test_faults import assert_sound, winnable
from tests.bot.simulator.desktop import FaultyDesktop
from tests.bot.simulator.scenario import Scenario
from tests.bot.simulator.trial import Auditor, classic, play, trial

DENSE = Level(12, 10, 24)


def efficient(*faults, **details):
    return winnable(*faults, **{"style": "efficient", "level": DENSE} | details)


class Chords(list):
    """The gesture of each click on an open cell."""

    def hear(self, event):
        if isinstance(event, Clicked) and event.advice.board.opened[event.cell]:
            self.append(event.gesture)


def test_it_takes_far_fewer_clicks_and_counts_the_3bv():
    fast, thrifty = (trial(winnable(style=style)) for style in ("fast", "efficient"))
    assert_sound(thrifty)
    (before,), (after,) = fast.outcomes, thrifty.outcomes
    assert before.result == after.result == "won"
    assert before.three_bv == after.three_bv == three_bv(thrifty.desktop.game.rules.layout)
    assert after.clicks == len(thrifty.desktop.clicks) < 0.8 * before.clicks
    assert after.efficiency == after.three_bv / after.clicks > 1


def test_a_lost_game_counts_the_3bv_that_was_solved():
    result = trial(Scenario((), Level(12, 10, 30), deal=6, style="efficient"))
    rules = result.desktop.game.rules
    assert result.results == ["lost"]
    assert (
        5 < result.outcomes[0].three_bv == three_bv(rules.layout, rules.board.opened) < three_bv(rules.layout)
    )


@pytest.mark.parametrize(("gesture", "trials"), [("left", 0), ("middle", 3), ("both", 6)])
def test_the_gesture_is_found_once_and_kept(gesture, trials):
    result = trial(efficient(chord=gesture), (chords := Chords()).hear, games=2)
    assert_sound(result)
    assert result.results == ["won"] * 2
    assert gesture not in chords[:trials]
    assert chords[trials:] == [gesture] * (len(chords) - trials) != []


def test_a_game_with_no_chords_is_played_without():
    said = []
    result = trial(efficient(chord="none"), (chords := Chords()).hear, said.append, games=2)
    assert_sound(result)
    assert result.results == ["won"] * 2
    assert len(chords) == 9
    assert sum(isinstance(event, Said) and "Chords have no effect" in event.text for event in said) == 1
    assert Gesture.RIGHT not in [
        gesture for _, gesture in result.desktop.clicks[-result.outcomes[1].clicks :]
    ]


@pytest.mark.parametrize(("habit", "gestures"), [("none", {"left"}), ("both", {"left", "right", "both"})])
def test_a_skins_habit_spares_the_trials(habit, gestures):
    skins = [replace(skin, habits=replace(skin.habits, chord=habit)) for skin in classic()]
    result = trial(efficient(chord=habit), (chords := Chords()).hear, skins=skins)
    assert result.results == ["won"]
    assert {gesture for _, gesture in result.desktop.clicks} == gestures
    assert set(chords) <= {habit}


def test_a_browser_gets_no_middle_click():
    result = trial(efficient("quiet_win", chord="none"), (chords := Chords()).hear)
    assert_sound(result)
    assert (result.results, set(chords)) == (["won"], {"left", "both"})


@pytest.mark.parametrize("deal", range(4))
def test_no_chord_is_made_beside_a_persons_unproven_flag(deal):
    desktop = FaultyDesktop(efficient(deal=deal))
    game = desktop.game
    game.click((5, 6))
    wrong = positions(~game.rules.layout & game.rules.board.covered)[::4]
    for cell in wrong:
        game.mark(cell)
    assert set(wrong) - set(advise(game.rules.board).safe)
    (outcome,) = play(desktop, Auditor(desktop), (chords := Chords()).hear, style="efficient")
    assert (outcome.result, desktop.offences) == ("won", [])
    assert chords


def test_a_chord_that_starts_no_opening_leaves_blanks_beside_covered_cells():
    desktop, stranded = FaultyDesktop(efficient(level=Level(16, 16, 40))), []
    deliver = desktop.deliver

    def deliver_without_openings(point, gesture):
        rules, cell = desktop.game.rules, desktop.painter.cell_at(*point)
        if not rules.board.opened[cell]:
            return deliver(point, gesture)
        for target in rules.chord_targets(cell):
            with mock.patch("solver.game.Board.neighbours", return_value=[]):
                rules.open(target)
        stranded.append((beside(rules.board.cells == 0) & rules.board.covered).any())

    desktop.deliver = deliver_without_openings
    (outcome,) = play(desktop, Auditor(desktop), style="efficient")
    assert (outcome.result, desktop.offences) == ("won", [])
    assert any(stranded)


def test_a_flag_that_comes_off_before_its_chord_is_put_back():
    desktop, taken = FaultyDesktop(efficient()), []

    def take_the_first_off(event):
        if isinstance(event, Clicked) and event.gesture == Gesture.RIGHT and not taken:
            taken.append(event.cell)
            desktop.after(0.005, lambda: desktop.game.rules.mark(event.cell, Cell.COVERED))

    (outcome,) = play(desktop, Auditor(desktop), take_the_first_off, style="efficient")
    assert (outcome.result, desktop.offences) == ("won", [])
    assert desktop.clicks.count((taken[0], Gesture.RIGHT)) == 2


@pytest.mark.parametrize(
    "fault",
    [
        "dropped",
        "late",
        "next_position",
        "torn",
        "lit",
        "slow",
        "dialog",
        "prompt",
        "needs_flags",
        "odd_flags",
    ],
)
def test_a_fault_is_recovered_from(fault):
    result = trial(scenario := efficient(fault), (chords := Chords()).hear)
    assert_sound(result)
    assert result.results == ["won"] * scenario.games
    assert len(chords) > 3


def test_a_recording_with_chords_replays_the_same_and_wastes_no_click(tmp_path):
    trial(efficient(), (chords := Chords()).hear, Recorder(tmp_path, Settings([])))
    assert chords
    assert replay(tmp_path / "game-001", classic()).differences == []
    review = review_path(tmp_path / "game-001")
    assert (review.par, review.wasted_clicks) == (review.clicks, 0)


@pytest.mark.parametrize(
    "options", [{"flags": True}, {"moves": 1}, {"strategy": print}, {"style": "thrifty"}]
)
def test_what_does_not_go_with_it_is_refused(options):
    with pytest.raises(UsageError, match="style"):
        Settings([], **{"style": "efficient"} | options)
