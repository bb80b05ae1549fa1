"""The seams for systems that tests cannot run, against stand-ins for their libraries."""

import ctypes
import inspect
import re
import signal
import struct
import sys
from ctypes import wintypes
from pathlib import Path
from types import ModuleType
from unittest import mock

import mss
import numpy as np
import pytest

from bot.desktop import macos, pipewire, windows
from bot.desktop.macos import MacOS
from bot.desktop.native import Library
from bot.desktop.pointer import DesktopPointer
from bot.desktop.screen import DesktopScreen
from bot.desktop.signals import on_signal
from bot.desktop.windows import CALLS, Windows
from bot.desktop.x11 import X11
from bot.errors import BotError
from bot.play.session import as_stop
from bot.ports import Desktop, Gesture, Window
from vision.grid import Box
from vision.skins import data_folder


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


def test_an_x_server_that_dies_in_mid_capture_gives_a_sentence():
    screen = DesktopScreen(capture := Capture(1))
    capture.grab = mock.Mock(side_effect=AssertionError)
    with pytest.raises(BotError, match="X server"):
        screen.grab(Box(0, 0, 4, 4))


@pytest.mark.parametrize("scale", [1, 2])
def test_pixels_are_kept_apart_from_pointer_units(scale):
    screen = DesktopScreen(Capture(scale))
    assert Desktop(screen, None, None).bounds == Box(-100 * scale, -20 * scale, 200 * scale, 100 * scale)
    picture = screen.grab(Box(-33, -7, 41, 9))
    assert picture.shape == (9, 41, 3)
    assert picture[0, :, 0].tolist() == [x % 256 for x in range(-33, 8)]


def pointer_on_windows(swapped=0):
    gui, libraries = mock.MagicMock(FAILSAFE_POINTS=[(0, 0)]), mock.Mock()
    gui.position.return_value = (50, 50)
    libraries.user32.GetSystemMetrics.return_value = swapped
    libraries.user32.GetCursorPos = lambda place: place.__setitem__(0, wintypes.POINT(*gui.position()))
    return DesktopPointer(gui, Windows(libraries)), gui


@pytest.mark.parametrize(("swapped", "button"), [(0, "left"), (1, "right")])
def test_swapped_buttons_are_followed(swapped, button):
    pointer, gui = pointer_on_windows(swapped)
    gui.position.return_value = (-5, 7)
    pointer.move((-5, 7))
    pointer.click(Gesture.OPEN)
    gui.click.assert_called_once_with(-5, 7, button=button)


def test_both_buttons_are_down_together():
    pointer, gui = pointer_on_windows()
    pointer.click(Gesture.BOTH)
    steps = [(name, options["button"]) for name, _, options in gui.mock_calls if name.startswith("mouse")]
    assert steps == [("mouseDown", "left"), ("mouseDown", "right"), ("mouseUp", "left"), ("mouseUp", "right")]


def test_what_the_person_does_is_noticed():
    pointer, gui = pointer_on_windows()
    assert pointer.interruption() is None
    gui.position.return_value = (90, 50)
    assert "moved the mouse" in pointer.interruption()
    gui.position.return_value = (0, 0)
    assert "corner" in pointer.interruption()


def test_a_pointer_that_does_not_follow_is_not_blamed_on_the_person():
    pointer, _ = pointer_on_windows()
    assert pointer.move((300, 300)) == (50, 50)
    assert pointer.interruption() is None


def test_its_own_move_may_be_reported_rounded_and_early():
    pointer, gui = pointer_on_windows()
    gui.moveTo.side_effect = lambda x, y: pointer.on_motion((x + 1, y))
    pointer.move((300, 300))
    assert pointer.interruption() is None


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
    gui.click.side_effect = lambda *_, **__: (on_signal(), steps.append("released"))
    with pytest.raises(KeyboardInterrupt):
        pointer.click(Gesture.OPEN)
    assert steps == ["released"]


def test_a_capture_on_windows_does_not_blink_the_cursor():
    gdi = ModuleType("gdi")
    with mock.patch.dict(sys.modules, {"mss.windows.gdi": gdi}):
        Windows(mock.Mock()).prepare_screen()
    assert gdi.CAPTUREBLT == 0
    # mss must still look the flag up under that name at each capture.
    assert "SRCCOPY | CAPTUREBLT" in Path(mss.__file__).with_name("windows").joinpath("gdi.py").read_text()


