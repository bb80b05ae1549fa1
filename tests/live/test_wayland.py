"""The bot on GNOME under Wayland, through the real portal and its consent dialog."""

import contextlib
import json
import time
from pathlib import Path

import numpy as np
import pytest

from solver.warm_up import warm_up
from tests.live.desk import finish, wait_for
from tests.live.games import SgtMines
from tests.live.test_doctor import reported
from tests.live.window import BotWindow
from tests.needs import program

pytest.importorskip("jeepney", reason="needs Linux")
from jeepney import DBusErrorResponse

from tests.live.gnome import ALLOW_INTERACTION, CANCEL, RETURN, SHARE, STOP_SHARING, Gnome


class NativeMines(SgtMines):
    """16x16, in the middle of the screen. It is no X client."""

    def __init__(self, desk, mines=40):
        self.desk = desk
        desk.start(program("sgt-mines"), f"16x16n{mines}")
        wait_for(lambda: desk.screenshot()[600 * desk.scale, 460 * desk.scale].min() > 200, "the game")

    def save_as(self, path):
        for place in ((480, 225), (500, 405)):  # Game, Save
            self.desk.click(*place)
            self.desk.settle()
        wait_for(
            lambda: self.desk.screenshot()[700 * self.desk.scale, 640 * self.desk.scale].min() > 200,
            "the file dialog",
        )
        for letter in str(path):
            self.desk.key(ord(letter))
        wait_for(lambda: self.desk.key(RETURN) or time.sleep(0.5) or path.exists(), "the dialog to take it")


@pytest.fixture
def desk(request, tmp_path_factory):
    # The folder holds sockets, whose paths must be short.
    with Gnome(tmp_path_factory.mktemp("w"), getattr(request, "param", 1)) as desk:
        warm_up()
        yield desk


def start(desk, *words, answer=(ALLOW_INTERACTION, SHARE)):
    bot = desk.start_bot(*words, "--json")
    desk.answer(*answer)
    return bot


def test_it_wins_and_leaves_the_restart_key_to_the_person(desk):
    game, bot = NativeMines(desk), start(desk, "play", "--games", 2)
    assert "Allow remote interaction" in bot.stderr.readline()
    assert any("presses none. Please start the next game" in line for line in bot.stderr)
    desk.key(ord("n"))
    status, records, said = finish(bot, 180)
    assert (status, [record["result"] for record in records]) == (0, ["won", "won"]), said
    assert game.won()


@pytest.mark.parametrize("desk", [2], indirect=True)
def test_it_wins_on_a_scaled_monitor(desk):
    game = NativeMines(desk, 20)
    status, records, said = finish(start(desk, "play"), 240)
    assert status == 0, (records, said)
    assert game.won()


def test_without_consent_it_says_what_to_do_and_clicks_nothing(desk):
    game = NativeMines(desk)
    for answer, cure in ((CANCEL, "press Share"), (SHARE, "Allow remote interaction")):
        status, _, said = finish(start(desk, "play", answer=[answer]))
        assert (status, cure in said.partition("Start again")[2]) == (1, True), said
    status, records, _ = finish(start(desk, "doctor", answer=[CANCEL]))
    assert (status, [record["ok"] for record in records]) == (1, [False])
    assert "MOVE" not in dict(game.saved())


def test_moving_the_mouse_stops_it(desk):
    game = NativeMines(desk)
    bot = start(desk, "play", "--pace", 0.3)
    assert any("Found" in line for line in bot.stderr)
    wait_for(lambda: np.ptp(desk.screenshot()[270:580, 480:800], axis=2).max() > 100, "a coloured number")
    for _ in range(10):
        desk.nudge(4, 3)
        time.sleep(0.02)
    status, (record,), _ = finish(bot)
    assert (status, record["reason"]) == (130, "Stopped by you. You moved the mouse.")
    assert not game.won()


def test_looking_needs_no_pointer_and_ends_with_the_sharing(desk):
    NativeMines(desk)
    desk.click(550, 338)
    status, (reading,), said = finish(start(desk, "read", "--screen", answer=[SHARE]))
    assert (status, reading["mines"], reading["rows"][3][3]) == (0, 40, "0"), said
    bot = start(desk, "play", "--dry-run", answer=[SHARE])
    assert json.loads(bot.stdout.readline())["safe"]
    desk.window("^Suggestions$")
    desk.move(*STOP_SHARING)
    desk.settle()
    with contextlib.suppress(DBusErrorResponse):  # that ends the session of the person's own hands too
        desk.click(*STOP_SHARING)
    status, _, said = finish(bot)
    assert (status, "stopped sharing" in said) == (1, True), said


def test_the_window_says_what_to_tick_and_wins(desk):
    game, window = NativeMines(desk, 20), BotWindow(desk)
    x, y, *_ = desk.geometry(window.id)
    desk.drag((x + 100, y - 15), (940, y - 15))  # Here it cannot step aside by itself.
    window.press("Play")
    window.says("Allow remote interaction")
    desk.answer(ALLOW_INTERACTION, SHARE)
    window.says("The bot won 1 of 1.", 60)
    desk.end(window.process)
    assert game.won()


def test_doctor_asks_once_and_wins(desk):
    status, records, said = finish(start(desk, "doctor", "--play"), 180)
    findings, pictures = reported(records)
    assert (status, findings["display"]["detail"].split(";")[0]) == (0, "Wayland (GNOME)"), (records, said)
    assert all(max(picture.shape) < 520 for picture in pictures)


def test_xwayland_is_not_taken_for_x11_and_a_desktop_without_the_portal_is_named(desk):
    desk.end(desk.portal)
    # GNOME's cookie names no display, so Xlib would not even connect. Other desktops let it in.
    cookies, number = Path(desk.env["XAUTHORITY"]), desk.env["DISPLAY"][1:].encode()
    numbered = cookies.read_bytes().replace(b"\0\0\0\x12MIT", bytes([0, len(number)]) + number + b"\0\x12MIT")
    desk.env["XAUTHORITY"] = str(desk.folder / "cookies")
    (desk.folder / "cookies").write_bytes(numbered)
    desk.env["XDG_CURRENT_DESKTOP"] = "Hyprland"
    status, _, said = finish(desk.start_bot("play"))
    assert (status, "Wayland session of Hyprland" in said) == (1, True), said
