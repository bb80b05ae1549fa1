"""Why each certain cell is certain, by the simplest kind of argument that reaches it.

A harder kind is used only once the simpler ones are exhausted, except that a wall or corner pattern in
plain sight comes first, as it does to a player's eye. A proof may rest on cells that earlier proofs
settled, and never on a person's flags.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from solver.advice import Advice, mine_probabilities
from solver.board import Board, Cell, Position
from solver.reasons import patterns
from solver.reasons.patterns import Match, Pattern
from solver.reasons.suppositions import Contradiction, Frontier, OverBudget
from solver.rules import obeys_rules

_MOST_TRIMMED = 40  # numbers; a proof by the total that has more cites them all
_TRIM_BUDGET = 2_000_000  # cells of all the boards tried while trimming


class ProofKind(IntEnum):
    ONE_NUMBER = 1
    TWO_NUMBERS = 2  # or a wall pattern, which takes its numbers two at a time
    CONTRADICTION = 3  # or another pattern of three numbers
    GROUP = 4
    TOTAL = 5


@dataclass(frozen=True, eq=False)
class Proof:
    """`numbers` and `given` alone force `safe` and `mines`, with the mine total in a proof by the total."""

    kind: ProofKind
    safe: tuple[Position, ...]
    mines: tuple[Position, ...]
    numbers: tuple[Position, ...]
    given: dict[Position, bool]  # cells that are shown as mines or were proven earlier; True for a mine
    contradiction: Contradiction | None = None
    pattern: Pattern | None = None

    @property
    def cells(self) -> tuple[Position, ...]:
        return self.safe + self.mines

    @property
    def is_reduced(self) -> bool:
        """Whether its pattern shows only once the known mines are taken off the numbers."""
        return self.pattern not in (None, Pattern.BASIC, Pattern.COUNTING) and any(self.given.values())

    @property
    def pattern_name(self) -> str | None:
        return self.pattern and ("reduced " if self.is_reduced else "") + self.pattern

    @property
    def is_by_rule(self) -> bool:
        """Whether the pattern's rule is the whole argument, as it is for walls, corners and 1>2<1."""
        return len(self.numbers) > 2 and self.kind <= ProofKind.CONTRADICTION and not self.contradiction


def prove(advice: Advice, shapes_first: bool = True) -> Iterator[Proof]:
    """Proofs of all the advice's certain cells, each after those that it rests on. Worked out on demand."""
    return _Prover(advice).proofs(shapes_first)


