import json
import math

import cv2
import numpy as np
import pytest

from bot.assist.caption import places
from bot.assist.dry_run import DryRun
from bot.cli import main
from bot.events import Said, tell_all
from bot.practice.memory import MemoryDesktop
from bot.record.recorder import Recorder
from bot.settings import Settings
from bot.watch.masks import beside
from solver import Cell, Level, advise, explain
from solver.board import cell_name, positions
from vision.grid import Box
from vision.skins import choose_skins


class Caption:
    line = button = None
    mouse, pressed = (0, 0), False

    def show(self, line, button, board, window, counter):
        self.line, self.button = line, button

    def hide(self):
        self.line = None

    def covers(self):
        return None

    def pointer(self):
        return self.mouse

    def clicked(self):
        pressed, self.pressed = self.pressed, False
        return pressed


class SideView:
    on_the_game = False

    def __init__(self, desktop):
        self.desktop = desktop

    def show(self, area, frame, marks):
        pass

    def hide(self):
        pass

    def covers(self):
        return None

    def is_open(self):
        return self.desktop.time < 3


def test_a_lone_blank_in_a_game_under_way_is_not_marked_safe():
    lone_blanks = 0
    for seed in range(4):
        desktop = MemoryDesktop(Level(16, 16, 50), seed=seed)
        rules = desktop.game.rules
        rules.open((0, 0))
        for cell in positions(~rules.layout[:12]):
            rules.open(cell)
        blanks = rules.board.cells == 0
        lone_blanks += np.count_nonzero(blanks & ~beside(blanks))
        settings = Settings(choose_skins("classic"))
        run = DryRun(desktop.desktop, SideView(desktop), Caption(), settings, tell_all())
        assert [advice.board.rows for advice, _ in run.suggestions()] == [rules.board.rows]
    assert lone_blanks


class Table(MemoryDesktop):
    """A person at a game under a dry run. Its captures hold the marks, as those of a real overlay do."""

    on_the_game = True
    marks = tooltip = None

    def __init__(self, level=(16, 16, 40), pitch=16, ask=False, record=None, style="fast"):
        super().__init__(Level(*level), pitch, no_guess=True, seed=2)
        self.caption, self.events, settings = Caption(), [], Settings(choose_skins("classic"), style=style)
        key, recorder = (lambda: False) if ask else None, record and Recorder(record, settings)
        self.run = DryRun(self.desktop, self, self.caption, settings, self.events.append, key, recorder)
        self.watch()

    def show(self, area, frame, marks):
        self.marks = area, marks.copy()

    def hide(self):
        self.marks = None

    def covers(self):
        return None

    def picture(self):
        picture = super().picture().copy()
        if self.tooltip:
            picture[self.tooltip.slices] = (200, 255, 255)
            cv2.putText(picture, "A tip", (self.tooltip.x + 4, self.tooltip.bottom - 8), 0, 0.5, (0, 0, 0))
        if self.marks:
            area, marks = self.marks
            drawn = marks[:, :, 3] > 0
            picture[area.shifted(-self.origin[0], -self.origin[1]).slices][drawn] = marks[drawn][:, :3]
        return picture

    def watch(self, frames=40):
        for _ in range(frames):
            self.sleep(0.02)
            if suggestion := self.run.step():
                self.advice, self.hint = suggestion
            self.run.scorekeeper.announce(wait=True)

    def play(self, cell, flag=False):
        (self.game.mark if flag else self.game.click)(cell)
        self.watch()

    def marked(self):
        """The cells with a mark at their middle."""
        area, marks = self.marks
        grid = self.painter.grid.shifted(self.origin[0] - area.x, self.origin[1] - area.y)
        return {cell for cell in np.ndindex(grid.shape) if marks[grid.centre(cell)[::-1]][3]}

    def unproven(self, mine):
        risks = np.nan_to_num(advise(self.game.rules.board).probabilities)
        frontier = beside(self.game.rules.board.opened) & (risks > 0) & (risks < 1)
        return positions(frontier & (self.game.rules.layout == mine))[0]

    @property
    def said(self):
        return [event.text for event in self.events if isinstance(event, Said)]


