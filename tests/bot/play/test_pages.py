"""The real loop on a web page in memory: what it must not press or believe, and other games' ways."""

from dataclasses import replace

import pytest

from bot.events import Clicked, Said, Stop
from bot.ports import Gesture
from solver import Level, advise
from solver.board import positions
from tests.bot.play.test_faults import BEGINNER, assert_sound, winnable
from tests.bot.simulator.page import PageDesktop
from tests.bot.simulator.scenario import ON_A_PAGE, Scenario
from tests.bot.simulator.trial import Auditor, classic, play, trial
from tests.bot.simulator.words import reading_only
from vision.skins import Button, Key, Spot, load_skins

LEVEL = Level(12, 10, 18)


def page(*faults, **details):
    return winnable(*faults, **{"level": LEVEL, "pitch": 20} | details)


def with_habits(**habits):
    return [replace(skin, habits=replace(skin.habits, **habits)) for skin in classic()]


class Heard:
    def __init__(self):
        self.texts = []

    def __call__(self, event):
        if isinstance(event, Said):
            self.texts.append(event.text)

    def count(self, words):
        return sum(words in text for text in self.texts)


@pytest.mark.parametrize("look", ["classic", "blue"])
@pytest.mark.parametrize("fault", ON_A_PAGE)
def test_a_fault_is_recovered_from(fault, look):
    scenario = page(fault, look=look, strike_at=1 if fault in ("shifted", "zoomed") else 8)
    result = trial(scenario)
    assert_sound(result)
    assert result.results == ["won"] * scenario.games


@pytest.mark.parametrize("cells", [1, 2])
def test_a_board_that_shifts_by_whole_cells_at_the_first_click_gets_no_stray_click(cells):
    cells_clicked = []
    scenario = page("shifted", look="blue", strike_at=1, shift=(0, 20 * cells - 8))
    result = trial(scenario, lambda event: isinstance(event, Clicked) and cells_clicked.append(event.cell))
    assert result.results == ["won"]
    assert [cell for cell, _ in result.desktop.clicks] == cells_clicked


@pytest.mark.parametrize("strike_at", [1, 2, 6, 15])
def test_a_freeze_costs_its_own_time_and_changes_no_click(strike_at):
    frozen, smooth = (
        trial(page("advert", *fault, strike_at=strike_at), games=1) for fault in (["frozen"], [])
    )
    assert_sound(frozen)
    assert frozen.results == ["won"]
    opens = [cell for cell, gesture in frozen.desktop.clicks if gesture is Gesture.OPEN]
    assert len(opens) == len(set(opens))
    assert frozen.desktop.clicks[:4] == smooth.desktop.clicks[:4]
    assert 1.9 < frozen.outcomes[0].seconds - smooth.outcomes[0].seconds < 2.3  # on the simulator's clock


@pytest.mark.parametrize("fault", ["congratulations", "connection_lost", "paid_plan"])
@pytest.mark.parametrize("strike_at", [1, 30])
def test_a_message_that_stays_is_left_to_the_person(fault, strike_at):
    result = trial(page(fault, strike_at=strike_at, cover_for=1000), heard := Heard(), wait=2)
    assert_sound(result)
    assert ([outcome.stop for outcome in result.outcomes], heard.count("left to you")) == ([Stop.HIDDEN], 1)


def test_a_tally_of_cleared_cells_is_no_win():
    result = trial(Scenario(("tally",), Level(9, 9, 30), deal=2, pitch=20), games=2)
    assert_sound(result)
    assert result.results == ["lost", "lost"]


@pytest.mark.parametrize("foreign", ["advert", "late_advert", "form", "chat"])
def test_with_no_known_restart_it_asks_once_and_presses_nothing_else(foreign):
    result = trial(page("unknown_restart", foreign, level=BEGINNER, look="blue"), heard := Heard(), games=3)
    assert_sound(result)
    assert (result.results, heard.count("Please start")) == (["won"] * 3, 1)


def test_a_shown_restart_is_stored_as_a_picture_and_found_in_another_place():
    trial(page("unknown_restart", level=BEGINNER, look="blue"), skins=classic())
    (skin,) = [skin for skin in load_skins() if skin.learned]
    assert isinstance(skin.habits.restart, Button)
    result = trial(page("unknown_restart", look="blue", origin=(70, 50)), heard := Heard(), skins=[skin])
    assert (result.results, heard.count("Please start")) == (["won"] * 2, 0)


@pytest.mark.parametrize("restart", [Spot(12, 10, 25.5, -1.0), Key("f5"), Key("enter")], ids=str)
def test_a_stored_restart_does_no_harm_on_a_look_alike_page(restart):
    result = trial(page("unknown_restart", "advert", "chat"), skins=with_habits(restart=restart))
    assert_sound(result)
    assert result.results == ["won"] * 2


def test_a_learned_look_does_not_make_a_grid_a_game():
    trial(page("busy", level=BEGINNER, look="blue"), skins=classic())
    result = trial(
        page("no_counter", "unknown_restart", look="blue"), skins=load_skins(), confirm=None, wait=1
    )
    assert (result.outcomes[0].stop, result.desktop.clicks) == (Stop.NO_BOARD, [])


