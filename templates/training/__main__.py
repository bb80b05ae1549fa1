"""Trains one of the models on drawings: python -m templates.training screen|sides|panel|line|cells|board

It needs the `train` extra, and the free fonts that docs/vision.md lists.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import cv2
import torch

from templates.training import (
    board_network,
    cell_network,
    line_network,
    panel_network,
    screen_network,
    side_network,
)
from templates.training.glyphs import GlyphPainter
from templates.training.loop import Run

TRAINERS = {
    "screen": screen_network,
    "sides": side_network,
    "panel": panel_network,
    "line": line_network,
    "cells": cell_network,
    "board": board_network,
}

parser = argparse.ArgumentParser(
    prog="python -m templates.training", description="Trains a model on drawings."
)
parser.add_argument("model", choices=TRAINERS)
parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
parser.add_argument("--steps", type=int, help="by default, enough to train from nothing")
parser.add_argument("--resume", action="store_true", help="go on from the present model, at a lower rate")
parser.add_argument("--seed", type=int, default=1, help="of the drawings")
parser.add_argument("--out", type=Path, help="the file to write, in place of the present model")
parser.add_argument("--bfloat16", action="store_true", help="quicker on a processor that has it")
args = parser.parse_args()
cv2.setNumThreads(1)
torch.manual_seed(args.seed)
trainer = TRAINERS[args.model]
run = Run(args.steps or trainer.STEPS, args.resume, args.seed, args.out, args.bfloat16)
trainer.train(GlyphPainter(args.fonts), run)
