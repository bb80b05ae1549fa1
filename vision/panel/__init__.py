"""What stands round the board."""

from vision.panel.controls import counters_near, cut_out_control, find_control, menu_controls, texts_in
from vision.panel.counter import Counter, has_red_panel, read_counter, total_from
from vision.panel.message import Message
from vision.panel.ocr import Text, load_ocr
from vision.panel.panel import Panel
from vision.panel.parts import face_area, find_face
from vision.panel.total import total_by_flag

__all__ = [
    "Counter",
    "Message",
    "Panel",
    "Text",
    "counters_near",
    "cut_out_control",
    "face_area",
    "find_control",
    "find_face",
    "has_red_panel",
    "load_ocr",
    "menu_controls",
    "read_counter",
    "texts_in",
    "total_by_flag",
    "total_from",
]
