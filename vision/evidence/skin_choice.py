"""Which skin a board has, if any fits closely. A loose likeness is no fit: it would lend wrong habits."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vision.cells.distances import face_distances, rim_distances
from vision.cells.groups import CellGroups
from vision.cells.masks import COVERED, MINE, UNKNOWN_NUMBER, Cells
from vision.cells.measure import Features
from vision.cells.outline import Floats
from vision.evidence.context import context_scores
from vision.evidence.palette import Palette, palette_of
from vision.evidence.scores import BARE, Scores, by_distance
from vision.skins.skin import Skin
from vision.thresholds import (
    CLEAR_LEAD,
    CLOSE_FIT,
    FEW_HIDDEN,
    OTHER_INK,
    OWN_FIT,
    SAME_INK,
    UNREADABLE_SCORE,
)

GAMMAS = np.exp(np.linspace(-0.36, 0.36, 13))
SAMPLE = 61
OTHER_PANEL = 0.6
LEARNED_FIRST = 0.1


@dataclass(frozen=True)
class Match:
    skin: Skin
    palette: Palette
    """In the picture's own tones."""
    distance: float


def fitting_skins(
    groups: CellGroups, scores: Scores, red_panel: bool | None, skins: Iterable[Skin]
) -> list[Match]:
    """The best first. `scores` are by the glyphs alone. A learned skin beats one that fits as well."""
    cells, begun = groups.index.ravel(), not groups.plain.all()
    chosen, sample = np.unique(cells[np.linspace(0, len(cells) - 1, SAMPLE).astype(int)], return_inverse=True)
    sampled, likeliest, matches = groups.features[chosen], scores.argmax(axis=1).astype(np.int8), []
    for skin in skins:
        other_panel = None not in (red_panel, skin.look.red_panel) and red_panel != skin.look.red_panel
        for theme in skin.look.themes:
            palette, distance = _fit_tones(palette_of(theme), sampled, sample, begun)
            distance += OTHER_PANEL * other_panel
            limit = OWN_FIT if theme.examples and theme.digits else CLOSE_FIT
            if distance <= limit and (distance := distance + _by_digits(palette, groups, likeliest)) <= limit:
                matches.append(Match(skin, palette, distance))
    return sorted(matches, key=lambda match: match.distance - LEARNED_FIRST * match.skin.learned)


def agrees(match: Match, groups: CellGroups, scores: Scores) -> bool:
    """Whether the skin allows what the board itself says of its bare tiles. A look-alike shares only some."""
    if groups.plain.all() and len(groups) > 1:  # With no number in sight, an odd tile may be anything.
        return True
    in_context, hidden, _ = context_scores(groups, scores)
    blank, covered = in_context[:, BARE].T
    fits = by_distance(match.palette.tile_distances(groups.features))
    said, other = np.where(blank > covered, fits[:, BARE].T, fits[:, BARE[::-1]].T)
    said = np.maximum(said, fits[:, UNKNOWN_NUMBER])  # Google floods a won board.
    denied = groups.plain & (np.abs(blank - covered) > 3 * CLEAR_LEAD)
    denied &= said < np.maximum(other, UNREADABLE_SCORE) + CLEAR_LEAD
    return bool(groups.count(~hidden)[denied].sum() <= FEW_HIDDEN)


def _fit_tones(palette: Palette, cells: Features, sample: np.ndarray, begun: bool) -> tuple[Palette, float]:
    """The palette at the gamma and brightness that suit the tiles best, and how far off they still are."""
    theme = palette.theme
    tones = [(gamma, 1.0) for gamma in GAMMAS.tolist()]
    if theme.brightness[0] < theme.brightness[1]:
        tones += [(1.0, gain) for gain in np.geomspace(*theme.brightness, 16).tolist()]
    gammas, gains = np.array(tones, np.float32).T[:, :, None, None]
    faces = 255 * (palette.faces * gains / 255) ** gammas
    if not faces.size:
        return palette, np.inf
    by_face = face_distances(cells.face, faces.reshape(-1, 3)).reshape(len(cells), 1, len(tones), -1)
    if not palette.glyphs and _usual(by_face.min(axis=3)[sample]).min() > CLOSE_FIT:
        return palette, np.inf
    edges = np.geomspace(*theme.edges, 9 if theme.edges[0] < theme.edges[1] else 1, dtype=np.float32)
    rims = (palette.rims * gains * edges[:, None, None, None]).reshape(-1, 2)
    by_rim = rim_distances(cells.rim, rims, theme.rim_slack).reshape(len(cells), len(edges), len(tones), -1)
    rare = np.float32(2) * (palette.tile_meanings >= MINE)  # no board is mostly mines
    rare += np.float32(99) * (palette.tile_meanings == 0) * (not begun)  # nor all blanks
    nearest = np.sqrt((by_face**2 + by_rim**2 + rare).min(axis=3))
    drawn = palette.glyph_distances(cells).min(axis=1)  # a picture may hide its tile
    nearest = np.minimum(nearest, np.where((drawn <= 1) & ~cells.plain, drawn, np.inf)[:, None, None])
    distances = (
        _usual(nearest[sample]) + 1.2 * np.abs(np.log(gammas.ravel())) + 0.25 * np.abs(np.log(edges))[:, None]
    )
    edge, tone = np.unravel_index(distances.argmin(), distances.shape)
    gamma, gain = tones[tone]
    return palette.toned(gamma, gain, gain * float(edges[edge])), float(distances[edge, tone])


def _usual(distances: Floats) -> Floats:
    """The mean over cells, less the worst fifth: mines, a dialog or tiles that the skin has not met."""
    return np.sort(np.minimum(distances, 6.4), axis=0)[: SAMPLE * 4 // 5].mean(axis=0)


def _by_digits(palette: Palette, groups: CellGroups, likeliest: Cells) -> float:
    """How far the digits speak against a palette whose tiles fit: by their tile, height, ink and shape."""
    chosen = (likeliest >= 1) & (likeliest <= 8) & ~groups.plain & ~groups.features.plain
    if groups.count()[chosen].sum() < 2 or not palette.theme.digits:  # A lone one may be any picture.
        return 0
    digits, numbers, counts = groups.features[chosen], likeliest[chosen], groups.count()[chosen]
    each = np.arange(len(digits)), numbers
    tiles, inks, glyphs = (
        palette.tile_distances(digits),
        palette.ink_distances(digits),
        palette.glyph_distances(digits),
    )
    against = 2.0 * (np.isfinite(tiles[:, 0]) & (tiles[:, COVERED] + 2.5 < tiles[:, 0]))
    against += np.isfinite(inks[each]) * np.interp(inks[each], (1.2 * SAME_INK, OTHER_INK), (0, 2))
    against += np.isfinite(glyphs[each]) * np.interp(glyphs[each], (1, 2), (0, 2))
    grey = np.array(
        [
            np.ptp(palette.inks[palette.ink_meanings == number], axis=1).max(initial=0) < 25
            for number in numbers
        ]
    )
    against += 1.0 * (
        np.isfinite(inks[each]) & grey & (np.ptp(digits.ink, axis=1) > 45 + 0.3 * np.ptp(digits.face, axis=1))
    )
    if height := palette.theme.digit_height:
        against += np.interp(np.abs(digits.size[:, 1] - height), (0.06, 0.16), (0, 1.6))
    # Each digit has the same say however common it is, since all games make their 1 blue.
    totals = np.bincount(numbers, counts)[numbers]
    weights = counts / totals * np.minimum(totals, 3)
    return float(against @ weights / max(weights.sum(), 3))
