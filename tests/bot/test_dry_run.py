import numpy as np

from bot.play.belief import beside
from bot.play.dry_run import DryRun
from bot.play.settings import Settings
from bot.practice.memory import MemoryDesktop
from solver import Level
from solver.board import positions
from vision.skins import choose_skins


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
        run = DryRun(desktop, SideView(desktop), desktop, Settings(choose_skins("classic")), print)
        assert [advice.board.rows for advice, _ in run.suggestions()] == [rules.board.rows]
    assert lone_blanks
