"""The handlers that lead from a finished game to the next. They press only controls that are known.

The way that worked before comes first. Then come the message's own buttons, the controls in the game's
region, and F2. Where none of them works, the person is asked once, and the bot remembers what they press.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from bot.events import Listener, Said, Stop, Stopped
from bot.play.actions import LATE_CLICK, Action, Press, Step, Tap, harmless_tap
from bot.play.game import Game
from bot.play.hand import Hand
from bot.ports import Point
from bot.watch.camera import Place
from bot.watch.clock import CALM, LASTING, SILENCE
from bot.watch.masks import FEW_CELLS, UNREADABLE
from bot.watch.search import Search
from bot.watch.view import Phase, View
from vision.grid import Box, Picture
from vision.panel import cut_out_control, find_control
from vision.skins import Button, Face, Key, Spot

DIALOG_DELAY = 0.5
"""A dialog follows the last click, or the dialog before it, within this time."""
MOST_PRESSES = 10
IN_THE_WAY_LIMIT = 10.0
RELOAD = Key("f5")
PROMPT = "The browser shows a message. Any answer could post a score, so that is left to you."
DIMMED = "The page has darkened, as it does behind a message. Closing that is left to you."
OUT_OF_REACH = "The game's restart is out of reach: another window is in front, or keeps the focus."
UNGUARDED = "This desktop does not say whose window a key or a button belongs to, so the bot presses none."

Control = Key | Face | Point
"""A point is a screen pixel."""


class Restart:
    """Serves one finished game."""

    def __init__(self, game: Game, hand: Hand, search: Search, tell: Listener, may_reload: bool) -> None:
        self._game, self._hand, self._search, self._tell = game, hand, search, tell
        self._gestures, self.may_reload = game.gestures, may_reload
        """Whether the person has agreed to F5, which throws away what a page holds."""
        named = game.settings.restart
        self._named: Control | None = Key(named) if isinstance(named, str) else named
        self._keys = [] if game.view.window.browser else list(game.gestures.habits.dialog_keys)
        self._tried: list[tuple[Control, bool]] = []
        self._acted_at = self._clear_at = game.view.time
        """When the last input went out, and when the board was last seen without a dialog."""
        self._board_clicked = False
        self._asked: tuple[str, float] | None = None
        """Why the person was asked, and until when they may answer."""
        self._shown: tuple[Picture, Box] | None = None
        """The window before the person or a named point pressed anything in it."""

    def close_dialogs(self, view: View) -> Action | None:
        """Sends a desktop game's dialogs the keys that its skin names. A browser's may be a prompt."""
        if not self._keys or self._asked:
            return None
        if not _shows_message(view):
            self._clear_at = view.time
            is_due = view.phase is Phase.WON or self._gestures.habits.animation
            return [] if is_due and view.time - self._acted_at < DIALOG_DELAY else None
        if view.time - max(self._clear_at, self._acted_at) < DIALOG_DELAY / 2:
            return []  # It is drawn a moment before it takes keys.
        if view.time - self._acted_at > IN_THE_WAY_LIMIT:
            return None
        if not (view.dialog or self._hand.has_focus(view.window)):
            return harmless_tap(view, patience=LATE_CLICK) or []

        def sent() -> None:
            self._keys, self._acted_at = self._keys[1:], view.time

        def changed(now: View | None) -> bool:
            return not now or now.dialog != view.dialog or now.seen.rows != view.seen.rows

        return Step(Press(self._keys[0], view.dialog or view.window), DIALOG_DELAY, changed, sent)

    def close_message(self, view: View) -> Action | None:
        """The game has said that it is over. With its message closed, the board may tell how."""
        if view.time - self._acted_at > SILENCE:
            raise Stopped(Stop.UNCLEAR, view.reason)
        closers = [] if view.window.guessed or self._tried else _found(view, "closers")
        return self._press(closers[0], view) if closers else []

    def start_next_game(self, view: View) -> Action:
        if self._asked:
            if view.frame.taken_at > self._asked[1]:
                raise Stopped(Stop.NO_NEW_GAME, self._asked[0])
            return []
        waited, shown = view.time - self._acted_at, _shows_message(view)
        if waited > IN_THE_WAY_LIMIT:
            return self._ask(OUT_OF_REACH, view)
        if view.place is Place.MOVED or (view.place is Place.COVERED and not view.dialog):
            return []
        is_new = (view.board.opened & view.seen.covered).any() and view.still_for < LASTING
        if is_new or self._acted_at < view.changed_at > view.time - CALM:
            return []  # The next game may be coming already.
        # Each gets a second try once all have had one, since a dialog that is just opening ignores a click.
        for turn in (0, 1) if len(self._tried) < MOST_PRESSES else ():
            for control in self._ways(view, shown):
                # A press that only took the message away does not count.
                if sum(_same(control, other) and shown == then for other, then in self._tried) == turn:
                    return self._press(control, view)
        if min(waited, view.still_for) < LASTING and waited < IN_THE_WAY_LIMIT - LASTING:
            return []  # A message may come late.
        if view.window.guessed and not self._tried:
            return self._ask(UNGUARDED, view)
        if view.window.browser and _may_be_a_prompt(view):
            return self._ask(
                PROMPT if view.surroundings.message(view.odd)[0].wants_an_answer else DIMMED, view
            )
        known = self._named or self._gestures.habits.restart
        return self._ask(
            "The game did not answer its restart." if known else "The bot knows no restart here.", view
        )

    def learn(self) -> None:
        """Makes a habit of what has brought the next game. A caption is read anew each time."""
        view = self._game.view
        control = self._tried[-1][0] if self._tried else None
        if self._asked:
            pressed = (
                self._hand.persons_input(view.window)
                if self._asked[0] not in (PROMPT, DIMMED, OUT_OF_REACH)
                else None
            )
            control = Key(pressed) if isinstance(pressed, str) else pressed
            self.may_reload |= control == RELOAD
        habit = None if isinstance(control, tuple) else control
        if isinstance(control, tuple) and self._shown and (self._asked or control == self._named):
            (picture, box), face = self._shown, view.surroundings.face()
            if face and math.dist(face, control) < view.grid.pitch / 2:
                habit = Face()
            elif png := cut_out_control(picture, control[0] - box.x, control[1] - box.y):
                return (
                    self._remember(Button(png))
                    if not view.grid.box.holds(*control) or view.odd.any()
                    else None
                )
        if habit:
            self._remember(habit)
        return None

    def _remember(self, habit: Key | Face | Button) -> None:
        self._gestures.learn(restart=habit)
        if self._asked:
            self._tell(Said("The bot saw how you did that, and will do the same."))

    def _ways(self, view: View, shown: bool) -> Iterator[Control]:
        """What may lead on from the picture as it is. Words are read only once the known way has failed."""
        known = self._named or self._known_way(view)
        if view.window.guessed:
            # Only the face is seen to be the game's. A point of the person's goes on their word.
            if known and not shown and (isinstance(known, Face) or isinstance(self._named, tuple)):
                yield known
            return
        # A browser draws its prompt inside its own window, so there a message is read first.
        if known and not view.dialog and not (shown and (view.window.browser or isinstance(known, tuple))):
            yield known
        if not self._named:
            yield from _found(view, "offers")
        yield from _found(view, "closers")
        if view.dialog:
            return
        (message, box), prompt = view.surroundings.message(view.odd), _may_be_a_prompt(view)
        if known and (
            message.allows(Box(*known, 1, 1).shifted(-box.x, -box.y))
            if isinstance(known, tuple)
            else not prompt
        ):
            yield known
        if self._named or prompt:
            return
        if message.restart_key:
            yield Key(message.restart_key)
        yield from sorted(_found(view, "restarts"), key=lambda pixel: not self._is_at_old_spot(pixel, view))
        if (view.seen.cells == UNREADABLE).mean() > 0.5:
            yield from (pixel for pixel, _ in self._search.menu(view.window))
        yield Key("f2")
        yield from _found(view, "far_restarts")
        if self.may_reload and view.window.browser:
            yield RELOAD

    def _known_way(self, view: View) -> Control | None:
        match self._gestures.habits.restart:
            case Key() as key if key != RELOAD or self.may_reload or not view.window.browser:
                return key
            case Face() as face if view.surroundings.face():
                return face
            case Button(png):
                box, found = view.surroundings.box, find_control(view.surroundings.picture(), png)
                return found[0].shifted(box.x, box.y).middle if len(found) == 1 else None
        return None

    def _is_at_old_spot(self, pixel: Point, view: View) -> bool:
        spot, (x, y), pitch = self._gestures.habits.restart, view.frame.centre((0, 0)), view.grid.pitch
        return (
            isinstance(spot, Spot)
            and math.dist(pixel, (x + spot.right * pitch, y + spot.down * pitch)) < pitch
        )

    def _press(self, control: Control, view: View) -> Action:
        shown, window = _shows_message(view), view.dialog or view.window
        has_focus = self._hand.has_focus(window)
        # In a browser a text field may hold the focus, which a click on the board takes away.
        if isinstance(control, Key) and (not has_focus or (window.browser and not self._board_clicked)):
            patience = CALM if has_focus else LATE_CLICK
            tap = view.place is not Place.VEILED and harmless_tap(view, self._note_board_click, patience)
            if not tap:
                self._tried.append((control, shown))
            return tap or []

        def sent() -> None:
            self._tried.append((control, shown))
            self._acted_at, self._board_clicked = view.time, False

        def answered(now: View | None) -> bool:
            if not now or now.phase is not view.phase:
                return True
            # A message that has closed on the old game, or given way to a menu, cuts the wait short.
            return (
                now.changed_at > view.time and now.still_for > LASTING / 2 and (shown or _shows_message(now))
            )

        if control == self._named:
            self._shown = view.surroundings.picture(), view.surroundings.box
        if isinstance(control, Key):
            return Step(
                Press(control.keys, window), LASTING if control == Key("f2") else SILENCE, answered, sent
            )
        pixel = view.surroundings.face() if isinstance(control, Face) else control
        return Step(Tap([pixel], window), SILENCE, answered, sent) if pixel else []

    def _note_board_click(self) -> None:
        self._board_clicked = True

    def _ask(self, why: str, view: View) -> Action:
        settings = self._game.settings
        if not (seconds := settings.wait if settings.restart_wait is None else settings.restart_wait):
            raise Stopped(Stop.NO_NEW_GAME, why)
        self._asked, self._shown = (
            (why, view.frame.taken_at + seconds),
            (view.surroundings.picture(), view.surroundings.box),
        )
        self._hand.persons_input(view.window)  # What came before the question is no answer to it.
        self._hand.let_go()
        self._tell(Said(f"{why} Please start the next game. The mouse is yours until then."))
        return []


def _found(view: View, kind: str) -> list[Point]:
    """The message's controls of this kind, as screen pixels."""
    message, box = view.surroundings.message(view.odd)
    return [control.shifted(box.x, box.y).middle for control in getattr(message, kind)]


def _shows_message(view: View) -> bool:
    """Whether a dialog is open, or something lies over the board. Unreadable mines lie scattered."""
    hidden = (
        view.odd & (view.seen.cells == UNREADABLE)
    ).sum() > FEW_CELLS and view.frame.reading.hidden.any()
    return bool(
        view.dialog or view.place in (Place.DIALOG, Place.VEILED) or (view.place is Place.IN_VIEW and hidden)
    )


def _may_be_a_prompt(view: View) -> bool:
    """Whether a key might answer something. A page that is dimmed for no stated reason may be asking."""
    if not _shows_message(view):
        return False
    message, _ = view.surroundings.message(view.odd)
    return message.wants_an_answer or (view.place is Place.VEILED and not message.ending)


def _same(control: Control, other: Control) -> bool:
    """The same caption is found a few pixels further on once the pointer has lit it."""
    if isinstance(control, tuple) and isinstance(other, tuple):
        return math.dist(control, other) < 8
    return control == other