def test_the_data_folder_is_named_where_it_really_lies(tmp_path, monkeypatch):
    """The Store's Python redirects it, as a link does."""
    (tmp_path / "real").mkdir()
    (tmp_path / "seen").symlink_to(tmp_path / "real")
    monkeypatch.setenv("MINESWEEPER_BOT_DATA", str(tmp_path / "seen"))
    assert data_folder() == (tmp_path / "real").resolve()


def test_windows_presses_letters_under_any_layout():
    gui = mock.MagicMock()
    gui.platformModule.keyboardMapping = {"n": -1}
    DesktopPointer(gui, Windows(mock.Mock()))
    assert gui.platformModule.keyboardMapping["n"] == 0x4E


@pytest.mark.parametrize(
    ("library", "name", "cause"),
    [("user32", "GetCursorPos", "lock screen"), ("kernel32", "CreateMutexW", "Another bot")],
)
def test_a_failed_native_call_is_explained(library, name, cause):
    failing = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 0)
    declared = getattr(Library(mock.Mock(**{name: failing}), CALLS[library]), name)
    with pytest.raises(BotError, match=cause):
        declared(*(kind() for kind in declared.argtypes))


def test_every_native_call_is_declared():
    for module in (windows, macos):
        used = set(
            re.findall(r"(?:user32|kernel32|services|\"shcore\"\))\.([A-Z]\w+)", inspect.getsource(module))
        )
        tables = module.CALLS.values() if module is windows else [module.CALLS]
        assert used == {name for table in tables for name in table}


def test_a_window_needs_no_permission_to_capture():
    services = mock.Mock()
    MacOS(services).prepare_window()
    assert services.mock_calls == []


def test_ctrl_c_waits_for_the_end_of_any_request_to_the_x_server():
    """Xlib would otherwise be left waiting for a reply that nobody reads."""
    pytest.importorskip("Xlib")
    system, steps = X11(), []
    system._top_levels = mock.Mock(at=lambda _: (on_signal(), steps.append("answered")))
    with pytest.raises(KeyboardInterrupt):
        system.window_at((0, 0))
    assert steps == ["answered"]


def test_sigterm_is_not_called_ctrl_c():
    with pytest.raises(KeyboardInterrupt) as stop:
        on_signal(signal.SIGTERM, None)
    assert "SIGTERM" in str(as_stop(stop.value))
    assert "Ctrl+C" in str(as_stop(KeyboardInterrupt()))


def test_dpi_awareness_is_set_before_pyautogui_loads():
    from bot.desktop import pointer

    calls = mock.MagicMock()
    calls.user32.GetAsyncKeyState.return_value = 0
    calls.load().position.return_value = (1, 1)
    calls.kernel32.CreateMutexW.return_value = 1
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


def test_windows_names_the_top_level_window_its_owners_and_a_browser():
    def get_rect(handle, rect):
        rect[0].left, rect[0].top, rect[0].right, rect[0].bottom = -10, 20, 90, 70
        return handle != 4

    def get_class(handle, name, _):
        name.value = "Chrome_WidgetWin_1" if handle == 2 else "Minesweeper"

    user32 = mock.Mock(GetWindowRect=get_rect, GetClassNameW=get_class)
    user32.WindowFromPoint.side_effect = lambda point: 1 if point.x == 5 else None
    user32.GetAncestor.side_effect = lambda handle, _: {1: 2}.get(handle, handle)
    user32.GetWindow.side_effect = lambda handle, _: {2: 3}.get(handle)
    user32.GetForegroundWindow.return_value = 3
    system, box = Windows(mock.Mock(user32=user32)), Box(-10, 20, 100, 50)
    assert system.window_at((5, 30)) == Window(2, box, (3,), browser=True)
    assert system.focused() == Window(3, box)
    user32.GetWindowDisplayAffinity.side_effect = lambda _, affinity: affinity.__setitem__(0, 0x11)
    assert system.focused().hides_from_capture
    assert system.window_at((6, 30)) is system.refreshed(Window(4, box)) is None


