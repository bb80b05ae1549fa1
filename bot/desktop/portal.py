"""The desktop portal: the service through which a Wayland desktop shares a monitor and its pointer.

The calls are those of xdg-desktop-portal's interfaces RemoteDesktop, ScreenCast and Request.
"""

from __future__ import annotations

import contextlib
import os
import secrets
from collections.abc import Callable, Iterator
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from bot.desktop.base import SECOND_BOT
from bot.errors import BotError, NoDisplay, Refused

PORTAL = "org.freedesktop.portal"
MONITOR = 1
POINTER = 2
CURSOR_HIDDEN, CURSOR_AS_DATA = 1, 4
DO_NOT_QUEUE, NAME_IS_OURS = 4, 1
ANSWER_LIMIT = 60.0  # the first call may have to start the portal

ENDED = "The desktop has stopped sharing the screen. Start again, and share it anew."

Options = dict[str, tuple[str, Any]]
"""Each value comes with its D-Bus type."""


def desktop_name() -> str:
    return os.environ.get("XDG_CURRENT_DESKTOP", "").rpartition(":")[2] or "an unnamed desktop"


def how_to_share(clicking: bool) -> str:
    """What to do in the dialog. KDE's has nothing to choose, and its button's name depends on its version."""
    if desktop_name() == "KDE":
        return "press Approve or Allow"
    pointer = " switch on 'Allow remote interaction'," if clicking else ""
    return f"choose the game's monitor,{pointer} and press Share"


def _no_portal(interface: str) -> NoDisplay:
    if "WSL_DISTRO_NAME" in os.environ:
        return NoDisplay(
            "Under WSL no program can see the Windows desktop. Run the bot with Windows' Python."
        )
    return NoDisplay(
        f"This is a Wayland session of {desktop_name()}, which offers no {interface} portal. "
        "Log in to an X11 session, or to GNOME or KDE with their xdg-desktop-portal installed. "
        "`read` and `solve` work on saved screenshots anywhere."
    )


def _address(interface: str) -> DBusAddress:
    return DBusAddress("/org/freedesktop/portal/desktop", f"{PORTAL}.Desktop", f"{PORTAL}.{interface}")


class Portal:
    """One session, which ends when it is closed. With `clicking`, it takes in the pointer."""

    def __init__(self, clicking: bool) -> None:
        self.clicking = clicking
        self._interface = "RemoteDesktop" if clicking else "ScreenCast"
        try:
            self._bus = open_dbus_connection(enable_fds=True)
        except (KeyError, OSError, RuntimeError, ValueError) as error:  # there is no bus to be reached
            raise _no_portal(self._interface) from error

    def share(self, say: Callable[[str], None]) -> tuple[int, dict[str, Any]]:
        """Asks the person, for as long as they take. Returns the monitor's PipeWire node and properties."""
        if self.clicking and not self._property("RemoteDesktop", "AvailableDeviceTypes") & POINTER:
            raise _no_portal("RemoteDesktop")
        if not self._property("ScreenCast", "AvailableSourceTypes") & MONITOR:
            raise _no_portal("ScreenCast")
        # A pointer that was drawn into the picture would hide a cell.
        cursor = CURSOR_AS_DATA if self.clicking else CURSOR_HIDDEN
        token: Options = {"session_handle_token": ("s", _token())}
        session = self._session = self._request(self._interface, "CreateSession", "", token)["session_handle"]
        if self.clicking:
            self._request("RemoteDesktop", "SelectDevices", "o", {"types": ("u", POINTER)}, session)
        sources: Options = {"types": ("u", MONITOR), "cursor_mode": ("u", cursor)}
        self._request("ScreenCast", "SelectSources", "o", sources, session)
        say(f"The desktop asks whether to share the screen. In its dialog, {how_to_share(self.clicking)}.")
        granted = self._request(self._interface, "Start", "os", {}, session, "")
        if not granted.get("streams"):
            raise self._refused("was not shared")
        if self.clicking and not granted.get("devices", 0) & POINTER:
            raise self._refused("was shared without the pointer")
        self._node, properties = granted["streams"][0]
        return self._node, _plain(properties)

    def open_pipewire(self) -> int:
        """A descriptor of the connection on which the pictures come. It is the caller's to close."""
        (remote,) = self._call("ScreenCast", "OpenPipeWireRemote", "oa{sv}", self._session, {})
        return int(remote.to_raw_fd())

    def move_to(self, x: float, y: float) -> None:
        self._notify("NotifyPointerMotionAbsolute", "udd", self._node, x, y)

    def move_by(self, right: float, down: float) -> None:
        self._notify("NotifyPointerMotion", "dd", right, down)

    def button(self, code: int, down: bool) -> None:
        self._notify("NotifyPointerButton", "iu", code, int(down))

    def scroll(self, sideways: bool, notches: int) -> None:
        self._notify("NotifyPointerAxisDiscrete", "ui", int(sideways), notches)

    @contextlib.contextmanager
    def claim(self, name: str) -> Iterator[None]:
        """Owns a name on the session's bus, as only one program can."""
        if self._send(message_bus.RequestName(name, DO_NOT_QUEUE)) != (NAME_IS_OURS,):
            raise BotError(SECOND_BOT)
        try:
            yield
        finally:
            with contextlib.suppress(NoDisplay):
                self._send(message_bus.ReleaseName(name))

    def close(self) -> None:
        """The portal ends the sessions of a program that has left the bus, and takes its dialog away."""
        self._bus.close()

    def _refused(self, how: str) -> Refused:
        return Refused(f"The screen {how}. Start again, and in the dialog {how_to_share(self.clicking)}.")

    def _property(self, interface: str, name: str) -> int:
        """Nought, if there is no such portal."""
        try:
            return int(self._send(Properties(_address(interface)).get(name))[0][1])
        except NoDisplay:
            return 0

    def _notify(self, method: str, types: str, *arguments: object) -> None:
        try:
            self._call("RemoteDesktop", method, "oa{sv}" + types, self._session, {}, *arguments)
        except NoDisplay as error:
            raise NoDisplay(ENDED) from error

    def _request(self, interface: str, method: str, types: str, options: Options, *arguments: str) -> Any:
        """A call whose answer comes later, as a signal. Only one is under way at a time."""
        answer = MatchRule(type="signal", interface=f"{PORTAL}.Request", member="Response")
        self._send(message_bus.AddMatch(answer))
        with self._bus.filter(answer) as answers:
            self._call(
                interface, method, types + "a{sv}", *arguments, options | {"handle_token": ("s", _token())}
            )
            try:
                failed, results = self._bus.recv_until_filtered(answers).body
            except OSError as error:
                raise NoDisplay(ENDED) from error
        if failed:
            raise self._refused("was not shared")
        return _plain(results)

    def _call(self, interface: str, method: str, types: str, *arguments: object) -> Any:
        return self._send(new_method_call(_address(interface), method, types, arguments))

    def _send(self, message: Any) -> Any:
        try:
            return unwrap_msg(self._bus.send_and_get_reply(message, timeout=ANSWER_LIMIT))
        except (DBusErrorResponse, OSError) as error:
            raise NoDisplay(f"The desktop portal has failed ({error}). Log in again.") from error


def _token() -> str:
    return f"minesweeper_{secrets.token_hex(8)}"


def _plain(options: Options) -> dict[str, Any]:
    return {name: value for name, (_, value) in options.items()}
