"""Which faults strike a simulated game, when and where."""

import random
from dataclasses import dataclass, replace

from bot.events import Stop
from solver.levels import Level

RECOVERABLE = {
    "dropped": "some clicks are lost",
    "late": "some clicks arrive late",
    "next_position": "some clicks land where the pointer went next",
    "askew": "some moves of the pointer land at the screen's edge",
    "torn": "some frames are half old",
    "stale": "some frames are old",
    "pressed": "a clicked cell stays pressed for a while",
    "hover": "the cell under the pointer is a little lighter",
    "lit": "the cell under the pointer is lit past reading",
    "lit_dark": "an open cell under the pointer looks like a mine",
    "cursor": "the last cell that was clicked stays lit past reading",
    "fade": "cells fade open",
    "debris": "covers fly off over other cells",
    "slow": "cells are revealed seconds after their click",
    "moved": "the window moves in mid-game",
    "moved_at_end": "the window moves between two games",
    "resized": "the board grows",
    "covered": "a window comes in front for a while",
    "flat_cover": "a window of one colour comes in front for a while",
    "focus_theft": "another window takes the focus, in mid-game and after each game",
    "level_changed": "the next game has another size",
    "dialog": "a win opens two dialogs",
    "prompt": "a win freezes a browser's page behind a text prompt",
    "needs_flags": "a win needs every mine flagged",
    "odd_flags": "flags are plain coloured tiles",
    "shows_mines": "a win shows the mines",
    "quiet_win": "a win shows no sign, and a right click then opens a menu",
    "wrong_marks": "a person has left wrong flags",
    "wrong_total": "the total that is given is wrong",
    "no_counter": "no total is shown, and the usual one is too high",
    "negative_origin": "the game is on a monitor left of the first",
    "retina": "two pixels go to a pointer unit",
}
ON_A_PAGE = {
    "shifted": "the board moves down its page",
    "zoomed": "the board grows within its page",
    "frozen": "the page stands for 2 s, and then takes the clicks that have queued up",
    "busy": "frames come slowly and unevenly",
    "congratulations": "an advert over the board congratulates the player in mid-game",
    "connection_lost": "a message over the board says that something else is lost",
    "paid_plan": "an offer with an OK button comes over the board",
    "advert": "an advert beside the game has a New game button",
    "late_advert": "an advert that comes up at the end says You win, and has a Play again button",
    "form": "a form beside the game has a Reset button",
    "chat": "a text field takes the focus at the end",
    "unknown_restart": "nothing says which button restarts",
    "swapped": "the right button opens, and the left one flags",
    "held": "a click counts only if it is held",
    "shift_flags": "every button opens, and Shift+click flags",
    "flag_mode": "every button opens, unless a button of the game has turned clicks into flags",
    "card": "a card lies on the fresh board until the first click",
    "menu": "the game begins with a menu",
}
ONE_OF_A_KIND = {"swapped", "shift_flags", "flag_mode"}
PAGE_ONLY = {*ON_A_PAGE, "tally", "no_flags", "extra_life", "tall", "wide"}
"""The last five have tests of their own."""
WINDOW_ONLY = {
    "moved",
    "moved_at_end",
    "resized",
    "level_changed",
    "dialog",
    "prompt",
    "negative_origin",
    "retina",
}
FATAL = {
    "deaf": Stop.IGNORED,
    "stuck": Stop.POINTER_STUCK,
    "closed": Stop.HIDDEN,
    "buried": Stop.HIDDEN,
    "ctrl_c": Stop.PERSON,
    "escape": Stop.PERSON,
}
ENDINGS = {"dialog", "prompt", "shows_mines", "quiet_win"}
"""A game has one of these at most."""
BETWEEN_GAMES = {"level_changed", "dialog", "prompt", "focus_theft", "moved_at_end"}
BETWEEN_GAMES |= {"advert", "late_advert", "form", "chat", "unknown_restart"}
LOOKS = ("classic", "classic", "classic", "unskinned", "blue", "dark")
LEVELS = (Level(9, 9, 10), Level(12, 10, 18), Level(16, 16, 40))


