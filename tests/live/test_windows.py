"""The download for Windows, under Wine. It holds the code as it was when `.ci/package-windows` last ran."""

import contextlib
import json
import subprocess
import zipfile

import pytest

from tests.live.desk import finish, wait_for
from tests.live.games import WineMine
from tests.live.test_doctor import reported
from tests.needs import ROOT

ZIP = ROOT / "dist" / "minesweeper-bot-windows.zip"
TERMINAL, WINDOW = "minesweeper-bot.exe", "Minesweeper Bot.exe"
# Wine's own C libraries lack functions that NumPy and ONNX Runtime need.
OVERRIDES = "ucrtbase,msvcp140,msvcp140_1,vcruntime140,vcruntime140_1=n,b;winedbg.exe=d"

# Both windows are Wine's, so Windows' own calls see them. The test answers each line that this prints.
GUARDS = """
import json
from bot.desktop import open_desktop, open_pointer
from bot.play.hand import Hand

def ask(*answer):
    print(json.dumps(answer), flush=True)
    return json.loads(input())

with open_desktop() as desktop, open_pointer() as pointer:
    hand, place = Hand(desktop, pointer), tuple(ask())
    game = desktop.windows.window_at(place)
    while True:
        ask(hand.press("f2", game), hand.click(place, game))
"""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """It lies in another folder than it was built in, with a space and other alphabets in its path."""
    if not ZIP.exists():
        pytest.skip("needs the download for Windows: .ci/package-windows")
    folder = tmp_path_factory.mktemp("download") / "Démineur 扫雷 Сапёр"
    with zipfile.ZipFile(ZIP) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def download(unpacked):
    """No test may write beside the program, as a compile would."""

    def files():
        return {path: path.stat().st_mtime_ns for path in unpacked.rglob("*")}

    before = files()
    yield unpacked
    assert files() == before


@pytest.fixture
def game(desk, download):
    return WineMine(desk, level=0)


def start(game, program, *words, **options):
    """Its output must go to pipes, since Python under Wine cannot write to a file's descriptor."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "errors": "replace"}
    env = game.desk.env | {"WINEDLLOVERRIDES": OVERRIDES}
    return game.desk.start(game.wine, program, *words, env=env, cwd=game.desk.folder, **pipes, **options)


def run_bot(game, download, *words):
    status, records, said = finish(start(game, download / TERMINAL, *words, "--json"), 400)
    assert (status, "Compiling" in said) == (0, False), (records, said)
    return records


def test_it_is_small_and_has_a_licence_for_each_library(download):
    assert ZIP.stat().st_size <= 200e6
    packages = download / "python/Lib/site-packages"
    libraries = {path.name.partition("-")[0].lower() for path in packages.glob("*.dist-info")}
    licences = {path.stem.lower().replace("-", "_") for path in download.glob("licences/*.txt")}
    assert {"ms_toollib", "numpy", "rapidocr"} < libraries
    assert (libraries | {"python", "tk"}) - licences == {"minesweeper_bot"}


def test_it_wins_at_winemine_from_a_terminal(game, download):
    assert len(run_bot(game, download, "play", "--games", 6)) == 6
    assert game.won()


def test_it_wins_at_winemine_from_its_window(desk, game, download):
    start(game, download / WINDOW)
    window = desk.window("^Minesweeper bot$")
    for _ in range(8):
        desk.xdotool("windowactivate", "--sync", window, "key", "alt+p")
        with contextlib.suppress(AssertionError):  # The game may be lost.
            assert wait_for(game.won, "the best time, which is saved once the bot has closed its dialog", 25)
            break
    assert game.won()


def test_doctor_wins_reads_words_presses_a_key_and_clicks_through_the_overlay(desk, game, download):
    desk.end(game.process)
    records = run_bot(game, download, "doctor", "--play")
    records[-1]["detail"] = desk.run(game.wine, "winepath", "--unix", records[-1]["detail"]).strip()
    findings, pictures = reported(records)
    assert findings["display"]["detail"].startswith("Windows")
    assert findings["ocr"]["ok"]
    assert "goes through" in findings["marks"]["detail"]
    assert len(pictures) == 3


def test_neither_key_nor_click_goes_to_another_window(desk, game, download):
    bot = start(game, download / "python/python.exe", "-c", GUARDS, stdin=subprocess.PIPE)

    def tell(value=None):
        print(json.dumps(value), file=bot.stdin, flush=True)
        return json.loads(bot.stdout.readline())

    assert bot.stdout.readline(), bot.stderr.read()
    x, y, width, height = desk.geometry(game.window)
    desk.xdotool("windowactivate", "--sync", game.window)
    assert tell([x + width // 2, y + height // 2]) == [True, True]
    desk.start(game.wine, "notepad")
    notepad = desk.window("Notepad")
    desk.xdotool("windowmove", notepad, x - 50, y - 50, "windowactivate", "--sync", notepad)
    desk.settle()
    assert tell() == [False, False]
    status, _, said = finish(start(game, download / TERMINAL, "play"), 120)
    assert (status, "Another bot" in said) == (1, True)


def test_it_reads_a_game_without_its_skin_and_the_total_by_ocr(game, download):
    picture = ROOT / "tests/screenshots/kmines-playing.png"
    label = json.loads(picture.with_suffix(".json").read_text())
    (reading,) = run_bot(game, download, "read", picture, "--skin", "none")
    assert (reading["skin"], reading["mines"], reading["rows"]) == (None, label["mines"], label["rows"])
