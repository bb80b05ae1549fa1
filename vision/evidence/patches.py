"""What the numbers round a patch of bare cells say of it.

A blank has no covered cell beside it, so a patch is all one or all the other. It is covered if the
numbers round it need its mines or flags touch it, and likely blank if numbers ring it and need none.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.cells.groups import Indices
from vision.cells.masks import UNKNOWN_NUMBER, Cells, Mask, around
from vision.thresholds import NEEDED_SHARE


def judge_patches(plain: Mask, cells: Cells, marks: Mask) -> tuple[Mask, Mask]:
    """The cells of the patches that must be covered, and of those that are ringed like an opening.

    `cells` holds the numbers, and says which other cells are taken to be open.
    """
    count, labels = cv2.connectedComponents(plain.view(np.uint8), connectivity=4)
    patches, numbers = labels.astype(np.intp), cells < UNKNOWN_NUMBER
    if not numbers.any():
        return plain, np.zeros_like(plain)

    def by_patch(where: Indices, weights: np.ndarray) -> np.ndarray:
        return np.bincount(where.ravel(), weights.ravel(), count)

    # For each number and each neighbour: would the number lack room, were that neighbour's patch blank?
    beside = sliding_window_view(np.pad(patches, 1), (3, 3))[numbers].reshape(-1, 9)
    same = (beside[:, :, None] == beside[:, None]).sum(axis=2)
    short = around(cells > UNKNOWN_NUMBER)[numbers][:, None].astype(int) - same < cells[numbers][:, None]
    touching, wanting = by_patch(beside, 1 / same), by_patch(beside, short / same)
    border, by_marks, by_numbers = (
        by_patch(patches, around(kind, diagonals=False)) for kind in (~plain, marks, numbers)
    )
    shut = (wanting > NEEDED_SHARE * touching) | (by_marks > NEEDED_SHARE * border)
    ringed = ~shut & (by_numbers > border / 2)
    return plain & shut[patches], plain & ringed[patches]
