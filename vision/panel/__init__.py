"""What stands round the board."""

from vision.panel.buttons import face_area, find_face
from vision.panel.counter import Counter, has_red_panel, read_counter, total_from
from vision.panel.message import Message
from vision.panel.ocr import load_ocr
from vision.panel.panel import Panel
from vision.panel.total import total_by_flag

__all__ = [
    "Counter",
    "Message",
    "Panel",
    "face_area",
    "find_face",
    "has_red_panel",
    "load_ocr",
    "read_counter",
    "total_by_flag",
    "total_from",
]
