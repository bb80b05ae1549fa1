"""Other people's games: how to start each, and how to learn from the game itself what happened."""

import contextlib
import functools
import hashlib
import http.server
import json
import os
import re
import tarfile
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pytest

from solver import Board
from tests.live.desk import wait_for
from tests.needs import ROOT, program

DOWNLOADS = Path(os.environ.get("MINESWEEPER_WEB_GAMES", ROOT / "build" / "web-games"))


class SgtMines:
    """Its saved game holds the layout and every move, which proves a win without looking at the screen."""

    PITCH = 20

    def __init__(self, desk, game="30x16n99"):
        self.desk = desk
        self.process = desk.start(program("sgt-mines"), game)
        self.window = desk.window("^Mines$")

    def centres(self):
        x, y, _, _ = self.desk.geometry(self.window)
        return lambda cell: (x + 40 + self.PITCH * cell[1], y + 65 + self.PITCH * cell[0])

    def centre(self, cell):
        return self.centres()(cell)

    def click(self, cell, button=1):
        self.desk.xdotool("mousemove", *self.centre(cell), "click", button)

    def saved(self):
        path = Path(tempfile.mkdtemp(dir=self.desk.folder)) / "game.sav"
        self.save_as(path)
        wait_for(lambda: path.exists() and path.read_text().endswith("\n"), "the saved game")
        return [(line[:8].strip(), line.split(":", 2)[2]) for line in path.read_text().splitlines()]

    def save_as(self, path):
        x, y, _, _ = self.desk.geometry(self.window)
        self.desk.xdotool("mousemove", x + 25, y + 12, "click", 1, "sleep", 0.4)
        self.desk.xdotool("mousemove", x + 50, y + 186, "sleep", 0.2, "click", 1)  # Game, Save
        self.desk.window("to save")
        self.desk.xdotool("type", "--delay", 10, path)
        self.desk.xdotool("sleep", 0.5, "key", "Return")

    def truth(self):
        """The mines, and the cells that are open. It also notes the `moves`: opens, flags and chords."""
        saved = self.saved()
        width, height = map(int, re.match(r"(\d+)x(\d+)", dict(saved)["PARAMS"]).groups())
        mines = _layout(dict(saved)["DESC"].split(",")[-1], width, height)
        opened = np.zeros_like(mines)
        self.moves = re.findall(r"([OFC])(\d+),(\d+)", " ".join(move for key, move in saved if key == "MOVE"))
        for kind, column, row in self.moves:
            cell = int(row), int(column)
            # A chord on a wrong flag is saved as the opening of the mine.
            around = [near for near in Board(opened.view(np.int8)).neighbours(cell) if not mines[near]]
            for target in {"O": [cell], "C": around, "F": []}[kind]:
                _flood(mines, opened, *target)
        return mines, opened

    def won(self):
        mines, opened = self.truth()
        return bool((mines != opened).all())


def _layout(text, width, height):
    """Undoes the two rounds of SHA-1 masking with which a saved game hides its mines."""
    data = bytearray.fromhex(text[1:].ljust(len(text[1:]) + len(text[1:]) % 2, "0"))
    bits, half = width * height, len(data) // 2
    if text[0] == "m":
        for seed, target in ((slice(0, half), slice(half, None)), (slice(half, None), slice(0, half))):
            stream = b"".join(hashlib.sha1(data[seed] + str(block).encode()).digest() for block in range(50))
            data[target] = bytes(one ^ other for one, other in zip(data[target], stream, strict=False))
            if bits % 8:
                data[-1] &= 0xFF00 >> bits % 8 & 0xFF
    return np.unpackbits(np.frombuffer(data, np.uint8))[:bits].reshape(height, width).astype(bool)


