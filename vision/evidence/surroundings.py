"""Evidence from the board itself, for a look that no skin describes.

No glyph says whether a bare tile is covered or blank, but the numbers round its patch often do. That
shows what covered and open tiles look like in this game, and so speaks for every other cell too. In the
same way, a picture or a colour that lies only on proven mines is a flag or a mine, whatever it shows.
"""

from __future__ import annotations

import numpy as np

from vision.cells.distances import ink_distances, shaded_distances, sketch_distances, tile_distances
from vision.cells.groups import CellGroups
from vision.cells.masks import (
    COVERED,
    FLAG,
    MINE,
    QUESTION,
    UNKNOWN_NUMBER,
    UNREADABLE,
    Cells,
    Mask,
    around,
    without_edge_numbers,
)
from vision.cells.outline import Floats
from vision.evidence.patches import judge_patches
from vision.evidence.scores import DIGITS, MARKS, UNKNOWN_PICTURE, Scores, by_distance, no_scores
from vision.rules import deduce, fits_numbers
from vision.thresholds import (
    BY_PLACE,
    CLEAR_LEAD,
    FEW_HIDDEN,
    LEAST_SCORE,
    NEIGHBOURING_TILE,
    OTHER_INK,
    UNKNOWN_TILE,
    UNREADABLE_SCORE,
)

FLAG_IN_SIGHT = 1.0
"""The score of a flag on which the model and the templates agree."""


def surroundings_scores(groups: CellGroups, so_far: Scores) -> Scores:
    """`so_far` is the sum of the other sources, which says where the numbers and the marks are."""
    likeliest = so_far.argmax(axis=1).astype(np.int8)
    plain, counts = groups.plain, groups.count()
    runner_up, best = np.sort(so_far, axis=1)[:, -2:].T
    numbers = ~plain & (likeliest < UNKNOWN_NUMBER) & (best - runner_up > 2 * CLEAR_LEAD)
    marks = ~plain & (likeliest >= FLAG) & (likeliest <= MINE)
    cells = np.where(numbers, likeliest, UNREADABLE).astype(np.int8)[groups.index]
    cells = without_edge_numbers(cells, groups.open_sides)
    apart = tile_distances(groups.features, groups.features)
    apart = np.minimum(apart, apart.T)
    # In a terminal all cells have one tile, and a character tells the covered from the blank.
    if (typed := plain & ~groups.features.plain).any():
        by_sketch = NEIGHBOURING_TILE * sketch_distances(groups.features.sketch, groups.features.sketch)
        apart = np.where(
            plain & plain[:, None] & (typed | typed[:, None]), np.maximum(apart, by_sketch), apart
        )
    to_open = _nearest(apart, numbers)
    known = plain & (so_far[:, COVERED] - so_far[:, 0] > 1)
    shut, ringed = _by_patch(groups, cells, marks, to_open, known)
    lined = groups.count(groups.seamless) <= counts / 2
    covered = _covered_look(groups, shut & lined, known)
    flags = marks & (likeliest != MINE) & (to_open > NEIGHBOURING_TILE)
    to_covered = _nearest(apart, covered if covered.any() else flags)

    scores = no_scores(len(groups))
    # The more cells a look has in ringed patches, the less likely that none of them is a mine by chance.
    scores[:, COVERED] = by_distance(to_covered) - np.minimum(0.2 * counts * ringed, BY_PLACE)
    scores[:, 0] = np.maximum(by_distance(to_open), np.where(ringed & ~covered, -1, LEAST_SCORE))
    scores[covered, 0] -= BY_PLACE
    if len(groups) == 1:  # no game is all blanks, though a ring on its tile may pass for a 0
        scores[:, 0] = LEAST_SCORE
    if counts[numbers & (likeliest == 0)].sum() > 1:  # the game draws its zeros
        scores[:, 0], scores[:, COVERED] = LEAST_SCORE, by_distance(to_covered)
    # A night light can turn a blue digit as black as its tile. Such cells lie scattered, like no window.
    scattered = (counts >= 8) & (
        groups.count(around(shut[groups.index] & ~covered[groups.index], diagonals=False)) < counts
    )
    faded = shut & ~covered & scattered & (to_open < NEIGHBOURING_TILE / 2) & (to_covered > NEIGHBOURING_TILE)
    scores[faded, UNKNOWN_NUMBER] = -so_far[faded, UNKNOWN_NUMBER] - CLEAR_LEAD
    scores[~plain] = _by_tile(to_open, to_covered, counts * numbers)[~plain]
    scores[_other_flags(groups, likeliest, apart) & ~plain & ~numbers, QUESTION] -= LEAST_SCORE

    cells[(ringed & (scores[:, 0] > scores[:, COVERED] + 1))[groups.index]] = 0
    coloured = (
        plain & lined & ~ringed & (counts > 1) & (np.minimum(to_open, to_covered) > 2 * NEIGHBOURING_TILE)
    )
    # A third colour is a symbol too, so it starts where an unknown picture does.
    coloured &= best < BY_PLACE  # unless a skin knows it
    scores[coloured] = UNKNOWN_PICTURE - so_far[coloured]
    # A game has one flag. Where that is plain to see, any other picture on mines is a mine.
    if so_far[flag := int(so_far[:, FLAG].argmax()), FLAG] > FLAG_IN_SIGHT:
        sketches = groups.features.sketch
        unlike = (sketch_distances(sketches, sketches[[flag]])[:, 0] > 2) & (counts > 2)
        scores[unlike & (~plain | coloured) & (so_far[:, FLAG] < 0), FLAG] += LEAST_SCORE
    return scores + _by_place(groups, cells, ~plain & ~numbers, coloured)