@dataclass(frozen=True)
class Scenario:
    """Its repr can be pasted into a test."""

    faults: tuple
    level: Level = LEVELS[2]
    deal: int = 1
    """Seeds the mines, and which clicks and frames the faults that come and go will hit."""
    no_guess: bool = False
    mines: tuple = ()
    """The cells of the first game's mines, if they are not to be dealt."""
    pitch: int = 16
    origin: tuple = (40, 30)
    strike_at: int = 3
    """The faults that happen once follow this click. With 0, they follow the finding of the board."""
    shift: tuple = (32, 16)
    cover: tuple = (0, 0, 170, 130)
    """From the board's corner, for any window that comes in front."""
    cover_grey: int = 255
    cover_for: float = 2.0
    after_end: float = 0.0
    """Seconds from a game's end to the faults that follow it."""
    reveal_delay: float = 1.0
    total_off_by: int = 1
    flags: bool = False
    restart_key: bool = False
    style: str = "fast"
    chord: str = "left"
    """The gesture that chords in this game, or none."""
    look: str = "classic"
    """Only this one has a skin."""

    @property
    def games(self):
        return 2 if BETWEEN_GAMES.intersection(self.faults) else 1


def draw(seed, style="fast", levels=LEVELS):
    """One to three faults that can be recovered from, and now and then one that cannot."""
    chance = random.Random(seed)
    faults = chance.sample([*RECOVERABLE, *ON_A_PAGE], chance.randint(1, 3))
    if PAGE_ONLY.intersection(faults):
        faults = [fault for fault in faults if fault not in WINDOW_ONLY]
    for kind in (ENDINGS, ONE_OF_A_KIND, {"card", "wrong_marks"}):
        faults = [
            fault for at, fault in enumerate(faults) if fault not in kind or kind.isdisjoint(faults[:at])
        ]
    if "odd_flags" in faults and "wrong_marks" in faults:
        faults.remove("wrong_marks")  # a cell that is unreadable from the start may never be clicked
    faults += [chance.choice(list(FATAL))] if chance.random() < 0.15 else []
    level, pitch = chance.choice(levels), chance.choice((16, 20, 24))
    if "no_counter" in faults:
        level = level._replace(mines=level.mines - 1)
        faults = [fault for fault in faults if fault != "wrong_total"]  # nothing could show that it is wrong
    step = chance.choice((1, pitch))  # whole cells are the hardest to notice
    corner = [chance.randrange(-40, side * pitch // 2) for side in level[:2]]
    whole = "flat_cover" in faults and chance.random() < 0.4
    scenario = Scenario(
        tuple(faults),
        level,
        deal=seed,
        pitch=pitch,
        origin=(chance.randrange(10, 100), chance.randrange(10, 60)),
        strike_at=chance.randrange(9) or int("escape" in faults),  # Esc stops a bot once it has begun
        shift=tuple(step * chance.randrange(1, 90 // step) for _ in "xy"),
        cover=(-20, -20, 460, 460) if whole else (*corner, 170, 130),
        cover_grey=chance.choice((0, 192, 255)),
        cover_for=round(chance.uniform(0.2, 4), 2),
        after_end=round(chance.choice((0, chance.uniform(0, 1.2))), 2),
        reveal_delay=round(chance.uniform(0.1, 2.5), 2),
        total_off_by=chance.choice((-4, -1, 1, 5)),
        flags=chance.random() < 0.2,
        restart_key="focus_theft" in faults or chance.random() < 0.5,
        look=chance.choice(LOOKS),
    )
    if style == "fast":
        return scenario
    return replace(
        scenario, style=style, flags=False, chord=chance.choice(("left", "middle", "both", "none"))
    )
