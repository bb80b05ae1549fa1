"""The seams for systems that tests cannot run, against stand-ins for their libraries."""

from unittest import mock

import numpy as np
import pytest

from bot.desktop.macos import MacOS
from bot.desktop.pointer import DesktopPointer
from bot.desktop.screen import DesktopScreen
from bot.desktop.seam import Gesture, bounds
from bot.desktop.windows import Windows
from bot.errors import BotError
from vision.grid import Box


class Shot(np.ndarray):
    height = property(len)


class Capture:
    """Two monitors, one left of the origin. A pixel's blue is its x in pixels."""

    monitors = (
        None,
        {"left": 0, "top": 0, "width": 100, "height": 80},
        {"left": -100, "top": -20, "width": 100, "height": 80},
    )

    def __init__(self, scale):
        self.scale = scale

    def grab(self, region):
        shot = np.zeros((region["height"] * self.scale, region["width"] * self.scale, 4), np.uint8)
        shot[..., 0] = (region["left"] * self.scale + np.arange(shot.shape[1])) % 256
        return shot.view(Shot)


@pytest.mark.parametrize("scale", [1, 2])
def test_pixels_are_kept_apart_from_pointer_units(scale):
    screen = DesktopScreen(Capture(scale))
    assert bounds(screen) == Box(-100 * scale, -20 * scale, 200 * scale, 100 * scale)
    picture = screen.grab(Box(-33, -7, 41, 9))
    assert picture.shape == (9, 41, 3)
    assert picture[0, :, 0].tolist() == [x % 256 for x in range(-33, 8)]


def pointer_on_windows(swapped=0):
    gui, libraries = mock.MagicMock(FAILSAFE_POINTS=[(0, 0)]), mock.Mock()
    gui.position.return_value = (50, 50)
    libraries.user32.GetSystemMetrics.return_value = swapped
    return DesktopPointer(gui, Windows(libraries)), gui


@pytest.mark.parametrize(("swapped", "button"), [(0, "left"), (1, "right")])
def test_swapped_buttons_are_followed(swapped, button):
    pointer, gui = pointer_on_windows(swapped)
    pointer.click((-5, 7), Gesture.OPEN)
    gui.click.assert_called_once_with(-5, 7, button=button)


def test_what_the_person_does_is_noticed():
    pointer, gui = pointer_on_windows()
    assert pointer.interruption() is None
    gui.position.return_value = (90, 50)
    assert "moved the mouse" in pointer.interruption()
    gui.position.return_value = (0, 0)
    assert "corner" in pointer.interruption()


def test_its_own_escape_does_not_stop_it():
    pointer, gui = pointer_on_windows()
    pointer.on_escape()
    assert "Esc" in pointer.interruption()
    gui.hotkey.side_effect = lambda *_: pointer.on_escape()
    pointer.press("esc")
    assert pointer.interruption() is None


def test_ctrl_c_waits_until_the_button_is_up():
    pointer, gui = pointer_on_windows()
    steps = []
    gui.click.side_effect = lambda *_, **__: (pointer.on_signal(), steps.append("released"))
    with pytest.raises(KeyboardInterrupt):
        pointer.click((5, 5), Gesture.OPEN)
    assert steps == ["released"]


def test_dpi_awareness_is_set_before_pyautogui_loads():
    from bot.desktop import pointer

    calls = mock.MagicMock()
    calls.user32.GetAsyncKeyState.return_value = 0
    calls.load().position.return_value = (1, 1)
    calls.reset_mock()
    with (
        mock.patch.object(pointer, "this_system", lambda: Windows(calls)),
        mock.patch.object(pointer, "_load_pyautogui", calls.load),
        pointer.open_pointer(),
    ):
        names = [call[0] for call in calls.mock_calls]
    assert names.index("user32.SetProcessDpiAwarenessContext") < names.index("load")


@pytest.mark.parametrize(
    ("step", "permission"), [("prepare_screen", "Screen Recording"), ("prepare_pointer", "Accessibility")]
)
def test_a_missing_permission_is_named(step, permission):
    services = mock.Mock()
    services.CGPreflightScreenCaptureAccess.return_value = services.AXIsProcessTrusted.return_value = False
    with pytest.raises(BotError, match=f"Privacy & Security > {permission}"):
        getattr(MacOS(services), step)()
