"""Trains one of the two models on drawings: python -m templates.training screen|cells

It needs the `train` extra, and the free fonts that docs/vision.md lists.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from templates.training import cell_network, screen_network
from templates.training.glyphs import GlyphPainter

parser = argparse.ArgumentParser(
    prog="python -m templates.training", description="Trains a model on drawings."
)
parser.add_argument("model", choices=("screen", "cells"))
parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
parser.add_argument("--steps", type=int, default=screen_network.STEPS, help="for the screen model")
parser.add_argument("--checkpoint", type=Path, help="the screen model's weights, to go on from and to keep")
parser.add_argument("--seed", type=int, default=1, help="of the screens")
args = parser.parse_args()
if args.model == "cells":
    cell_network.main(args.fonts)
else:
    screen_network.train(GlyphPainter(args.fonts), args.steps, args.checkpoint, args.seed)