@pytest.mark.parametrize("way", ["swapped", "shift_flags", "flag_mode"])
def test_the_flags_that_a_win_needs_are_placed_the_games_own_way(way):
    result = trial(page(way, "needs_flags", look="blue"), games=2)
    assert_sound(result)
    assert result.results == ["won"] * 2


def test_no_untried_gesture_goes_to_a_mine_and_no_win_is_claimed_without_it():
    result = trial(page("no_flags", "needs_flags"))
    assert result.desktop.offences == []
    assert (result.outcomes[0].stop, result.desktop.game.rules.hit) == (Stop.UNCLEAR, None)


def test_a_mine_that_costs_only_a_life_is_no_loss():
    desktop = PageDesktop(Scenario(("extra_life",), Level(12, 10, 22), deal=3, pitch=20, look="blue"))
    game, opened_at = desktop.game, []

    def a_mine_a_safe_cell_and_a_mine(board):
        if not board.opened.any():
            return 5, 5
        opened_at.append(board.opened.sum())
        wanted = game.rules.layout ^ (len(set(opened_at)) == 1 and game.spent is not None)
        return next(
            cell for cell in positions(wanted & board.covered) if cell not in advise(board).certain_mines
        )

    with reading_only(desktop.painted):
        (outcome,) = play(desktop, Auditor(desktop), strategy=a_mine_a_safe_cell_and_a_mine)
    assert game.rules.hit not in (None, game.spent)
    assert (outcome.result, desktop.struck) == ("lost", {"extra_life"})


def test_a_lone_mine_is_a_loss_once_the_next_guess_is_ignored():
    desktop = PageDesktop(
        Scenario(("unknown_restart",), Level(9, 9, 3), mines=((7, 7), (0, 0), (0, 4)), look="blue")
    )
    desktop.game.faults = {"shows_one_mine"}
    with reading_only(desktop.painted):
        (outcome,) = play(
            desktop,
            strategy=lambda board: next(cell for cell in ((8, 8), (7, 7), (7, 8)) if board.covered[cell]),
            yes=True,
        )
    assert (outcome.result, desktop.clicks[-1][0]) == ("lost", (7, 8))


class UnreadableCorners(PageDesktop):
    def picture(self):
        picture = super().picture().copy()
        for corner in ((0, 0), (8, 8), (0, 8), (8, 0)):
            if self.game.rules.board.opened[corner]:
                picture[self.painter.grid.cell_box(corner).grown(-1).slices] = (0, 140, 255)
        return picture


def test_guesses_that_open_unreadable_cells_are_no_loss():
    mines = ((1, 1), (7, 7), (1, 7), (7, 1))
    desktop = UnreadableCorners(Scenario(("busy",), Level(9, 9, 4), mines=mines, look="blue", pitch=20))
    with reading_only(desktop.painted):
        play(desktop, Auditor(desktop), yes=True)
    assert len(desktop.clicks) > 1
    assert desktop.offences == []


@pytest.mark.parametrize(
    ("faults", "level"),
    [(("tall",), (12, 45, 50)), (("wide",), (45, 10, 45)), (("tall", "wide"), (34, 40, 110))],
)
def test_a_board_larger_than_the_view_is_won(faults, level):
    result = trial(page(*faults, level=Level(*level), pitch=16))
    assert_sound(result)
    assert [(outcome.result, outcome.size) for outcome in result.outcomes] == [("won", level[:2])]


def test_a_board_that_does_not_scroll_is_said_to_be_cut_off():
    result = trial(page("tall", "no_wheel", level=Level(12, 45, 50), pitch=16))
    assert (result.outcomes[0].stop, result.desktop.game.rules.hit) == (Stop.CUT_OFF, None)
    assert "bottom" in result.outcomes[0].reason


def test_the_trial_of_a_flag_shows_the_total():
    result = trial(page("busy", look="blue"), skins=[], mines=None)
    flagged = [cell for cell, gesture in result.desktop.clicks if gesture is Gesture.RIGHT]
    assert result.outcomes[0].mines == LEVEL.mines
    assert len(set(flagged)) == 1
    assert not result.desktop.game.rules.layout[flagged[0]]


def test_a_game_that_writes_its_zeros_and_opens_no_areas_is_won():
    mines = ((2, 2), (4, 6), (6, 3))
    result = trial(Scenario(("no_openings",), Level(9, 9, 3), mines=mines, look="zeros", pitch=24))
    assert (result.results, result.desktop.offences) == (["won"], [])
    assert not (result.desktop.game.unshown & ~result.desktop.game.rules.layout).any()


def test_clicks_that_never_show_a_number_end_in_a_stop():
    result = trial(page("swapped", "odd_flags", level=BEGINNER), yes=True)
    assert result.outcomes[0].stop is Stop.UNREADABLE
    assert len(result.desktop.clicks) < 30
