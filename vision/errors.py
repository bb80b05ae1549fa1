"""What can go wrong with a picture. Messages are meant for the person who supplied it."""


class VisionError(ValueError):
    """A picture, a label file or a skin that cannot be used."""


class NoBoard(VisionError):
    """The picture holds no whole Minesweeper board."""
