"""Evidence from the cell model, which knows glyphs of all kinds but cannot tell covered from blank."""

from __future__ import annotations

import numpy as np

from templates.cell_model import CLASSES, MODEL, prepared
from vision import networks
from vision.cells.cut import Images
from vision.cells.groups import PART
from vision.cells.masks import COVERED, CROSSED_FLAG, FLAG, MINE, UNKNOWN_NUMBER, UNREADABLE
from vision.cells.outline import Floats
from vision.evidence.scores import SYMBOLS, UNKNOWN_PICTURE, Scores, no_scores, softmax
from vision.thresholds import LEAST_SCORE

PLAIN, PICTURE, HIDDEN = map(CLASSES.index, ("plain", "picture", "hidden"))
SAME_INPUT = 0.12
"""In standard deviations. Two digits in one font differ by 0.5 or more."""
RARE_USE, CROSS_FOR_MINE = 0.005, 0.05
BATCH = 8
"""OpenCV plans the network anew for each size of batch, so all have this one."""


def classify(images: Images) -> Floats:
    """`[image, class]`: the chance of each of the model's classes."""
    parts = (images[start : start + PART] for start in range(0, len(images), PART))
    return np.concatenate([_classify(prepared(part)) for part in parts])


def _classify(planes: Floats) -> Floats:
    # Cells that differ only in their lighting are the same to the model, which is the slowest step.
    small = planes[:, :, 1::2, 1::2].reshape(len(planes), -1)
    lengths = (small**2).sum(axis=1)
    first = (lengths[:, None] + lengths - 2 * small @ small.T < SAME_INPUT**2 * small.shape[1]).argmax(axis=1)
    different, which = np.unique(first, return_inverse=True)
    planes = np.pad(planes[different], ((0, -len(different) % BATCH), (0, 0), (0, 0), (0, 0)))
    results = [networks.run(MODEL, planes[start : start + BATCH]) for start in range(0, len(planes), BATCH)]
    return softmax(np.concatenate(results))[which]


def network_scores(images: Images) -> tuple[Scores, Floats]:
    """The scores, and each image's log-odds of being a bare tile."""
    seen = classify(images)
    plain, picture = seen[:, PLAIN], seen[:, PICTURE:].sum(axis=1)
    likely = no_scores(len(images))
    likely[:, SYMBOLS] = seen[:, : len(SYMBOLS)]
    likely[:, 0] += plain
    likely[:, COVERED] = plain
    likely[:, UNREADABLE] = seen[:, HIDDEN]
    # Some games draw a bomb for a flag, a dot for a number, or a cross for the mine that was hit.
    likely[:, [FLAG, UNKNOWN_NUMBER]] += RARE_USE * likely[:, MINE, None]
    likely[:, MINE] += CROSS_FOR_MINE * likely[:, CROSSED_FLAG]
    likely += picture[:, None] * np.exp(UNKNOWN_PICTURE)
    least = np.exp(LEAST_SCORE)
    return np.log(likely + least, dtype=np.float32), np.log((plain + least) / (1 - plain + least))