def strange_blanks(groups: CellGroups, so_far: Scores) -> Mask:
    """The bare groups that a skin does not know, but that have the tile of the numbers which ring them.

    A clone may copy a game's covered tile and digits exactly, and draw its open tile otherwise.
    """
    strange = groups.plain & (so_far[:, :UNREADABLE].max(axis=1) < UNREADABLE_SCORE)
    if not strange.any():
        return strange
    glyphs = so_far[:, :UNREADABLE].argmax(axis=1).astype(np.int8)
    numbers = ~groups.plain & (glyphs < UNKNOWN_NUMBER)
    cells = np.where(numbers, glyphs, UNREADABLE).astype(np.int8)[groups.index]
    ringed = judge_patches(strange[groups.index], cells, np.zeros_like(cells, bool))[1] & ~groups.seamless
    to_open = _nearest(tile_distances(groups.features, groups.features), numbers)
    return (groups.count(ringed) == groups.count()) & (to_open < NEIGHBOURING_TILE)


def _nearest(apart: Floats, examples: Mask) -> Floats:
    return apart[:, examples].min(axis=1) if examples.any() else np.full(len(apart), UNKNOWN_TILE, np.float32)


def _by_patch(
    groups: CellGroups, cells: Cells, marks: Mask, to_open: Floats, known: Mask
) -> tuple[Mask, Mask]:
    """The groups that lie mostly in shut patches, and those that lie mostly in ringed ones."""
    plain, marked, half = groups.plain[groups.index], marks[groups.index], groups.count() / 2
    shut, ringed = judge_patches(plain, cells, marked)
    # An opening beside a number leaves it room for mines. Once the plainest is ruled out, others are needed.
    if (likely := groups.count(ringed) > half).any():
        plainest = _likeliest_blanks(groups, cells, likely, to_open, known)[groups.index] & ringed
        shut |= (
            judge_patches(plain & ~plainest, np.where(plainest, np.int8(UNKNOWN_NUMBER), cells), marked)[0]
            & ~plainest
        )
    return groups.count(shut) > half, groups.count(ringed & ~shut) > half