def _flood(mines, opened, row, column):
    todo = [(row, column)]
    while todo:
        row, column = todo.pop()
        if 0 <= row < mines.shape[0] and 0 <= column < mines.shape[1] and not opened[row, column]:
            opened[row, column] = True
            if not mines[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any():
                todo += [(row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]


@functools.cache
def wine_prefix():
    """Making one takes a while, so the tests of one run share it."""
    return Path(tempfile.mkdtemp(prefix="wine-"))


class WineMine:
    KEY = r"HKCU\Software\Microsoft\WinMine"
    LEVELS = ((9, 9, 10), (16, 16, 40), (30, 16, 99))

    def __init__(self, desk, level=2):
        self.desk, self.level = desk, level
        desk.env |= {"WINEPREFIX": str(wine_prefix()), "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d"}
        self.wine = program("wine")
        desk.cleanups.callback(desk.run, program("wineserver"), "-k", check=False)
        values = dict(zip(("Width", "Height", "Mines"), self.LEVELS[level], strict=True))
        values |= {
            "Difficulty": level,
            "Xpos": 200,
            "Ypos": 200,
            "Mark": 1,
            "Time1": 999,
            "Time2": 999,
            "Time3": 999,
        }
        lines = [f'"{name}"=dword:{value:08x}' for name, value in values.items()]
        settings = desk.folder / "winemine.reg"
        settings.write_text(
            "\n".join(["REGEDIT4", "", r"[HKEY_CURRENT_USER\Software\Microsoft\WinMine]", *lines, ""])
        )
        desk.start(self.wine, "regedit", "/s", settings).wait(240)
        self.process = desk.start(self.wine, "winemine")
        self.window = desk.window("^WineMine$")

    def won(self):
        """Only a win sets a best time."""
        answer = self.desk.run(self.wine, "reg", "query", self.KEY, "/v", f"Time{self.level + 1}")
        return int(answer.split()[-1], 16) < 999


class GnomeMines:
    """Unless it is given a size, it opens on its menu."""

    def __init__(self, desk, size=()):
        self.desk = desk
        desk.env["GSETTINGS_BACKEND"] = "keyfile"
        settings = desk.folder / ".config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text("[org/gnome/Mines]\nwindow-width=1150\nwindow-height=660\n")
        desk.start(program("dbus-run-session"), "--", program("gnome-mines"), *size)
        self.window = desk.window("^Mines$")

    def wins(self):
        scores = (self.desk.folder / ".local/share/gnome-mines/scores").glob("*")
        return sum(len(path.read_text().splitlines()) for path in scores)


class KMines:
    def __init__(self, desk, level="Easy"):
        self.settings = desk.folder / ".config/kminesrc"
        self.settings.parent.mkdir(parents=True)
        self.settings.write_text(f"[KgDifficulty]\nLevel={level}\n[General]\nkmines_reset=false\n")
        desk.start(program("dbus-run-session"), program("kmines"))
        self.window = desk.window("kmines", "--class")

    def wins(self):
        return len(re.findall(r"^\d+_Score=\d", self.settings.read_text(), re.MULTILINE))


class Xdemineur:
    """It keeps no record. Only its face tells a win, and the bot never looks at that."""

    def __init__(self, desk, size="12x12", mines=14):
        self.desk = desk
        desk.start(program("xdemineur"), "-geometry", size, "-m", mines)
        self.window = desk.window("xdemineur", "--classname")

    def face(self):
        x, y, width, _ = self.desk.geometry(self.window)
        return x + width // 2, y + 40

    def won(self):
        """Sunglasses are a solid black bar across the face."""
        x, y = self.face()
        dark = self.desk.screenshot()[y - 10 : y, x - 6 : x + 6].max(axis=2) < 60
        return bool(dark.all(axis=1).any())

    def restart(self):
        self.desk.xdotool("mousemove", *self.face(), "click", 1, "mousemove", 900, 800)
        time.sleep(0.3)


FOR_WEB = """<!doctype html><title>web game</title><body style="font-family: sans-serif; margin: 40px">
<p>Mines left: <span id="left"></span> <button id="again">Restart</button></p>
<minesweeper-game columns="%d" rows="%d" bombs="%d" bomb-counter-selector="#left" restart-selector="#again">
</minesweeper-game><script type="module" src="dist/custom-element.js"></script><script>
for (const result of ["won", "lost"]) addEventListener("minesweeper:game-" + result, () => report(result));
const restart = () => document.querySelector("#again").click();
</script>"""
REACT = """<title>web game</title><script>
const restart = () => document.querySelector(".minesweeper__restart").click();
onload = () => SIZE.forEach((value, at) => {
    const input = document.querySelector(["#fields-horizontally", "#fields-vertically"][at]);
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, value);
    input.dispatchEvent(new Event("input", {bubbles: true}));
});
let last = null;
setInterval(() => {
    const result = ["won", "lost"].find(name => document.querySelector("table.minesweeper_" + name));
    if (result && result !== last) report(result);
    last = result;
}, 20);
</script>"""
REPORTING = """<script>
const report = result => fetch("/result", {method: "POST", body: JSON.stringify(result)});
setInterval(async () => { if (await (await fetch("/restart", {method: "POST"})).json()) restart(); }, 100);
</script>"""


class WebGame:
    """An npm game in headed Chromium. The page reports each ending, and restarts when the test says so."""

    def __init__(self, desk, package, scale=1, level=(9, 9, 10), size=()):
        self.desk, self.results, self._restart = desk, [], False
        archive = next(DOWNLOADS.glob(f"{package}-*.tgz"), None)
        if archive is None:
            pytest.skip(f"needs `npm pack {package}` in {DOWNLOADS}")
        with tarfile.open(archive) as files:
            files.extractall(desk.folder, filter="data")
        site = desk.folder / "package"
        if package == "react-minesweeper":
            site /= "demo/dist"
            page = re.sub("<title>.*</title>", lambda _: REACT, (site / "index.html").read_text())
            page = page.replace("SIZE", json.dumps(size))
        else:
            page = FOR_WEB % level
        (site / "index.html").write_text(page + REPORTING)
        self._open(site, scale)

    def _open(self, site, scale=1):
        desk = self.desk
        desk.start(
            program("chromium"), f"--app=http://127.0.0.1:{self._serve(site)}/", "--start-maximized",
            f"--force-device-scale-factor={scale}", f"--user-data-dir={desk.folder / 'browser'}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu",
            "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-sync",
            "--disable-component-update", "--test-type", *["--no-sandbox"] * (os.geteuid() == 0),
        )  # fmt: skip
        self.window = desk.window("web game")

    def restart(self):
        self._restart = True
        wait_for(lambda: not self._restart, "the restart")
        self.desk.settle()

    def play_until_won(self, *options):
        """Returns what the bot says of each game."""
        said = []
        while "won" not in said:
            assert len(said) < 30
            if said:
                self.restart()
            said += [record["result"] for record in self.desk.bot("play", *options)]
        wait_for(lambda: len(self.results) >= len(said), "the page's report", 5)
        return said

    def _serve(self, site):
        game = self

        class Handler(http.server.SimpleHTTPRequestHandler):
            def do_POST(self):
                answer = False
                if self.path == "/result":
                    game.results.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                else:
                    answer, game._restart = game._restart, False
                self.send_response(200)
                self.end_headers()
                with contextlib.suppress(OSError):
                    self.wfile.write(json.dumps(answer).encode())

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=site))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.desk.cleanups.callback(server.server_close)
        self.desk.cleanups.callback(server.shutdown)
        return server.server_address[1]