def test_marks_on_the_game_follow_a_person_to_the_win_and_the_next_game():
    table = Table((9, 9, 10), pitch=24)
    while not table.game.over:
        assert table.advice.board.rows == table.game.rules.board.rows
        table.play(table.advice.move.cell)
    assert (table.marks, table.caption.line) == (None, "Won, without a guess.")
    assert table.said[-1].startswith("Won, without a guess.")
    table.game.restart()
    table.watch()
    assert table.advice.board.covered.all()
    assert table.caption.line.startswith("Start here")


def test_the_efficient_style_rings_the_number_to_chord_on():
    table, lines = Table((9, 9, 16), style="efficient"), []
    while not table.game.over:
        board, ring = table.advice.board, table.hint.marks.move.cell
        assert board.rows == table.game.rules.board.rows
        lines.append(table.caption.line)
        if lines[-1].startswith("Flag"):
            mines = set(board.neighbours(ring)) & set(table.advice.certain_mines)
            table.play(min(cell for cell in mines if board.cells[cell] == Cell.COVERED), flag=True)
        else:
            assert board.opened[ring] == lines[-1].startswith("Chord at the ring")
            table.play(ring)
    assert table.said[-1].startswith("Won, without a guess.")
    assert {"Flag", "Chord"} < {line.split()[0] for line in lines}


@pytest.mark.parametrize("pitch", [16, 24])
def test_no_mark_hides_a_click_or_a_flag(pitch):
    table = Table(pitch=pitch)
    table.play((8, 8))
    cells = sorted(table.marked())
    assert len(cells) > 15
    for cell in cells:
        table.play(cell, flag=bool(table.game.rules.layout[cell]))
        assert np.array_equal(table.advice.board.cells, table.game.cells)


def test_a_recorded_game_gets_its_grades_and_replays(tmp_path, capfd):
    table = Table(record=tmp_path)
    table.play((8, 8))
    table.play(proven := table.advice.move.cell)
    assert "needless" not in table.caption.line
    table.sleep(5)
    table.play(needless := table.unproven(mine=False))
    assert table.caption.line.startswith("That guess was needless")
    assert math.dist(table.advice.move.cell, needless) == min(
        math.dist(c, needless) for c in table.advice.safe
    )
    table.play(wrong := table.advice.move.cell, flag=True)
    assert explain(table.advice, wrong).short in table.caption.line.partition("purple ring is wrong.")[2]
    table.play(fatal := table.unproven(mine=True))
    assert table.said[-1].startswith("Lost, and the fatal click was not forced")
    table.game.restart()
    table.watch()

    assert main(["review", str(tmp_path), "--json"]) == 0
    record = json.loads(capfd.readouterr().out)
    assert [(tuple(move["cell"]), move["grade"]) for move in record["moves"][1:]] == [
        (proven, "proven"), (needless, "needless"), (fatal, "needless"),
    ]  # fmt: skip
    assert (record["result"], record["wrong_flags"]) == ("lost", [list(wrong)])
    assert record["3bv_s"] > 0
    assert [round(move["seconds"]) for move in record["moves"]] == [0, 1, 6, 2]
    assert main(["review", "--json"]) == 0  # the game was kept too
    assert json.loads(capfd.readouterr().out)["wrong_flags"] == record["wrong_flags"]
    assert main(["replay", str(tmp_path)]) == 0


def test_a_game_that_is_given_up_is_a_game_of_its_own(tmp_path):
    table = Table(record=tmp_path)
    for _ in range(2):
        table.play((8, 8))
        table.game.restart()
        table.watch()
    assert [path.name for path in sorted(tmp_path.iterdir())] == ["game-001", "game-002"]
    assert sum("1 move" in text for text in table.said) == 2


def test_resting_the_pointer_on_a_cell_says_what_it_is():
    table = Table()
    table.play((8, 8))
    cells = {"A mine": table.advice.certain_mines[0], "Safe": table.advice.safe[-1]}
    for words, cell in (cells | {"This cell has a risk": table.unproven(mine=False)}).items():
        table.caption.mouse = table.painter.grid.shifted(*table.origin).centre(cell)
        table.watch()
        assert table.caption.line.startswith(words)


