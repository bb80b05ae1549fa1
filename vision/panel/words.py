"""What a text says, by the lists in `templates/words.toml`."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from statistics import median

from solver.board import State
from vision.panel.ocr import Text

UNDECOMPOSED = str.maketrans("\u0142\u0131\u00df\u0111\u00f8\u2019", "lisdo'")
"""The letters that have no accent to take off, and the curly apostrophe."""
CLAUSE = re.compile(r"[^.,:;!?|()\[\]\d]+")
LABELS = ("mines", "flags", "other")
GAME_WORDS = (*LABELS, "name", "won", "restart", "asks")
LONGEST_UNSPACED = 6
"""Chinese and Japanese have no spaces to tell words by, so an ending may have so many more characters."""


@cache
def _phrases() -> dict[str, list[str]]:
    """Of each kind, plain and without spaces."""
    table = tomllib.loads((files("templates") / "words.toml").read_text("utf-8"))
    return {kind: [_plain(phrase).replace(" ", "") for phrase in phrases] for kind, phrases in table.items()}


def _find(phrase: str, plain: str) -> re.Match[str] | None:
    if len(phrase) > 4 and not phrase.isascii():  # Small kana are often misread, so one character may be.
        return re.search("|".join(f"{phrase[:at]}.{phrase[at + 1 :]}" for at in range(len(phrase))), plain)
    if phrase not in plain.replace(" ", ""):
        return None
    letters = " ?".join(map(re.escape, phrase))
    is_word = phrase.isascii() and phrase[0].isalpha()
    return re.search(f"(?<![a-z]){letters}(?!'?[a-z])" if is_word else letters, plain)


def _plain(words: str) -> str:
    """In lower case and without accents, with every character in its place."""
    return "".join(unicodedata.normalize("NFKD", letter.lower())[0] for letter in words).translate(
        UNDECOMPOSED
    )


@lru_cache(maxsize=4096)  # Each number on a page asks about every text.
def says(words: str, *kinds: str) -> bool:
    """Whether a phrase of one of these kinds is among the words."""
    plain = _plain(words)
    return any(_find(phrase, plain) for kind in kinds for phrase in _phrases()[kind])


def captions(texts: list[Text], kind: str) -> list[Text]:
    """The phrases of this kind that stand by themselves, as on a button, in the order of the list."""
    clauses = {each: _plain(each.words) for text in texts for part in pieces(text) for each in _clauses(part)}
    allowed, found = ("round_controls", "start", "easy", "medium", "hard"), {}
    for phrase in _phrases()[kind]:
        for clause, plain in clauses.items():
            # An icon beside the caption is often read as a letter.
            if (
                clause not in found
                and (match := _find(phrase, plain))
                and len(_other_letters(match, *allowed)) < 2
            ):
                found[clause] = clause.part(*match.span())
    return list(found.values())


def pieces(text: Text) -> list[Text]:
    """A line split where it has wide gaps, since it may run across several buttons or counters."""
    places = [at for at, letter in enumerate(text.words) if not letter.isspace()]
    if len(places) != len(text.middles):
        return [text]
    steps = [right - left for left, right in pairwise(text.middles)]
    # In a terminal's font, one space makes two steps.
    wide = max(1.25 * text.box.height, 2.5 * median(steps) if len(steps) > 4 else 0)
    starts = [0, *(at for at, step in zip(places[1:], steps, strict=True) if step > wide), len(text.words)]
    return [text] if len(starts) == 2 else [text.part(start, end) for start, end in pairwise(starts)]


def ending_in(texts: list[Text]) -> State | None:
    """How the texts say that the game has ended. "Connection lost" and "71 mines to win" say nothing."""
    lines = [text for text in texts if not _is_a_tally(text.words)]
    said = [State(kind) for kind in ("won", "lost", "over") if _states(lines, kind)]
    if not said and _states(lines, "praise") and not is_about_something_else(texts):
        return State.WON
    return State.OVER if State.WON in said and State.LOST in said else next(iter(said), None)


def is_about_something_else(texts: list[Text]) -> bool:
    """Whether there is a sentence without one of the words that a game uses."""
    sentences = [sentence for text in texts for sentence in re.split(r"[.!?]", text.words)]
    sentences = [words for words in sentences if len(re.findall(r"[^\W\d]{2,}", words)) > 3]
    return any(not says(words, *GAME_WORDS) for words in sentences)


def names_the_game(words: str) -> bool:
    return says(words, "name") and not is_about_a_file(words)


def is_about_a_file(words: str) -> bool:
    """A terminal or an editor beside the grid may name this very program."""
    return re.search(r"[$/\\>~_]|\.\w|bot\b|\bboard\b", words, re.IGNORECASE) is not None


def _states(texts: list[Text], kind: str) -> bool:
    # A heading's spaces often get lost, as in "YOUWIN", and its square O passes for a zero.
    lines = [re.sub(r"\by[o0]u(?=[ wl])", "you ", _plain(text.words)).replace("  ", " ") for text in texts]
    clauses = [clause for line in lines for clause in CLAUSE.findall(line)]
    for match in filter(None, (_find(phrase, clause) for phrase in _phrases()[kind] for clause in clauses)):
        rest = _other_letters(match, "round_endings", "praise", "over", *LABELS)
        if len(rest) <= (1 if match[0].isascii() else LONGEST_UNSPACED):
            return True
    return False


def _clauses(text: Text) -> list[Text]:
    return [text.part(*clause.span()) for clause in CLAUSE.finditer(_plain(text.words))]


def _other_letters(match: re.Match[str], *allowed: str) -> list[str]:
    """The letters of a clause that belong neither to the match nor to a phrase of the allowed kinds."""
    rest = f"{match.string[: match.start()]} {match.string[match.end() :]}"
    for phrase in (phrase for kind in allowed for phrase in _phrases()[kind]):
        while found := _find(phrase, rest):
            rest = f"{rest[: found.start()]} {rest[found.end() :]}"
    return list(filter(str.isalpha, rest))


def _is_a_tally(words: str) -> bool:
    """Such as "Won: 3", "Games lost 2" or "Win 40%"."""
    return re.search(r"^\W*[^\W\d]+( [^\W\d]+)?[\s:]*\d+\W*$|%", words) is not None
