"""A private GNOME on Wayland with no monitor, and a person who sits at it."""

import contextlib
import os
import re
import time

import cv2
import pytest
from jeepney import DBusAddress, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.live.desk import Desk, wait_for
from tests.needs import program

X_SOCKETS = "/tmp/.X11-unix"
VERSION = "GNOME Shell 43"
"""Debian 12's. The places below are those of its controls, on a monitor of 1280x800."""
SHARE, CANCEL, ALLOW_INTERACTION, STOP_SHARING = (820, 289), (430, 289), (830, 488), (1192, 16)
SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
scaling-factor=uint32 %d
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/mutter]
center-new-windows=true
experimental-features=['scale-monitor-framebuffer']
"""
# Stock, less the services that it would start on demand: they take seconds, and outlive the test.
BUS = """<busconfig><type>session</type><listen>unix:path=%s</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/>
<allow eavesdrop="true"/><allow own="*"/></policy></busconfig>"""
PORTAL_NAMES = ("org.freedesktop.impl.portal.desktop.gnome", "org.freedesktop.portal.Desktop")
REMOTE, CAST = "org.gnome.Mutter.RemoteDesktop", "org.gnome.Mutter.ScreenCast"
LEFT_BUTTON, ESCAPE, RETURN = 272, 0xFF1B, 0xFF0D


class Gnome(Desk):
    """It drives the mouse and the keys through the compositor's own interface, past the portal."""

    def __init__(self, folder, scale=1):
        self.scale = scale
        super().__init__(folder, f"{1280 * scale}x{800 * scale}")

    def open_display(self):
        names = ("dbus-daemon", "pipewire", "wireplumber", "gnome-shell")
        daemon, pipewire, wireplumber, shell = map(program, names)
        portals = [program(f"xdg-desktop-portal{end}") for end in ("-gnome", "")]
        if not self.run(shell, "--version").startswith(VERSION):
            pytest.skip(f"needs {VERSION}")
        runtime, settings = self.folder / "run", self.folder / ".config/glib-2.0/settings/keyfile"
        runtime.mkdir(0o700)
        settings.parent.mkdir(parents=True)
        settings.write_text(SETTINGS % self.scale)
        self.env.pop("DISPLAY", None)
        self.env |= {
            "XDG_RUNTIME_DIR": str(runtime), "XDG_CURRENT_DESKTOP": "GNOME", "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-test", "GDK_BACKEND": "wayland", "GSK_RENDERER": "cairo",
            "GSETTINGS_BACKEND": "keyfile", "LIBGL_ALWAYS_SOFTWARE": "1",
        }  # fmt: skip
        for kind in ("SYSTEM", "SESSION"):
            (runtime / f"{kind}.conf").write_text(BUS % (runtime / kind))
            self.start(daemon, "--config-file", runtime / f"{kind}.conf")
            self.env[f"DBUS_{kind}_BUS_ADDRESS"] = f"unix:path={runtime / kind}"
            wait_for((runtime / kind).exists, "a bus")
        self.bus = self.cleanups.enter_context(open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"]))
        self.start(pipewire)
        wait_for((runtime / "pipewire-0").exists, "PipeWire")
        self.start(wireplumber)
        with contextlib.suppress(FileExistsError):  # the shell would make it, and then refuse its mode
            os.mkdir(X_SOCKETS)
            os.chmod(X_SOCKETS, 0o1777)
        log = self.folder / "shell.log"
        with log.open("w") as file:
            self.start(
                shell, "--headless", "--wayland", "--sm-disable", "--wayland-display", "wayland-test",
                "--virtual-monitor", self.size, stdout=file, stderr=file,
            )  # fmt: skip
        wait_for(lambda: "GNOME Shell started" in log.read_text(), "GNOME Shell", 120)
        self.env["DISPLAY"] = re.search(r"public X11 display (:\d+)", log.read_text())[1]
        self.env["XAUTHORITY"] = str(next(runtime.glob(".mutter-Xwaylandauth.*")))
        for portal, name in zip(portals, PORTAL_NAMES, strict=True):
            self.portal = self.start(portal)
            wait_for(lambda name=name: self._send(message_bus.NameHasOwner(name))[0], name)
        self._sit_down()
        self.key(ESCAPE)  # it starts in the overview

    def _sit_down(self):
        (self._hands,) = self._call(REMOTE, None, "", "CreateSession")
        ((_, session),) = self._send(
            Properties(self._address(REMOTE, self._hands, ".Session")).get("SessionId")
        )
        (cast,) = self._call(
            CAST, None, "", "CreateSession", "a{sv}", {"remote-desktop-session-id": ("s", session)}
        )
        (self._monitor,) = self._call(CAST, cast, ".Session", "RecordMonitor", "sa{sv}", "", {})
        self._do("Start")

    def answer(self, *controls):
        """Waits for the consent dialog, and clicks these."""
        wait_for(self._shows_consent_dialog, "the consent dialog", 120)
        self.settle()
        for control in controls:
            self.click(*control)
        wait_for(lambda: not self._shows_consent_dialog(), "the dialog to close")

    def _shows_consent_dialog(self):
        blue, green, red = self.screenshot()[SHARE[1] * self.scale, SHARE[0] * self.scale].tolist()
        return blue > green > 100 > red

    def move(self, x, y):
        self._do("NotifyPointerMotionAbsolute", "sdd", self._monitor, x * self.scale, y * self.scale)

    def nudge(self, right, down):
        self._do("NotifyPointerMotionRelative", "dd", right, down)

    def click(self, x, y):
        self.move(x, y)
        for down in (True, False):
            time.sleep(0.1)
            self._do("NotifyPointerButton", "ib", LEFT_BUTTON, down)

    def drag(self, start, end):
        self.move(*start)
        self._do("NotifyPointerButton", "ib", LEFT_BUTTON, True)
        for share in (0.1, 0.5, 1):
            time.sleep(0.2)
            self.move(*(a + share * (b - a) for a, b in zip(start, end, strict=True)))
        time.sleep(0.2)
        self._do("NotifyPointerButton", "ib", LEFT_BUTTON, False)
        self.settle()

    def key(self, *symbols):
        """Holds them down together."""
        for down, order in ((True, symbols), (False, reversed(symbols))):
            for symbol in order:
                self._do("NotifyKeyboardKeysym", "ub", symbol, down)

    def screenshot(self):
        path = self.folder / "screen.png"
        self._send(message_bus.RequestName("org.gnome.Screenshot"))  # the shell serves only that program
        self._call("org.gnome.Shell.Screenshot", None, "", "Screenshot", "bbs", False, False, str(path))
        return cv2.imread(str(path))

    def _do(self, *call):
        self._call(REMOTE, self._hands, ".Session", *call)

    def _address(self, service, path, part):
        return DBusAddress(path or "/" + service.replace(".", "/"), service, service + part)

    def _call(self, service, path, part, method, types=None, *arguments):
        return self._send(new_method_call(self._address(service, path, part), method, types, arguments))

    def _send(self, message):
        return unwrap_msg(self.bus.send_and_get_reply(message, timeout=60))
