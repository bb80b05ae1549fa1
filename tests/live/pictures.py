"""Makes the docs' pictures from the running product, and saves them in docs/.

python -m tests.live.pictures [overlay] [window] [review] [animation] [cell]
"""

import itertools
import math
import os
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from bot.events import Result
from bot.practice.game import PracticeGame
from bot.practice.painter import Painter
from bot.review.kept import keep
from bot.review.page import review_page
from bot.review.review import review_game
from bot.review.scoresheet import Scoresheet
from solver import Game, Start, advise, explain
from solver.board import Cell, positions
from solver.game import count_around
from solver.levels import Level
from solver.reasons import simplest_move
from tests.bot.review.browser import chromium
from tests.live.desk import Desk
from tests.live.games import SgtMines
from tests.live.overlay import Suggestions
from tests.live.window import BotWindow
from tests.needs import ROOT, program
from tests.vision.invented import FONTS, SIDE, Look

DOCS = ROOT / "docs"
WALL = "#dfe4ec"
SHOW = """
import sys, tkinter
window = tkinter.Tk()
window.title("Minesweeper")
window.geometry("+20+20")
tkinter.Label(image=(picture := tkinter.PhotoImage(file=sys.argv[1])), borderwidth=0, padx=0, pady=0).pack()
window.mainloop()
"""
INKS = ("#7fb0ff", "#6fd388", "#ff8080", "#c6a1ff", "#ffb27d", "#63d6dc", "#ffffff", "#aaaaaa")


def position(level, seed, moves):
    """The practice game after so many of the suggested moves."""
    game = PracticeGame(level, lambda: 0.0, seed=seed)
    game.click((level.height // 2, level.width // 2))
    for _ in range(moves):
        game.click(simplest_move(advise(game.rules.board)).move.cell)
    return game


def dark_look(pitch):
    def tile(colour, number=0):
        image = Image.new("RGB", (SIDE, SIDE), "#14171c")
        pen = ImageDraw.Draw(image)
        pen.rounded_rectangle((4, 4, SIDE - 5, SIDE - 5), 12, colour)
        if number:
            font = ImageFont.truetype(FONTS[1], 62)
            pen.text((SIDE / 2, SIDE / 2), str(number), INKS[number - 1], font, anchor="mm")
        return np.array(image)

    sprites = {Cell.COVERED: tile("#525d6e"), **{number: tile("#272d37", number) for number in range(9)}}
    return Look("digits", pitch, (20, 23, 28), sprites, 0, "dark")


def show(desk, picture):
    cv2.imwrite(str(desk.folder / "game.png"), picture)
    process = desk.start(sys.executable, "-c", SHOW, desk.folder / "game.png")
    desk.window("^Minesweeper$")
    return process


def windows_in(picture):
    """All that is not the bare desktop, with a margin."""
    x, y, width, height = cv2.boundingRect((picture != picture[-1, -1]).any(axis=2).view(np.uint8))
    return picture[max(y - 12, 0) : y + height + 12, max(x - 12, 0) : x + width + 12]


def save(name, picture):
    image = Image.fromarray(picture[..., ::-1])
    image.quantize(256, dither=Image.Dither.NONE, kmeans=1).save(DOCS / name, optimize=True)


def overlay(desk):
    classic = position(Level(20, 20, 86), seed=11, moves=43)
    dark = position(Level(13, 13, 34), seed=18, moves=30)
    large = position(Level(9, 9, 16), seed=16, moves=8)
    advice = advise(large.rules.board)
    for cell in (advice.certain_mines[0], advice.safe[-1]):  # a right flag and a wrong one
        large.mark(cell)
    shots = []
    for game, picture in (
        (classic, Painter(classic.level, 16).paint(classic)),
        (dark, dark_look(28).draw(dark.rules.board)[58:-30, 40:-48]),
        (large, Painter(large.level, 36).paint(large)[102:]),
    ):
        window, bot = (
            show(desk, picture),
            desk.start_bot("play", "--dry-run", "--json", "--mines", game.level.mines),
        )
        Suggestions(bot).latest()
        shots.append(windows_in(desk.screenshot()))
        desk.end(bot)
        desk.end(window)
    height, wall = max(map(len, shots)), shots[0][0, 0].tolist()
    padded = [
        cv2.copyMakeBorder(shot, 0, height - len(shot), 0, 0, cv2.BORDER_CONSTANT, value=wall)
        for shot in shots
    ]
    save("overlay.png", np.hstack(padded))


def pattern_of(game):
    return explain(simplest_move(advise(game.rules.board))).pattern


def window(desk):
    os.environ["MINESWEEPER_BOT_DATA"] = desk.env["MINESWEEPER_BOT_DATA"] = str(desk.folder / "data")
    for seed in range(3):
        keep(simulated_game(seed, 0.3, Level(16, 16, 40)))
        time.sleep(1)  # games are named by the second
    games = (position(Level(13, 13, 34), seed, moves=12) for seed in itertools.count())
    game = next(game for game in games if not game.over and pattern_of(game) == "1-2-1")
    show(desk, Painter(game.level, 28).paint(game))
    bot = BotWindow(desk)
    desk.xdotool("windowmove", "--sync", bot.id, 450, 20)
    desk.settle()
    bot.press("Hints")
    bot.says("Safe", 90)
    desk.xdotool("mousemove", 1035, 890)
    desk.settle()
    save("window.png", windows_in(desk.screenshot()))


def simulated_game(seed, carelessness, level):
    """The player follows the solver, thinks longer over patterns, and now and then guesses without need."""
    game, sheet, random = (
        Game(level, Start.OPENING, seed),
        Scoresheet(),
        np.random.default_rng(seed),
    )
    cell, clock = (8, 15), 0.0
    sheet.position(game.board, time=clock)
    while game.open(cell) or game.state == "playing":
        sheet.position(board := game.board, cell, clock)
        advice = simplest_move(advise(board), near=cell)
        is_hard = explain(advice).pattern != "basic"
        clock += random.gamma(3, (0.5 if is_hard else 0.1) * (1 + 3 * carelessness))
        risks = np.nan_to_num(advice.probabilities) * (count_around(board.opened) > 0)
        tempting = sorted(positions((risks > 0) & (risks < 0.4)), key=lambda other: math.dist(other, cell))
        cell = tempting[0] if tempting and is_hard and random.random() < carelessness else advice.move.cell
    sheet.end(Result(game.state.value), game.board, game.hit, cell, clock)
    return review_game(sheet.played())


def review(desk):
    games = {
        f"game-{seed:03}": simulated_game(seed, 0.2 - 0.015 * seed, Level(30, 16, 99))
        for seed in range(1, 13)
    }
    (file := desk.folder / "review.html").write_text(review_page(games), encoding="utf-8")
    lost = max(games, key=lambda name: (games[name].loss == "avoidable", len(games[name].mistakes)))
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})

        def shoot(name):
            save(name, cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR))

        page.goto(file.as_uri())
        shoot("progress.png")
        page.get_by_role("link", name=lost).click()
        page.wait_for_selector("#board .played")
        shoot("review.png")


