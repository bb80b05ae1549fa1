"""What stands round the board."""

from vision.panel.controls import cut_out_control, find_control
from vision.panel.counter import Counter, has_red_panel, read_counter, total_from
from vision.panel.ocr import Text, load_ocr
from vision.panel.panel import Panel, counters_near, texts_in
from vision.panel.parts import face_area, find_face
from vision.panel.total import total_by_flag
from vision.panel.words import captions, ending_in, is_about_something_else, names_the_game, pieces, says

__all__ = [
    "Counter",
    "Panel",
    "Text",
    "captions",
    "counters_near",
    "cut_out_control",
    "ending_in",
    "face_area",
    "find_control",
    "find_face",
    "has_red_panel",
    "is_about_something_else",
    "load_ocr",
    "names_the_game",
    "pieces",
    "read_counter",
    "says",
    "texts_in",
    "total_by_flag",
    "total_from",
]