def test_hints_come_by_steps_and_a_wrong_flag_is_told_unasked():
    table = Table(ask=True)
    table.play((8, 8))
    seen, reason = [], explain(table.advice)
    for _ in range(5):
        seen.append((table.caption.line, table.hint.framed, bool(table.hint.marks.move or table.marked())))
        table.caption.pressed = True
        table.watch(2)
    assert [(line[:11], framed, shows_a_cell) for line, framed, shows_a_cell in seen[:4]] == [
        ("Your move.", (), False), ("There is a ", (), False), ("Look at the", reason.numbers, False),
        (f"It is the {reason.pattern[0]}", reason.numbers, False),
    ]  # fmt: skip
    assert reason.pattern in seen[3][0]
    assert seen[4] == (reason.short, reason.cells, True)
    table.play(table.advice.move.cell)
    assert not table.marks[1].any()
    table.play(wrong := table.advice.move.cell, flag=True)
    assert table.marked() == {wrong}
    assert "is wrong" in table.caption.line


def test_a_chord_on_a_wrong_flag_is_blamed_on_the_flag():
    table = Table()
    table.play((8, 8))
    board, layout = table.game.rules.board, table.game.rules.layout
    one, wrong = next(
        (one, cell) for one in positions(board.cells == 1) for cell in board.neighbours(one)
        if board.covered[cell] and not layout[cell]
    )  # fmt: skip
    table.play(wrong, flag=True)
    table.caption.mouse = table.painter.grid.shifted(*table.origin).centre(one)
    table.watch(2)
    table.play(one)
    assert table.caption.line.startswith(f"Lost by a chord on a wrong flag at {cell_name(wrong)}.")


def test_options_take_effect_in_the_middle_of_a_game():
    table = Table()
    table.play((8, 8))
    table.run.change(ask=True, style="fast", mines=None)
    table.watch(2)
    assert (table.caption.line, table.marked()) == ("Your move.", set())
    table.run.change(ask=False, style="fast", mines=41)
    table.watch()
    assert table.advice.board.mines == 41
    table.play(table.unproven(mine=True))
    assert "2 moves" in table.said[-1]


def test_a_tooltip_hides_only_the_marks_beneath_it_and_play_goes_on():
    table = Table()
    table.play((8, 8))
    before, grid = table.marked(), table.painter.grid
    row, column = table.advice.safe[0]
    table.tooltip = grid.cell_box((row, min(column, 12)))._replace(width=64, height=32)
    table.watch(120)
    beneath = {cell for cell in before if table.tooltip.holds(*grid.centre(cell))}
    assert beneath
    assert table.marked() == before - beneath
    table.play(far := max(table.advice.safe, key=lambda cell: abs(cell[0] - row)))
    assert table.advice.board.opened[far]
    table.tooltip = None
    table.watch()
    assert table.advice.board.rows == table.game.rules.board.rows
    assert table.marked() >= set(table.advice.safe)


@pytest.mark.parametrize("rest", [2.0, 2.12])
def test_a_board_at_rest_is_seldom_captured_but_a_click_is_noticed_at_once(rest):
    table = Table()
    table.play((8, 8))
    cell, (x, y) = table.advice.move.cell, table.origin
    table.caption.mouse = table.painter.grid.shifted(x, y).centre(cell)
    frames, clicked_at, grab = [], table.time + rest, table.grab

    def watched_grab(box):
        if table.time >= clicked_at and not table.game.rules.board.opened[cell]:
            table.game.click(cell)
        frames.extend([table.time] * (box.width > 100))
        return grab(box)

    table.grab, table.is_open = watched_grab, lambda: table.time < clicked_at + 1
    *_, noticed_at = (table.time for _ in table.run.suggestions())
    assert sum(clicked_at - 1 < time < clicked_at for time in frames) <= 5
    assert clicked_at < noticed_at < clicked_at + 0.1


def test_no_place_for_the_caption_covers_the_board():
    board = Box(300, 300, 200, 200)
    for window in (board.grown(20), board.grown(290)):
        found = places(260, 40, board, window)
        assert all(0 < place.gap_to(board) <= 70 for place in found)
    assert places(260, 40, board, board.grown(20))[0].gap_to(board.grown(20)) > 0
