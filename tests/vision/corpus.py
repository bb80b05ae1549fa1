"""The labelled screenshots of the reference corpus."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tests import needs
from vision import NoBoard, load_picture, read_board
from vision.labels import CheckResult, Comparison, judge, label_path, load_label, load_table
from vision.reader import find_board


@dataclass(frozen=True)
class Sample:
    path: Path

    @property
    def name(self):
        return self.path.stem

    @property
    def picture(self):
        return load_picture(self.path)

    @property
    def label(self):
        return load_label(label_path(self.path))


def samples(folder):
    paths = sorted(needs.shared(f"screenshots/{folder}").iterdir())
    return [Sample(path) for path in paths if path.suffix in (".png", ".jpg", ".webp")]


def named(folder, name):
    return next(sample for sample in samples(folder) if sample.name == name)


def own(name):
    """One of the captures that ship with the project."""
    return Sample(needs.ROOT / "tests/screenshots" / f"{name}.png")


def labelled(folder, state=None):
    return [sample for sample in samples(folder) if state in (None, sample.label.state)]


def comparison_of(picture, label, skins=None):
    try:
        reading = read_board(picture, skins)
    except NoBoard as refusal:
        return Comparison(CheckResult.MISS, (str(refusal),))
    return judge(label, reading.board, reading.state)


def totals_read():
    """Counts the totals read right, wrongly and not at all, in unfinished games that no skin describes."""
    counts = Counter()
    for each in labelled("wild") + labelled("unfamiliar"):
        table = load_table(label_path(each.path))
        shown = table.get("mines_shown", table["counter"] is not None) and table["mines"] is not None
        if shown and table["state"] in ("fresh", "playing"):
            board = find_board(each.picture).board
            right = "right" if board.mines == table["mines"] else "wrong"
            counts[{"read": right, "assumed": f"assumed {right}", "none": "none"}[board.source]] += 1
    return counts
