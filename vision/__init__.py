"""Pictures to boards and back. No screen, no mouse."""

from vision.errors import NoBoard, VisionError
from vision.pictures import load_picture
from vision.reader import Reading, read_board

__all__ = ["NoBoard", "Reading", "VisionError", "load_picture", "read_board"]
