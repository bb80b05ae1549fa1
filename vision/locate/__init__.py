"""Finds grids of cells in a picture, knowing nothing of any game's look."""

from vision.locate.match import match_tiles
from vision.locate.search import Sighting, find_grids, find_region, glances, look_closely
from vision.locate.sides import settle_sides

__all__ = ["Sighting", "find_grids", "find_region", "glances", "look_closely", "match_tiles", "settle_sides"]