def _likeliest_blanks(groups: CellGroups, cells: Cells, ringed: Mask, to_open: Floats, known: Mask) -> Mask:
    """The ringed groups whose tile is that of the numbers, unless those cannot be the blanks.

    Some games leave their numbers on the covered tile, and give only the blanks another.
    """

    def leaves_room(blanks: Mask) -> bool:
        return not deduce(np.where(blanks[groups.index], np.int8(UNKNOWN_NUMBER), cells))[2].any()

    like_numbers = ringed & (to_open < min(to_open[ringed].min() + 0.5, NEIGHBOURING_TILE))
    others = ringed & ~like_numbers & ~known
    ruled_out = (like_numbers & known).any() or not leaves_room(like_numbers)
    if others.any() and ruled_out and leaves_room(others):
        return others
    # Where the numbers have a tile of their own, the blanks are those that have opened the most of them.
    beside = groups.count(around(cells < UNKNOWN_NUMBER)) * others
    widest = np.arange(len(groups)) == beside.argmax()
    return widest if beside.any() and not like_numbers.any() and leaves_room(widest) else like_numbers


def _covered_look(groups: CellGroups, shut: Mask, known: Mask) -> Mask:
    """The groups with the covered tile: those `known`, or else the commonest shut one, and their like."""
    covered = known.copy()
    alike = shaded_distances(groups.features) < NEIGHBOURING_TILE
    # The two colours of a chequer lie beside each other, and never beside themselves.
    index, counts = groups.index, groups.count()
    pairs = np.concatenate(
        [(index[:, 1:] * len(groups) + index[:, :-1]).ravel(), (index[1:] * len(groups) + index[:-1]).ravel()]
    )
    touching = np.bincount(pairs, minlength=len(groups) ** 2).reshape(len(groups), -1)
    alone = touching.diagonal() == 0
    alike |= (touching + touching.T > 1.5 * np.maximum(counts, counts[:, None])) & alone & alone[:, None]
    if not covered.any() and shut.any():
        covered[np.argmax(shut * (alike @ (counts * shut) + counts / 100))] = True
    while (reached := shut & ~covered & alike[covered].any(axis=0)).any():
        covered |= reached
    return covered


def _by_tile(to_open: Floats, to_covered: Floats, numbers: np.ndarray) -> Scores:
    """Numbers stand on open tiles and flags on covered ones, where the game tells the two apart."""
    scores = no_scores(len(to_open))
    on_covered = to_covered < NEIGHBOURING_TILE / 2
    if numbers @ on_covered < 0.2 * numbers.sum():
        scores[on_covered, DIGITS] -= BY_PLACE
        scores[on_covered, UNKNOWN_NUMBER] -= BY_PLACE
        scores[(to_open < NEIGHBOURING_TILE / 2) & ~on_covered, MARKS] -= BY_PLACE / 2
    return scores


def _other_flags(groups: CellGroups, likeliest: Cells, apart: Floats) -> Mask:
    """A game has one flag. A rarer mark of the same shape in another colour is its question mark."""
    flags = groups.count() * (~groups.plain & (likeliest == FLAG))
    flag, features = int(flags.argmax()), groups.features
    same_shape = (features.outline @ features.outline[flag] > 0.85) & (apart[flag] < NEIGHBOURING_TILE)
    other_ink = ink_distances(features, features.ink[[flag]])[:, 0] > 1.2 * OTHER_INK
    return same_shape & other_ink & (2 * groups.count() < flags[flag])


def _by_place(groups: CellGroups, cells: Cells, pictures: Mask, coloured: Mask) -> Scores:
    """A picture or a third colour that lies on proven mines is a mark, and one by a blank is a number."""
    scores = no_scores(len(groups))
    mines, safe, _ = deduce(cells)
    on_mines = np.clip(1.3 * groups.count(mines) - 2 * groups.count(safe), -1, 5)
    scores[:, [FLAG, MINE]] = (on_mines * (pictures | coloured))[:, None]
    # Flags follow the numbers. Only a lost game marks every mine, those that no number touches too.
    marked = (pictures | coloured)[groups.index]
    if fits_numbers(marked, cells):
        strays = groups.count(marked & (around(cells < UNKNOWN_NUMBER) == 0))
        scores[(strays > FEW_HIDDEN) & (groups.count(mines) > groups.count(safe)), MINE] += 2 * BY_PLACE
    beside_blank = groups.count(around(cells == 0, diagonals=False) > 0) > groups.count() / 4
    scores[(pictures | coloured) & beside_blank, UNKNOWN_NUMBER] += 2 * BY_PLACE
    return scores
