"""Where the user's own files live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Holds learned skins and bug reports. `MINESWEEPER_BOT_DATA` moves it."""
    return Path(os.environ.get("MINESWEEPER_BOT_DATA") or user_data_path("minesweeper-bot", appauthor=False))