def test_macos_names_the_window_that_a_click_or_a_key_would_reach():
    def entry(number, process, layer, y, height):
        keys = ("Number", "OwnerPID", "Layer", "Bounds", "OwnerName")
        bounds = {"X": 0.0, "Y": y, "Width": 200.0, "Height": height}
        values = (number, process, layer, bounds, "Safari" if process == 8 else "Mines")
        return {f"kCGWindow{key}": value for key, value in zip(keys, values, strict=True)}

    quartz, appkit, services = mock.Mock(), mock.Mock(), mock.Mock()
    quartz.CGDisplayBounds().size.height = 900
    quartz.CGWindowListCopyWindowInfo.return_value = [
        entry(1, 7, 25, 0, 20), entry(2, 7, 0, 100, 50), entry(3, 7, 0, 30, 300), entry(4, 8, 0, 30, 800),
    ]  # fmt: skip
    appkit.NSWindow.windowNumberAtPoint_belowWindowWithWindowNumber_ = lambda at, _: {(5, 300): 4}.get(at, 0)
    services.AXUIElementCreateSystemWide.return_value = services.CFStringCreateWithCString.return_value = 1
    services.AXUIElementCopyAttributeValue = lambda _, __, program: program.__setitem__(0, 1)
    services.AXUIElementGetPid = lambda _, process: process.__setitem__(0, services.AXUIElementGetPid.answer)
    services.AXUIElementGetPid.answer = 7
    with mock.patch.dict(sys.modules, Quartz=quartz, AppKit=appkit):
        system = MacOS(services)
        assert system.window_at((5, 600)) == Window(4, Box(0, 30, 200, 800), browser=True)
        assert system.window_at((5, 300)) is None
        assert system.focused() == Window(2, Box(0, 100, 200, 50), owners=(3,))
        services.AXUIElementGetPid.answer = -1
        assert system.focused().id == 2
        services.AXUIElementGetPid.answer = 8
        assert system.focused() is None


@pytest.mark.parametrize("running", [None, "an application"])
def test_macos_makes_an_application_only_if_there_is_none_whatever_was_imported(running):
    quartz, appkit = mock.MagicMock(), mock.Mock()
    appkit.NSApp.return_value = running
    with mock.patch.dict(sys.modules, Quartz=quartz, AppKit=appkit, tkinter=mock.Mock()):
        MacOS(mock.Mock()).window_at((0, 0))
    assert appkit.NSApplication.sharedApplication.called == (running is None)


@pytest.mark.parametrize(
    ("number", "pixel"), [(8, "BGRx"), (12, "BGRA"), (7, "RGBx"), (11, "RGBA"), (16, "BGR"), (15, "RGB")]
)
def test_pipewire_takes_each_format_that_it_offers(number, pixel):
    with mock.patch("ctypes.CDLL"):
        stream = pipewire.Stream(0, 0, mock.Mock())
    size = pipewire._pod(10, struct.pack("=II", 1, 2))
    agreed = {pipewire.VIDEO_FORMAT: pipewire._one_of(number), pipewire.VIDEO_SIZE: size}
    pods = pipewire._parameter(pipewire.OBJECT_FORMAT, pipewire.PARAM_FORMAT, agreed)
    stream._param_changed(
        0, pipewire.PARAM_FORMAT, ctypes.cast(pods, ctypes.POINTER(ctypes.POINTER(ctypes.c_uint32)))[0]
    )
    memory = ctypes.create_string_buffer(pixel.encode().ljust(8) * 2, 16)
    chunk = ctypes.pointer(pipewire.Chunk(0, 16, 8, 0))
    stream._take_picture(pipewire.Data(maxsize=16, data=ctypes.addressof(memory), chunk=chunk))
    assert stream.frame.shape == (2, 1, 4)
    assert stream.frame[..., :3].tobytes() == b"BGRBGR"


def test_a_second_bot_is_refused_on_windows():
    libraries = mock.Mock()
    libraries.kernel32.CreateMutexW.return_value = 1
    libraries.kernel32.WaitForSingleObject.return_value = 0x102
    with pytest.raises(BotError, match="Another bot"), Windows(libraries).claim_screen():
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_a_second_bot_is_refused_on_macos_until_the_first_is_done(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    system = MacOS(mock.Mock())
    for _ in range(2):
        with system.claim_screen(), pytest.raises(BotError, match="Another bot"), system.claim_screen():
            pass
