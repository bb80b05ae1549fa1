"""What each image of a cell says by itself, whatever the game and wherever it lies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from vision.cells.cut import Images
from vision.cells.groups import CellGroups, Indices, find_leaders, group_cells
from vision.cells.masks import Mask
from vision.cells.measure import Features, measure
from vision.evidence import network
from vision.evidence.scores import Scores, mean_by_group, softmax
from vision.evidence.templates import is_clear, template_scores


@dataclass(frozen=True)
class Glyphs:
    """Every array has one entry for each image."""

    images: Images
    features: Features
    plain: Mask
    scores: Scores
    """The cell model's and the templates' together."""
    leaders: Indices

    def grouped(self, shown: Indices, open_sides: frozenset[str] = frozenset()) -> tuple[CellGroups, Scores]:
        """The groups and their scores, on a board whose cells show these images."""
        groups = replace(group_cells(self.features, self.plain, self.leaders, shown), open_sides=open_sides)
        return groups, mean_by_group(self.scores, shown, groups)


def weigh_glyphs(images: Images, earlier: Glyphs | None = None, quick: bool = False) -> Glyphs:
    """Measures and scores the images, and adds them to the earlier ones."""
    features = measure(images)
    by_outline, also_plain = template_scores(features)
    # A clear match stands in for the model's word too.
    by_model, plain = 2 * by_outline, 2 * also_plain
    if (asked := ~(quick & is_clear(features))).any():
        by_model[asked], plain[asked] = network.network_scores(images[asked])
    bare, scores, leaders = plain + also_plain > 0, by_model + by_outline, np.zeros(0, np.intp)
    features = features.with_bare_tiles(bare)
    if earlier:
        images, features = (
            np.concatenate([earlier.images, images]),
            Features.joined([earlier.features, features]),
        )
        bare, scores = np.concatenate([earlier.plain, bare]), np.concatenate([earlier.scores, scores])
        leaders = earlier.leaders
    return Glyphs(images, features, bare, scores, find_leaders(features, bare, softmax(scores), leaders))
