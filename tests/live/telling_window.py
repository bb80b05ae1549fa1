"""The bot's window, which also keeps each visible widget's text and place in a JSON file.

It imports nothing of the tests, so that Windows' Python can run it too.
"""

import json
import os
import sys
from pathlib import Path


def _texts(widget):
    kind = widget.winfo_class()
    wanted = kind.endswith("Label") or (kind in ("TButton", "TCheckbutton") and widget.instate(["!disabled"]))
    if wanted and widget.winfo_viewable():
        x, y = widget.winfo_rootx(), widget.winfo_rooty()
        yield widget.cget("text"), (x + widget.winfo_width() // 2, y + widget.winfo_height() // 2)
    for child in widget.winfo_children():
        yield from _texts(child)


def _run(file):
    from bot.desktop.current import open_tk
    from bot.gui.controller import Controller

    def tell():
        file.with_suffix(".new").write_text(json.dumps(dict(_texts(root))))
        os.replace(file.with_suffix(".new"), file)
        root.after(50, tell)

    root = open_tk()
    controller = Controller(root)
    root.after(50, tell)
    controller.run()


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
