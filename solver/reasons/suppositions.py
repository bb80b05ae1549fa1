"""Supposes the opposite of a fact and looks for the numbers that it breaks.

The engine knows what is certain but not why. This slower search keeps the reason for every step.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Container
from typing import NamedTuple

from solver.board import Board, Cell, Position, count_around, positions

_BUDGET = 600_000  # numbers looked at, for all the proofs of one board
_GROUP_SIZES = (4, 8, 16, 32, 64, 128)


class OverBudget(Exception):
    pass


class Inference(NamedTuple):
    """What a supposition makes of a cell, and the number that forces it. A free choice has no number."""

    cell: Position
    mine: bool
    number: Position | None


class Contradiction(NamedTuple):
    steps: tuple[Inference, ...]
    broken: Position
    too_many: bool


Trail = dict[Position, Inference]


class Frontier:
    """The numbers that touch cells that are not open, and what is known of those cells so far."""

    def __init__(self, board: Board) -> None:
        hidden = ~board.opened
        numbers = positions((board.cells < Cell.UNKNOWN_NUMBER.value) & (count_around(hidden) > 0))
        self.shows = {number: int(board.cells[number]) for number in numbers}
        covered = set(positions(hidden))  # a set answers several times faster than an array
        self.around = {
            number: [cell for cell in board.neighbours(number) if cell in covered] for number in numbers
        }
        self.touching: dict[Position, list[Position]] = defaultdict(list)
        for number, cells in self.around.items():
            for cell in cells:
                self.touching[cell].append(number)
        self.known = dict.fromkeys(positions(board.cells == Cell.MINE.value), True)  # True for a mine
        self._work = 0

    def unknown(self, number: Position) -> list[Position]:
        return [cell for cell in self.around[number] if cell not in self.known]

    def need(self, number: Position) -> int:
        return self.shows[number] - sum(self.known.get(cell, False) for cell in self.around[number])

    def partners(self, number: Position) -> list[Position]:
        """The other numbers that touch one of its cells in doubt."""
        return sorted({other for cell in self.unknown(number) for other in self.touching[cell]} - {number})

    def contradict(self, cell: Position, mine: bool) -> Contradiction | None:
        """Follows single numbers from a supposition, to the first one that breaks."""
        trail: Trail = {}
        if (broken := self._follow(trail, Inference(cell, mine, None), self.around)) is None:
            return None
        mines = sum(trail[near].mine for near in self.unknown(broken) if near in trail)
        steps = tuple(step for step in self._causes(trail, broken) if step.number)
        return Contradiction(steps, broken, mines > self.need(broken))

    def smallest_group(self, cell: Position, mine: bool) -> list[Position] | None:
        """Nearby numbers that rule a supposition out, and that would not with any one of them dropped."""
        supposed = Inference(cell, mine, None)
        nearest = self._nearest_numbers(cell, _GROUP_SIZES[-1])
        for size in _GROUP_SIZES:
            if (blame := self._backtrack({}, supposed, set(nearest[:size]))) is not None:
                break
        else:
            return None
        group = blame & self.around.keys()
        for number in reversed(nearest):
            if number in group and (blame := self._backtrack({}, supposed, group - {number})) is not None:
                group &= blame
        return [number for number in nearest if number in group]

    def _nearest_numbers(self, cell: Position, most: int) -> list[Position]:
        numbers = list(self.touching[cell])
        for number in numbers:  # grows as it goes
            if len(numbers) >= most:
                break
            for near in self.unknown(number):
                numbers += [other for other in self.touching[near] if other not in numbers]
        return numbers

    def _backtrack(self, trail: Trail, choice: Inference, group: set[Position]) -> set[Position] | None:
        """The numbers and the choices to blame if no layout of the group follows from a choice."""
        trail = dict(trail)
        if (broken := self._follow(trail, choice, group)) is not None:
            return {broken} | {step.number or step.cell for step in self._causes(trail, broken)}
        self._spend(len(group))
        undecided = [[cell for cell in self.unknown(number) if cell not in trail] for number in sorted(group)]
        if not any(undecided):
            return None
        cell = min(filter(None, undecided), key=len)[0]
        blame: set[Position] = set()
        for mine in (True, False):
            branch = self._backtrack(trail, Inference(cell, mine, None), group)
            if branch is None or cell not in branch:  # then the other choice would fail in the same way
                return branch
            blame |= branch - {cell}
        return blame

    def _follow(self, trail: Trail, first: Inference, group: Container[Position]) -> Position | None:
        """Adds to the trail all that single numbers force. Returns a number that breaks, if any does."""
        trail[first.cell] = first
        waiting = deque(self.touching[first.cell])
        while waiting:
            if (number := waiting.popleft()) not in group:
                continue
            self._spend(1)
            cells = self.unknown(number)
            free = [cell for cell in cells if cell not in trail]
            need = self.need(number) - sum(trail[cell].mine for cell in cells if cell in trail)
            if not 0 <= need <= len(free):
                return number
            if need in (0, len(free)):
                for cell in free:
                    trail[cell] = Inference(cell, need > 0, number)
                    waiting.extend(self.touching[cell])
        return None

    def _causes(self, trail: Trail, broken: Position) -> list[Inference]:
        """The steps that lead to a broken number, in their order."""
        cells = self.unknown(broken)
        too_many = sum(trail[cell].mine for cell in cells if cell in trail) > self.need(broken)
        wanted = {(cell, too_many) for cell in cells}
        causes = []
        for step in reversed(trail.values()):
            if (step.cell, step.mine) in wanted:
                causes.append(step)
                # Mines make a number clear its other cells, and clear cells make it fill them.
                if step.number:
                    wanted.update((cell, not step.mine) for cell in self.unknown(step.number))
        return causes[::-1]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _BUDGET:
            raise OverBudget
