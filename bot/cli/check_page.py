"""The page that `check --out PAGE.html` writes. It is one file, with its pictures inside."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from html import escape

from solver.board import Board, Position
from vision.grid import Picture
from vision.pictures import encode_picture

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em }
section { border-top: 1px solid #8888; padding-bottom: 1em }
h2 { font-size: 1.1em }
h2, li { overflow-wrap: anywhere }
h2 span { border-radius: 4px; color: white; background: #b3261e; padding: 0.1em 0.5em }
h2 .miss { background: #8a6100 }
ul { max-height: 12em; overflow: auto }
div { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: start; overflow-x: auto }
img { max-width: 100%; max-height: 80vh }
table { border-collapse: collapse; font: 14px monospace }
caption { font: bold 16px system-ui, sans-serif; text-align: left }
td { width: 1.3em; text-align: center; border: 1px solid #8884; padding: 0 }
th { font: 10px sans-serif; color: #888; padding: 0 2px }
td.differs { background: #b3261e; color: white; font-weight: bold }
"""


class CheckPage:
    def __init__(self) -> None:
        self._sections: list[str] = []
        self._links: list[str] = []

    def add(
        self,
        name: str,
        result: str,
        faults: Iterable[str],
        picture: Picture | None = None,
        boards: Iterable[tuple[str, Board]] = (),
        cells: Sequence[Position] = (),
    ) -> None:
        """One picture that did not pass. `boards` have a caption each, and `cells` are those that differ."""
        exhibits = [_table(caption, board, set(cells)) for caption, board in boards]
        if picture is not None:
            data = base64.b64encode(encode_picture(picture)).decode()
            exhibits.insert(0, f'<img alt="The screenshot" src="data:image/png;base64,{data}">')
        items = "".join(f"<li>{escape(fault)}</li>" for fault in faults)
        anchor = f"failure-{len(self._sections) + 1}"
        self._links.append(f'<li><a href="#{anchor}">{escape(name)}</a>: {result}</li>')
        self._sections.append(
            f'<section id="{anchor}"><h2><span class="{result}">{result}</span> {escape(name)}</h2>'
            f"<ul>{items}</ul><div>{''.join(exhibits)}</div></section>\n"
        )

    def html(self, totals: str, unlabelled: Sequence[str]) -> str:
        left_out = "".join(f"<li>{escape(name)}</li>" for name in unlabelled)
        if left_out:
            left_out = f"<section><h2>Left out, since they have no label</h2><ul>{left_out}</ul></section>"
        return (
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            f"<title>Screenshot check</title><style>{_STYLE}</style>\n"
            f"<h1>{escape(totals)}</h1>\n<ol>{''.join(self._links)}</ol>\n"
            f"{left_out}{''.join(self._sections)}</html>\n"
        )


def _table(caption: str, board: Board, differing: set[Position]) -> str:
    def cell(place: Position, symbol: str) -> str:
        return f'<td class="differs">{symbol}</td>' if place in differing else f"<td>{symbol}</td>"

    rows = ["<th></th>" + "".join(f"<th>{column + 1}</th>" for column in range(board.width))]
    for row, symbols in enumerate(board.rows):
        cells = "".join(cell((row, column), symbol) for column, symbol in enumerate(symbols))
        rows.append(f"<th>{row + 1}</th>{cells}")
    return f"<table><caption>{caption}</caption>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
