import subprocess
import sys

from tests.live.desk import finish
from tests.live.games import WebGame, Xdemineur

SHEET = """
import tkinter
window = tkinter.Tk()
window.title("sheet")
sheet = tkinter.Canvas(window, width=400, height=400, background="white")
for at in range(50, 351, 30):
    sheet.create_line(at, 50, at, 351, fill="grey")
    sheet.create_line(50, at, 351, at, fill="grey")
sheet.pack()
window.bind("<Button>", lambda _: print("click", flush=True))
window.mainloop()
"""


def learn(desk, *options, answers=""):
    bot = desk.start_bot("learn", *options, stdin=subprocess.PIPE)
    output, messages = bot.communicate(answers, timeout=120)
    assert "Traceback" not in messages
    return bot.returncode, output + messages


def test_xdemineur_is_learned_and_won_with_every_mine_flagged(desk):
    game = Xdemineur(desk)
    status, said = learn(desk, "--yes", "--name", "demineur")
    assert status == 0, said
    assert "the restart" in said.split("Still unknown:")[1]
    assert not game.won()
    for _ in range(8):
        game.restart()
        status, (record,), said = finish(desk.start_bot("play", "--json"))
        assert "demineur skin" in said
        if record["result"] != "lost":
            break
    assert record["result"] == "won"
    assert game.won()


def test_the_person_points_to_the_restart(desk):
    game = Xdemineur(desk)
    bot = desk.start_bot("learn", stdin=subprocess.PIPE)
    print("y", file=bot.stdin, flush=True)
    assert any("Neither F2 nor n" in line for line in bot.stderr)
    desk.xdotool("mousemove", *game.face())
    output, _ = bot.communicate("here\n", timeout=120)
    assert "Saved the skin" in output
    assert "the restart" not in output
    assert len(desk.bot("play", "--games", 2)) == 2


def test_react_minesweeper_is_learned_and_won(desk):
    game = WebGame(desk, "react-minesweeper")
    status, said = learn(desk, "--yes")
    assert status == 0, said
    game.restart()
    game.results.clear()
    assert game.play_until_won() == game.results


def test_an_empty_sheet_is_never_clicked_unasked(desk):
    sheet = desk.start(sys.executable, "-c", SHEET, stdout=subprocess.PIPE)
    desk.window("^sheet$")
    bot = desk.start_bot("play")
    assert "`learn`" in bot.stderr.readline()
    desk.end(bot)
    status, said = learn(desk, answers="n\n")
    assert status == 1
    assert "10x10" in said
    assert "Nothing was clicked" in said
    desk.end(sheet)
    assert sheet.stdout.read() == b""