def animation(desk):
    """`--pace` slows the play enough for an eye to follow. The waits while the bot starts are cut short."""
    game = SgtMines(desk, "30x16n99#1")
    x, y, width, height = desk.geometry(game.window)
    bot, frames, times = desk.start_bot("play", "--pace", 0.012), [], []
    while bot.poll() is None:
        frame = desk.screenshot()[y + 25 : y + height, x : x + width, ::-1]
        if not frames or not np.array_equal(frame, frames[-1]):
            frames.append(frame.copy())
            times.append(time.perf_counter())
        time.sleep(0.08)
    assert game.won()
    palette = Image.fromarray(np.vstack([frames[0], frames[-1]])).quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    durations = [700, *(min(round(1000 * gap), 300) for gap in np.diff(times[1:])), 2500]
    first.save(DOCS / "win.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def cell(_desk):
    """The glossary's diagram."""
    image = Image.new("RGB", (760, 250), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(FONTS[0], 18)
    pen.polygon([(160, 25), (360, 25), (160, 225)], "#e9edf2")
    pen.polygon([(360, 225), (360, 25), (160, 225)], "#78818d")
    pen.rectangle((184, 49, 336, 201), "#b9c1cc")
    pen.rectangle((400, 25, 600, 225), "#d5dae1", "#78818d", 10)
    pen.text((500, 125), "3", "#d02020", ImageFont.truetype(FONTS[1], 170), anchor="mm")
    for name, x, y in (
        ("bevel", 172, 80),
        ("face", 240, 150),
        ("border", 595, 45),
        ("glyph", 548, 95),
        ("its ink: red", 532, 155),
        ("face", 570, 200),
    ):
        left = x < 380
        pen.text((120 if left else 640, y), name, "black", font, anchor="rm" if left else "lm")
        pen.line((126 if left else 634, y, x, y), "black", 2)
        pen.ellipse((x - 4, y - 4, x + 4, y + 4), "black")
    save("cell.png", np.array(image)[..., ::-1])


if __name__ == "__main__":
    for name in sys.argv[1:] or ("overlay", "window", "review", "animation", "cell"):
        with tempfile.TemporaryDirectory() as folder, Desk(Path(folder), "1040x900") as desk:
            desk.run(program("xsetroot"), "-solid", WALL)
            desk.xdotool("mousemove", 1035, 890)
            globals()[name](desk)