class _Prover:
    def __init__(self, advice: Advice) -> None:
        self.board = advice.board
        self.frontier = Frontier(self.board)
        self.unproven = dict.fromkeys(advice.safe, False) | dict.fromkeys(advice.certain_mines, True)
        # Each simple search, in the order of preference, with the numbers that have changed since it looked.
        searches = self._by_one, self._by_shape, self._by_two, self._by_split_two
        self.waiting = {search: deque(self.frontier.around) for search in searches}
        self.trim_budget = _TRIM_BUDGET

    def proofs(self, shapes_first: bool) -> Iterator[Proof]:
        for number in self.frontier.around if shapes_first else ():
            if proof := self._by_pattern([patterns.match_shape(self.frontier, number)]):
                yield self._settled(proof)
        yield from self._simple_proofs()
        for harder in (self._by_contradiction, self._by_group, self._by_total):
            if self.unproven:
                for proof in harder():
                    yield self._settled(proof)
                    yield from self._simple_proofs()

    def _simple_proofs(self) -> Iterator[Proof]:
        while self.unproven and (search := next(filter(self.waiting.get, self.waiting), None)):
            number = self.waiting[search].popleft()
            if self.frontier.unknown(number) and (proof := search(number)):
                yield self._settled(proof)
                self.waiting[search].append(number)  # it may be part of another

    def _settled(self, proof: Proof) -> Proof:
        for cells, mine in ((proof.safe, False), (proof.mines, True)):
            for cell in cells:
                self.frontier.known[cell] = mine
                self.unproven.pop(cell, None)
                for numbers in self.waiting.values():
                    numbers += self.frontier.touching[cell]
        return proof

    def _by_one(self, number: Position) -> Proof | None:
        cells, need = self.frontier.unknown(number), self.frontier.need(number)
        if 0 < need < len(cells):
            return None
        # A full number rests on its mines alone, a hungry one on its safe cells alone.
        given = {cell: mine for cell, mine in self._given([number]).items() if mine == (need == 0)}
        safe, mines = ((), tuple(cells)) if need else (tuple(cells), ())
        return Proof(ProofKind.ONE_NUMBER, safe, mines, (number,), given, pattern=Pattern.BASIC)

    def _by_shape(self, number: Position) -> Proof | None:
        nearby = [number, *self.frontier.partners(number)]
        return self._by_pattern(patterns.match_shape(self.frontier, each) for each in nearby)

    def _by_split_two(self, number: Position) -> Proof | None:
        nearby = [number, *self.frontier.partners(number)]
        return self._by_pattern(patterns.match_split_two(self.frontier, each) for each in nearby)

    def _by_pattern(self, matches: Iterable[Match | None]) -> Proof | None:
        if not (match := next(filter(None, matches), None)):
            return None
        kind = ProofKind.TWO_NUMBERS if match.pattern in patterns.WALLS else ProofKind.CONTRADICTION
        safe = tuple(cell for cell, mine in match.settled.items() if not mine)
        mines = tuple(cell for cell, mine in match.settled.items() if mine)
        return Proof(kind, safe, mines, match.numbers, self._given(match.numbers), pattern=match.pattern)

    def _by_two(self, number: Position) -> Proof | None:
        """If one's own cells just cover its extra need, they are mines, and the other's own are safe."""
        frontier = self.frontier
        for partner in frontier.partners(number):
            for less, more in ((number, partner), (partner, number)):
                of_less, of_more = frontier.unknown(less), frontier.unknown(more)
                safe = tuple(cell for cell in of_less if cell not in of_more)
                mines = tuple(cell for cell in of_more if cell not in of_less)
                if (safe or mines) and frontier.need(more) - frontier.need(less) == len(mines):
                    given, pattern = self._given([less, more]), patterns.name_pair(frontier, less, more)
                    return Proof(ProofKind.TWO_NUMBERS, safe, mines, (less, more), given, pattern=pattern)
        return None

    def _by_contradiction(self) -> Iterator[Proof]:
        """Shortest first, and again for as long as one opens the way for another."""
        while True:
            found = []
            try:
                for cell, mine in self.unproven.items():
                    if contradiction := self.frontier.contradict(cell, not mine):
                        used = [step.number for step in contradiction.steps if step.number]
                        numbers = dict.fromkeys([*used, contradiction.broken])
                        found.append(self._proof(ProofKind.CONTRADICTION, [cell], numbers, contradiction))
            except OverBudget:
                pass
            if not found:
                return
            found.sort(key=lambda proof: len(proof.numbers))
            yield from (proof for proof in found if proof.cells[0] in self.unproven)

    def _by_group(self) -> Iterator[Proof]:
        risks = mine_probabilities(self.board.with_total(None))
        targets = [cell for cell in self.unproven if risks[cell] in (0, 1)]
        try:
            for cell in targets:
                if cell not in self.unproven:
                    continue
                if group := self.frontier.smallest_group(cell, not self.unproven[cell]):
                    yield self._proof(ProofKind.GROUP, [cell], group)
                    yield from self._by_contradiction()
        except OverBudget:
            pass
        # Too wide to trim: the engine's count over all the numbers is the proof.
        if rest := [cell for cell in targets if cell in self.unproven]:
            yield self._proof(ProofKind.GROUP, rest, self._unmet())

    def _by_total(self) -> Iterator[Proof]:
        # Cells that touch no number are all alike, so one proof serves them all.
        if outside := [cell for cell in self.unproven if not self.frontier.touching[cell]]:
            yield self._proof(ProofKind.TOTAL, outside, self._needed_with_total(outside[0]))
        while self.unproven:
            cell, *others = self.unproven
            numbers = self._needed_with_total(cell)
            if not numbers or len(numbers) > _MOST_TRIMMED:
                yield self._proof(ProofKind.TOTAL, [cell, *others], numbers)
            else:
                yield self._proof(ProofKind.TOTAL, [cell], numbers)
                yield from self._by_contradiction()

    def _needed_with_total(self, cell: Position) -> list[Position]:
        """The numbers without which the total would not settle a cell."""
        numbers = self._unmet()
        self.trim_budget -= len(numbers) * self.board.cells.size
        if len(numbers) > _MOST_TRIMMED or self.trim_budget < 0:
            return numbers
        cells = np.where(self.board.opened, Cell.UNKNOWN_NUMBER, Cell.COVERED).astype(np.int8)
        for other, mine in (self.frontier.known | {cell: not self.unproven[cell]}).items():
            cells[other] = Cell.MINE if mine else Cell.UNKNOWN_NUMBER
        for number in numbers:
            cells[number] = self.board.cells[number]
        for number in numbers:
            cells[number] = Cell.UNKNOWN_NUMBER
            if obeys_rules(Board(cells, self.board.mines)):
                cells[number] = self.board.cells[number]
        return [number for number in numbers if cells[number] != Cell.UNKNOWN_NUMBER]

    def _unmet(self) -> list[Position]:
        return [number for number in self.frontier.around if self.frontier.unknown(number)]

    def _given(self, numbers: Iterable[Position]) -> dict[Position, bool]:
        known = self.frontier.known
        return {
            cell: known[cell] for number in numbers for cell in self.frontier.around[number] if cell in known
        }

    def _proof(
        self,
        kind: ProofKind,
        cells: list[Position],
        numbers: Iterable[Position],
        contradiction: Contradiction | None = None,
    ) -> Proof:
        numbers = tuple(numbers)
        safe = tuple(cell for cell in cells if not self.unproven[cell])
        mines = tuple(cell for cell in cells if self.unproven[cell])
        if kind == ProofKind.TOTAL:
            return Proof(kind, safe, mines, numbers, dict(self.frontier.known), pattern=Pattern.COUNTING)
        pattern = patterns.name_contradiction(self.frontier, numbers) if contradiction else None
        return Proof(kind, safe, mines, numbers, self._given(numbers), contradiction, pattern)
