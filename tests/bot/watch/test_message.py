"""What is made of the words round a board. Most tests give the words, and need no OCR."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from bot.watch.captions import menu_controls
from bot.watch.message import Message
from solver import State
from tests.vision.invented import FONTS
from vision import Grid
from vision.grid import Box
from vision.panel import Counter, Panel, total_by_flag
from vision.panel.numbers import find_numbers
from vision.panel.ocr import Text
from vision.panel.parts import Icon, Parts
from vision.panel.words import ending_in

GRID = Grid.even((300, 200, 270, 270), 9, 9)
BLANK = np.full((700, 900, 3), 200, np.uint8)


def text(words, x=350, y=300):
    middles = tuple(x + 10 * at + 5 for at, letter in enumerate(words) if letter != " ")
    return Text(words, Box(x, y, 10 * len(words), 20), middles)


def message(*texts, icons=(), old=(), buttons=()):
    """`old` texts stood there when the game began."""
    before, dice = BLANK.copy(), np.random.default_rng(0)
    for each in old:
        before[each.box.slices] = dice.integers(0, 255, (each.box.height, each.box.width, 1))
    now = before.copy()
    for each in texts:
        now[each.box.slices] = dice.integers(0, 255, (each.box.height, each.box.width, 1))
    panel = Panel(now, GRID, True, Box(0, 0, 900, 700))
    vars(panel).update(icons=list(icons), face=None, region=GRID.box.grown(110))
    vars(panel).update(parts=Parts([], [], list(buttons), []))
    shown = Message(panel, before)
    vars(shown).update(all_texts=[each for each in (*texts, *old) if shown.area.holds(*each.box.middle)])
    return shown


def hits(controls, *texts):
    return len(controls) == len(texts) and all(
        each.box.holds(*box.middle) for box, each in zip(controls, texts, strict=True)
    )


@pytest.mark.parametrize(
    ("lines", "ending"),
    [
        (["YOU WIN!"], State.WON),
        (["Game Over", "You lost"], State.LOST),
        (["GAMEOVER"], State.OVER),
        (["Você ganhou"], State.WON),
        (["游戏结束"], State.OVER),
        (["You win", "You lose"], State.OVER),
        (["Won: 3", "Lost: 2", "Win rate 40%"], None),
        (["You have to find 71 mines to win"], None),
        (["Game over, you cleared 31 cells"], State.OVER),
        (["Connection lost"], None),
        (["You won't believe it"], None),
        (["You have won a phone"], None),
        (["Congratulations!", "You have been chosen for a free phone."], None),
        (["Congratulations!", "You found all the mines in 12 seconds"], State.WON),
        (["Congratulations! You Did It!", "New game"], State.WON),
        (["Sorry, you lost this game."], State.LOST),
        (["Wygrałeś!"], State.WON),
        (["Kazandın"], State.WON),  # noqa: RUF001
        (["¡Enhorabuena!"], State.WON),
        (["おめでとうございます"], State.WON),
        (["Window", "Close"], None),
        (["To win the game, open every cell that does not hide a mine, and take your time"], None),
    ],
)
def test_words_tell_the_ending(lines, ending):
    assert ending_in([text(line) for line in lines]) is ending


def test_words_that_stood_there_all_along_tell_nothing():
    assert message(old=[text("You win", y=100)]).ending is None
    assert message(text("You win", y=100)).ending is State.WON


def test_an_alert_is_closed():
    ok = text("OK", 520, 360)
    assert hits(message(text("You died!"), ok).closers, ok)


@pytest.mark.parametrize(
    "others",
    [
        [text("New high score!"), text("Cancel", 440, 360)],
        [text("Uusi ennätys!"), text("Peruuta", 430, 360)],
        [text("Your name:")],
        [text("Save your time?")],
    ],
    ids=["cancel", "cancel in an unknown language", "a name", "save"],
)
def test_a_prompt_is_not_answered(others):
    prompt = message(*others, text("OK", 520, 360))
    assert (prompt.closers, prompt.wants_an_answer) == ([], True)


def test_play_again_is_answered_with_yes():
    ok = text("OK", 520, 340)
    assert hits(message(text("Play again?"), text("Cancel", 440, 340), ok).closers, ok)


def test_a_new_game_is_taken_and_submit_is_not():
    again, submit = text("Play Again", 320, 400), text("Submit", 480, 400)
    shown = message(text("You won"), again, submit)
    assert hits(shown.offers, again)
    assert not shown.allows(submit.box)
    assert message(text("Submit and play again")).restarts == []


def test_a_menu_is_asked_for_the_level_that_was_played():
    levels = [text(name, y=250 + 50 * at) for at, name in enumerate(("Easy", "Medium", "Hard"))]
    assert hits(message(*levels).offers, levels[0])


def test_a_restart_is_found_in_a_tight_row_but_no_reset_of_scores():
    (box,) = message(old=[text("Restart Level", 300, 170), text("Reset scores", 300, 480)]).restarts
    assert 300 < box.middle[0] < 370


@pytest.mark.parametrize(
    "foreign",
    [
        [text("New game", 760, 100)],
        [text("Restart download", 580, 150)],
        [text("Post", 300, 490), text("Reset", 370, 490)],
        [text("Zapisz", 300, 490), text("Reset", 380, 490)],
    ],
    ids=["an advert", "a longer caption", "a form", "a form in Polish"],
)
def test_a_foreign_control_is_no_restart(foreign):
    assert message(old=foreign).restarts == []


def test_what_comes_up_beside_the_game_is_not_its_message():
    advert = message(text("You win!", 760, 500), text("Play again", 760, 540))
    assert (advert.ending, advert.offers) == (None, [])


@pytest.mark.parametrize(
    ("lines", "pressed"),
    [
        (["Minesweeper", "Play", "Shop"], "Play"),
        (["Buscaminas", "Fácil", "Difícil"], "Fácil"),
        (["Mines", "16 x 16", "40 mines", "8 x 8", "10 mines"], "8 x 8"),
        (["Solitaire", "Play"], None),
        (["$ minesweeper-bot", "play"], None),
        (["Minesweeper", "Go Premium for $5", "Start"], None),
    ],
)
def test_a_menu_is_passed_only_where_it_says_minesweeper(lines, pressed):
    texts = [text(line, y=100 + 40 * at) for at, line in enumerate(lines)]
    assert hits(menu_controls(texts), *[each for each in texts if each.words == pressed])


def test_ok_is_not_pressed_beside_a_button_whose_caption_was_not_read():
    ok = text("OK")
    own = ok.box.grown(8)
    assert hits(message(ok, buttons=[own]).closers, ok)
    assert not message(ok, buttons=[own, own.shifted(-60, 0)]).closers


def test_an_icon_between_two_numbers_labels_the_second():
    numbers = find_numbers(BLANK, [text("40", 100), text("21", 170)], [Icon("flag", Box(142, 300, 20, 20))])
    assert [number.label for number in numbers] == ["", "flags"]


def test_no_button_of_the_title_bar_is_pressed():
    arrows = [Icon("arrow", Box(620, y, 16, 16)) for y in (55, 160)]
    assert message(icons=arrows).restarts == [arrows[1].box]


def test_a_far_title_bar_has_no_icons():
    icons = [Icon("flag", Box(1550, 2, 16, 16)), Icon("flag", Box(1550, 200, 16, 16))]
    panel = Panel(np.zeros((900, 1600, 3), np.uint8), GRID, window=Box(0, 0, 1600, 900))
    vars(panel).update(parts=Parts(icons, [], [], []))
    assert panel.icons == icons[1:]


def test_a_small_alert_is_read_on_a_large_dark_page():
    page = Image.new("RGB", (1600, 1200), "#0d0d0d")
    pen, font = ImageDraw.Draw(page), ImageFont.truetype(FONTS[0], 13)
    pen.rectangle((260, 155, 1320, 1150), "#333333")
    before = np.array(page) * 2
    pen.rectangle((575, 20, 1025, 160), "white")
    pen.text((595, 70), "You win!", "#222222", font)
    pen.rounded_rectangle((942, 104, 1002, 142), 19, "#0b57d0")
    pen.text((972, 123), "OK", "white", font, anchor="mm")
    alert = Message(Panel(np.array(page)[..., ::-1], GRID, True, Box(0, 0, 1600, 1200)), before)
    assert alert.ending is State.WON
    assert [box.holds(972, 123) for box in alert.closers] == [True]


@pytest.mark.parametrize(
    ("line", "key"),
    [("Press R to restart", "r"), ("Hit SPACEBAR to play again", "space"), ("Press Q to quit", None)],
)
def test_a_key_that_the_game_names(line, key):
    assert message(text(line)).restart_key == key


def counters(*values):
    return [Counter(value, total, Box(100 * at, 0, 40, 20)) for at, (value, total) in enumerate(values)]


@pytest.mark.parametrize(
    ("before", "after", "total"),
    [
        ([(8, None), (3, None)], [(7, None), (4, None)], 10),
        ([(2, 15)], [(3, 15)], 15),
        ([(10, None)], [(10, None)], None),
        ([(8, None), (60, None)], [(7, None), (59, None)], None),
    ],
    ids=["beside a timer", "a fraction", "it stands still", "beside a countdown"],
)
def test_a_flag_proves_the_total(before, after, total):
    assert total_by_flag(counters(*before), counters(*after), flags=2) == total
