"""The real loop on a screen in memory that injects faults. tests/benchmarks/faults.py plays many more."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from bot.events import Clicked, Said, Stop
from bot.play.session import Session
from bot.ports import Gesture, Window
from bot.practice import art
from bot.practice.memory import paste
from bot.settings import Settings
from solver.board import State, positions
from solver.levels import Level
from tests.bot.simulator.desktop import BYSTANDER, FIRST_DIALOG, GAME, FaultyDesktop
from tests.bot.simulator.scenario import FATAL, RECOVERABLE, Scenario, draw
from tests.bot.simulator.trial import Auditor, classic, play, trial
from tests.bot.simulator.words import reading_only
from vision.grid import Box

BEGINNER = Level(9, 9, 10)
OVER_ALL = (-20, -20, 460, 460)
CORNER_WALL = ((0, 1), (1, 0), (1, 1))
BESIDE = (-200, -100, 170, 130)


def winnable(*faults, **details):
    return Scenario(faults, **{"no_guess": True} | details)


def assert_sound(result):
    """Every fault struck, nothing went astray, and no verdict was false."""
    assert result.desktop.struck == set(result.desktop.scenario.faults)
    assert result.desktop.offences == []


@pytest.mark.parametrize("fault", RECOVERABLE)
def test_a_fault_is_recovered_from(fault):
    scenario = winnable(fault, restart_key=fault == "focus_theft", flags=fault == "odd_flags")
    result = trial(scenario)
    assert_sound(result)
    assert result.results == ["won"] * scenario.games


@pytest.mark.parametrize("fault", FATAL)
def test_a_fatal_fault_stops_it_with_the_reason(fault):
    result = trial(winnable(fault))
    assert_sound(result)
    assert [outcome.stop for outcome in result.outcomes] == [FATAL[fault]]


WON = {
    "the focus goes while a dialog is open": winnable("dialog", "focus_theft", restart_key=True),
    "the focus goes a moment after the win": winnable("focus_theft", restart_key=True, after_end=0.45),
    "a white window comes over a fresh board": winnable("flat_cover", strike_at=0, cover=OVER_ALL),
    "a black window comes over a fresh board": winnable(
        "flat_cover", strike_at=0, cover=OVER_ALL, cover_grey=0
    ),
    "a window has the colour of a blank": winnable("flat_cover", strike_at=0, cover_grey=192, cover_for=8),
    "a prompt lies beside the board": winnable("prompt", cover=BESIDE),
    "a prompt would take the restart key": winnable("prompt", cover=BESIDE, restart_key=True),
    "the flags that a win needs cannot be read": winnable("needs_flags", "odd_flags"),
    "the flags that a win needs get lost": winnable("needs_flags", "dropped"),
    "the window moves by whole cells before the face is clicked": winnable("moved_at_end", after_end=0.3),
    "a window comes in front as the last click is made": winnable(
        "slow",
        "covered",
        level=BEGINNER,
        reveal_delay=0.3,
        strike_at=18,
        cover=(-10, -10, 170, 170),
        cover_for=4,
    ),
    "the assumed total takes a safe corner for a mine": Scenario(
        ("no_counter",), Level(9, 9, 9), mines=(*CORNER_WALL, (8, 4), (6, 1), (4, 7), (4, 4), (1, 7), (1, 4))
    ),
    "a slow game moves while its cells are pressed": winnable("slow", "moved"),
    "a wrong total equals the cells that are left": winnable("wrong_total", level=BEGINNER, total_off_by=1),
}


@pytest.mark.parametrize("scenario", WON.values(), ids=WON)
def test_a_hard_case_is_won(scenario):
    result = trial(scenario)
    assert_sound(result)
    assert result.results == ["won"] * scenario.games


FINISHED = {
    "the click that regains the focus arrives late": Scenario(
        ("focus_theft", "next_position", "torn"), deal=20312, origin=(84, 40), strike_at=0, restart_key=True
    ),
    "a stale frame follows the restart": Scenario(
        ("stale", "moved_at_end", "lit"),
        BEGINNER,
        1000290,
        origin=(70, 42),
        shift=(80, 68),
        flags=True,
        restart_key=True,
    ),
    "a prompt dims a board with a bevelled frame": Scenario(
        ("fade", "prompt", "debris"), deal=1000197, pitch=20, origin=(56, 58), cover=(141, 149, 170, 130)
    ),
    "a prompt is nearly as bright as the cells that it hides": Scenario(
        ("prompt",), BEGINNER, 8200099, pitch=20, origin=(73, 20), cover=(-28, 58, 170, 130), look="blue"
    ),
    "the game freezes while debris flies": Scenario(
        ("frozen", "debris"), BEGINNER, 8300311, pitch=24, origin=(74, 21), strike_at=1, look="dark"
    ),
    "a prompt hides most of the board's rim": Scenario(
        ("prompt", "flat_cover", "retina"),
        BEGINNER,
        3000034,
        strike_at=1,
        cover=(-16, -34, 170, 130),
        restart_key=True,
    ),
    "a letter in a prompt passes for a mine": Scenario(
        ("moved", "pressed", "prompt"),
        deal=3000139,
        pitch=24,
        origin=(95, 46),
        strike_at=2,
        shift=(17, 19),
        cover=(23, -40, 170, 130),
        restart_key=True,
    ),
    "unreadable flags land while a lit cell holds up the belief": Scenario(
        ("odd_flags", "lit", "dialog"),
        BEGINNER,
        4000490,
        cover=(-13, 69, 170, 130),
        flags=True,
        restart_key=True,
    ),
    "the cells of a slow game stay pressed round a covered patch": Scenario(
        ("slow", "flat_cover"),
        BEGINNER,
        4000099,
        strike_at=2,
        cover=(-29, 16, 170, 130),
        cover_grey=192,
        cover_for=3.27,
        reveal_delay=1.95,
    ),
    "the page freezes while a lit cell looks like a mine": Scenario(
        ("lit_dark", "frozen"), BEGINNER, 8500050, pitch=24, origin=(30, 16), strike_at=5, look="blue"
    ),
    "a card's edge reads otherwise in the second frame": draw(8600311, levels=[BEGINNER]),
    "a letter on a card passes for a zero": draw(8600468, levels=[BEGINNER]),
    "a deaf game has wrong flags": Scenario(("wrong_marks", "deaf"), BEGINNER, 4000809),
    "a dialog hides an old guess": Scenario(
        ("dialog", "needs_flags"), Level(12, 10, 18), 1000222, pitch=24, cover=(-16, -21, 170, 130)
    ),
}


@pytest.mark.parametrize("scenario", FINISHED.values(), ids=FINISHED)
def test_a_hard_case_is_finished(scenario):
    result = trial(scenario)
    assert_sound(result)
    assert result.finished


def test_mixed_faults():
    results = [trial(draw(seed)) for seed in range(24)]
    assert [result.desktop.offences for result in results if result.desktop.offences] == []
    assert all(result.finished for result in results)


@pytest.mark.parametrize("grey", [0, 192, 255])
def test_a_plain_window_that_stays_is_neither_clicked_nor_won(grey):
    result = trial(winnable("flat_cover", strike_at=0, cover=OVER_ALL, cover_grey=grey, cover_for=100))
    assert_sound(result)
    assert (result.outcomes[0].stop, result.desktop.clicks) == (Stop.HIDDEN, [])


def test_a_prompt_is_left_to_the_person():
    said = []
    result = trial(winnable("prompt"), lambda event: isinstance(event, Said) and said.append(event.text))
    assert_sound(result)
    assert any("left to you" in text for text in said)


class AlertsOnALoss(FaultyDesktop):
    prompt_words = "You lost"

    def _end(self):
        self.prompt = Box(0, -20, 170, 130), self._frames[-1][1]


def test_a_first_click_lost_behind_an_alert_is_no_new_game():
    desktop = AlertsOnALoss(Scenario(("prompt",), Level(9, 9, 2), mines=((8, 8), (0, 0)), pitch=36))
    outcomes = play(desktop, games=2, wait=1)
    assert [(outcome.result, outcome.stop) for outcome in outcomes] == [
        ("lost", None),
        ("stopped", Stop.NO_NEW_GAME),
    ]


class PairsClicks(FaultyDesktop):
    """A click that follows another within 0.3 s, on any cell, only moves the cursor."""

    last_single = -1.0

    def deliver(self, point, gesture):
        if self.time - self.last_single < 0.3:
            self.last_single, self._effects.last_clicked = -1.0, self.painter.cell_at(*point)
        else:
            self.last_single = self.time
            super().deliver(point, gesture)


def test_a_cursor_that_hides_the_last_click_is_moved_away():
    desktop = PairsClicks(winnable("cursor", deal=0, level=BEGINNER))
    (outcome,) = play(desktop, Auditor(desktop), (moves := []).append)
    assert (outcome.result, desktop.offences, desktop.struck) == ("won", [], {"cursor"})
    assert len(desktop.clicks) > sum(isinstance(event, Clicked) for event in moves)


class RestlessFace(FaultyDesktop):
    """Its face changes at the last safe cell, though the game still waits for its flags."""

    def picture(self):
        picture = super().picture().copy()
        if self.game.rules.state is State.WON:
            paste(picture, art.face(State.LOST, self.painter.pitch), *self.painter.face[:2])
        return picture


def test_an_unfamiliar_face_that_changes_is_no_win():
    desktop = RestlessFace(winnable("needs_flags", level=BEGINNER, look="blue", pitch=24))
    with reading_only(desktop.painted):
        (outcome,) = play(desktop, Auditor(desktop), yes=True)
    assert (outcome.result, desktop.offences) == ("won", [])


def test_no_right_click_follows_a_win_that_the_game_shows():
    result = trial(winnable("shows_mines"))
    assert_sound(result)
    assert {gesture for _, gesture in result.desktop.clicks} == {Gesture.OPEN}


def test_the_audit_catches_a_click_gone_astray():
    desktop = FaultyDesktop(winnable())
    in_window = desktop.in_window
    desktop.in_window = lambda point: in_window((point[0] + desktop.painter.pitch, point[1]))
    play(desktop, Auditor(desktop))
    assert any("landed on" in offence for offence in desktop.offences)


def test_the_audit_catches_a_key_gone_astray():
    desktop = FaultyDesktop(winnable("focus_theft", restart_key=True))
    desktop.focused = lambda: desktop.refreshed(replace(desktop.window, id=GAME))
    play(desktop, games=2, wait=0)
    assert "f2 reached another window" in desktop.offences


def test_a_slow_game_is_won_with_no_cell_clicked_twice():
    result = trial(winnable("slow", deal=5, reveal_delay=2.5))
    assert_sound(result)
    assert [(outcome.result, outcome.guesses) for outcome in result.outcomes] == [("won", 0)]
    assert max(Counter(result.desktop.clicks).values()) == 1


@pytest.mark.parametrize(("restart_key", "results"), [(False, ["won", "won"]), (True, ["won", "stopped"])])
def test_where_windows_are_unknown_only_the_face_is_pressed(restart_key, results):
    desktop = FaultyDesktop(winnable(restart_key=restart_key))
    whole = Window(0, desktop.desktop.bounds, browser=True, guessed=True)
    windows = SimpleNamespace(window_at=lambda _: whole, refreshed=lambda _: whole, focused=lambda: None)
    settings = Settings(classic(restart_key), games=2, wait=0)
    desktop.press = desktop.offences.append
    outcomes = list(
        Session(replace(desktop.desktop, windows=windows), desktop, settings, Auditor(desktop)).play()
    )
    assert ([outcome.result for outcome in outcomes], desktop.offences) == (results, [])
    assert restart_key == ("presses none" in outcomes[-1].reason)


def test_a_first_click_that_only_gives_the_focus_is_soon_repeated():
    desktop, times = FaultyDesktop(winnable()), []
    click_game, desktop.focus = desktop._click_game, BYSTANDER

    def as_on_macos(*click):
        times.append(desktop.time)
        if desktop.focus == GAME:
            click_game(*click)
        desktop.focus = GAME

    desktop._click_game = as_on_macos
    assert [outcome.result for outcome in play(desktop)] == ["won"]
    assert times[1] - times[0] < 1  # on the simulator's clock


def test_a_long_compile_is_no_stall(monkeypatch):
    desktop = FaultyDesktop(winnable())
    monkeypatch.setattr("solver.warm_up.warm_up", lambda *_: desktop.sleep(100))
    assert [outcome.result for outcome in play(desktop)] == ["won"]


@pytest.mark.parametrize("result", ["won", "lost"])
def test_a_result_is_settled_before_the_enter_that_starts_the_next_game(result, monkeypatch):
    """As on Windows 7, where a dialog that comes up at once can hide most of a beginner's board."""
    desktop = FaultyDesktop(winnable(level=BEGINNER, no_guess=result == "won"))

    def dialog_picture(width, height, _):
        picture = np.full((height, width, 3), 240, np.uint8)
        return cv2.putText(picture, f"You {result} this game.", (4, 60), 0, 0.5, (0, 0, 0), 1, cv2.LINE_AA)

    def play_again(keys):
        assert (keys, desktop.focus) == ("enter", FIRST_DIALOG)
        desktop._close(FIRST_DIALOG)
        desktop.restart()

    def blunder(board):
        layout = desktop.game.rules.layout
        return (4, 4) if layout is None else positions(layout)[0]

    monkeypatch.setattr("tests.bot.simulator.desktop.window_picture", dialog_picture)
    desktop._end, desktop.press = lambda: desktop._open_dialog(FIRST_DIALOG), play_again
    outcomes = play(desktop, games=2, strategy="best" if result == "won" else blunder)
    assert ([outcome.result for outcome in outcomes], desktop.offences) == ([result] * 2, []), outcomes
