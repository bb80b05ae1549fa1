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
from solver.rules import obeys_rules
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
    """The number, phase and cells of each look; the last view; and what the message offered after the win."""
    with Image.open(shared(f"recordings/{name}.gif")) as gif:
        film, views, offers = Film(gif.size), [], None
        watcher = Watcher(Desktop(film, film, film), Settings(built_in_skins()), tell_all())
        for number, frame in enumerate(ImageSequence.Iterator(gif)):
            film.picture = np.ascontiguousarray(np.array(frame.convert("RGB"))[..., ::-1])
            seconds = LAST_FRAME if number == gif.n_frames - 1 else frame.info["duration"] / 1000
            for _ in range(max(round(seconds / LOOK_EVERY), 2)):
                film.time += LOOK_EVERY
                if view := watcher.look():
                    views.append((number, view.phase, view.board.cells))
                    if name == "microsoft" and not offers and view.phase is Phase.WON:
                        offers = view.surroundings.message(view.odd)[0].offers
    return views, view, offers


@pytest.mark.parametrize(
    ("name", "mines", "last_click"), [("xp-expert", 99, 65), ("google", 40, 650), ("microsoft", 99, 460)]
)
def test_a_film_gives_no_false_cell_and_then_the_win(name, mines, last_click):
    views, last, _ = followed(name)
    assert last.phase is Phase.WON
    assert {phase for number, phase, _ in views if number < last_click}.isdisjoint(ENDINGS)
    assert {phase for _, phase, _ in views if phase in ENDINGS} == {Phase.WON}
    # A false number would break the rules of a board that is all but open, or differ from the last.
    assert last.proofs.left.sum() <= 4
    assert obeys_rules(last.board.with_total(mines))
    for _, _, cells in views:
        assert (cells == last.board.cells)[cells < Cell.UNKNOWN_NUMBER].all()


def test_googles_card_hides_a_fresh_board_and_the_game_is_followed_from_there():
    views, last, _ = followed("google-from-the-card")
    assert views[0][0] <= 3
    assert (views[0][2] == Cell.COVERED).all()
    assert {phase for _, phase, _ in views}.isdisjoint(ENDINGS)
    assert last.board.opened.sum() > 90
    for _, _, cells in views:
        assert (cells == last.board.cells)[cells < Cell.UNKNOWN_NUMBER].all()


def test_microsofts_dialog_yields_its_new_game_button():
    assert [box.grown(4).holds(188, 533) for box in followed("microsoft")[2]] == [True]
