"""Films of other people's bots on games that cannot run here, followed frame by frame as the coach would."""

import functools

import numpy as np
import pytest
from PIL import Image, ImageSequence

from bot.events import tell_all
from bot.ports import Desktop, Window
from bot.settings import Settings
from bot.watch.view import Phase
from bot.watch.watcher import Watcher
from solver import Cell
from solver.game import count_around
from tests.needs import shared
from vision.grid import Box
from vision.skins import built_in_skins

pytestmark = [pytest.mark.corpus, pytest.mark.xdist_group("recordings")]
LOOK_EVERY, LAST_FRAME = 0.05, 4.0
ENDINGS = (Phase.WON, Phase.LOST, Phase.OVER, Phase.REPLACED)


class Film:
    """A desktop with one window, which shows one frame at a time."""

    scale, time = 1.0, 0.0

    def __init__(self, size):
        self.window, self.picture = Window(1, Box(0, 0, *size)), None

    def monitors(self):
        return [self.window.box]

    def grab(self, box):
        return self.picture[box.slices].copy()

    def window_at(self, _=None):
        return self.window

    focused = refreshed = window_at

    def perf_counter(self):
        return self.time


@functools.cache
def followed(name):
    """Each frame's number with the last view of it, and the controls in the last message."""
    with Image.open(shared(f"recordings/{name}.gif")) as gif:
        film, views = Film(gif.size), []
        watcher = Watcher(Desktop(film, film, film), Settings(built_in_skins()), tell_all())
        for number, frame in enumerate(ImageSequence.Iterator(gif)):
            film.picture = np.ascontiguousarray(np.array(frame.convert("RGB"))[..., ::-1])
            seconds = LAST_FRAME if number == gif.n_frames - 1 else frame.info["duration"] / 1000
            for _ in range(max(round(seconds / LOOK_EVERY), 2)):
                film.time += LOOK_EVERY
                if view := watcher.look():
                    views.append((number, view.phase, view.board.cells))
    return views, view


@pytest.mark.parametrize(
    ("name", "mines", "last_click"), [("xp-expert", 99, 0), ("google", 40, 0), ("microsoft", 99, 0)]
)
def test_a_film_gives_no_false_cell_and_then_the_win(name, mines, last_click):
    views, last = followed(name)
    assert last.phase is Phase.WON
    assert {phase for number, phase, _ in views if number < last_click}.isdisjoint(ENDINGS)
    assert {phase for _, phase, _ in views if phase in ENDINGS} == {Phase.WON}
    layout = last.proofs.mines
    assert layout.sum() == mines
    for _, _, cells in views:
        assert (cells == count_around(layout))[cells < Cell.UNKNOWN_NUMBER].all()


def test_googles_card_hides_a_fresh_board_and_the_game_is_followed_from_there():
    views, last = followed("google-from-the-card")
    assert views[0][0] <= 3
    assert (views[0][2] == Cell.COVERED).all()
    assert {phase for _, phase, _ in views}.isdisjoint(ENDINGS)
    assert last.board.opened.sum() > 90
    for _, _, cells in views:
        assert (cells == last.board.cells)[cells < Cell.UNKNOWN_NUMBER].all()


def test_microsofts_dialog_yields_its_new_game_button():
    _, last = followed("microsoft")
    message, _ = last.surroundings.message(last.odd)
    assert [box.holds(*NEW_GAME) for box in message.offers] == [True]


NEW_GAME = (0, 0)
