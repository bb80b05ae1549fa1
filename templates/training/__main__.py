"""Trains one of the two models on drawings: python -m templates.training screen|cells

It needs the `train` extra, and the free fonts that docs/vision.md lists.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import torch

from templates.training import cell_network, screen_network
from templates.training.glyphs import GlyphPainter

parser = argparse.ArgumentParser(
    prog="python -m templates.training", description="Trains a model on drawings."
)
parser.add_argument("model", choices=("screen", "cells"))
parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
parser.add_argument("--steps", type=int, help="by default, enough to train from nothing")
parser.add_argument("--resume", action="store_true", help="go on from the present model, at a lower rate")
parser.add_argument("--seed", type=int, default=1, help="of the drawings")
parser.add_argument("--out", type=Path, help="the file to write, in place of the present model")
parser.add_argument("--bfloat16", action="store_true", help="quicker on a processor that has it")
args = parser.parse_args()
cv2.setNumThreads(1)
torch.manual_seed(args.seed)
trainer = cell_network if args.model == "cells" else screen_network
trainer.train(
    GlyphPainter(args.fonts), args.steps or trainer.STEPS, args.resume, args.seed, args.out, args.bfloat16
)
