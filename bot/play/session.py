"""The one loop of play: take a frame, ask the handlers in order, and do what the first of them says."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from bot.errors import BotError
from bot.events import Clicked, Listener, Outcome, Result, Said, Stop, Stopped
from bot.play.actions import Action, Click, Kind, Step, Tap
from bot.play.flags import Flags
from bot.play.game import Game
from bot.play.gestures import Gestures
from bot.play.hand import Hand
from bot.play.obstacles import Obstacles
from bot.play.opening import Opening
from bot.play.restart import Restart
from bot.play.scrolling import Scrolling
from bot.play.start import Start
from bot.ports import Desktop, Gesture, Pointer
from bot.settings import Settings
from bot.watch.view import Phase, View
from bot.watch.watcher import SEARCH_EVERY
from vision import VisionError
from vision.skins import free_name, save_skin

POLL, IDLE_POLL = 0.003, 0.04
OLDEST_FRAME = 0.05
"""Seconds after which no click is made on a frame, unless the machine cannot read one in that time."""
SLOWEST_READING = 0.25
OLDEST_STEP_FRAME = 0.5
SHORT_PAUSE = 0.004
"""A pause between clicks that is too short to be worth another frame."""
FALSE_STARTS = 3

Handler = Callable[[Any], Action | None]
Detour = Callable[[Game, View], Action | None]


def as_stop(error: BaseException) -> Stopped:
    """For a BotError or a Ctrl+C."""
    if isinstance(error, KeyboardInterrupt):
        return Stopped(Stop.PERSON, str(error) or "You pressed Ctrl+C.")
    return error if isinstance(error, Stopped) else Stopped(Stop.NO_CAPTURE, str(error))


class Session:
    def __init__(
        self,
        desktop: Desktop,
        pointer: Pointer,
        settings: Settings,
        tell: Listener,
        detour: Detour = lambda *_: None,
    ) -> None:
        """`detour` is a handler that comes before the moves."""
        self._settings, self._tell, self._detour = settings, tell, detour
        self._now, self._hand = desktop.clock.perf_counter, Hand(desktop, pointer)
        self._start = Start(desktop, settings, self._hand, tell)
        self.watcher = self._start.watcher
        self.gestures: Gestures | None = None
        self._game: Game | None = None
        self._restart: Restart | None = None
        self._reported = False
        """Whether the game's outcome has been given."""
        self._handlers: Sequence[Handler] = ()
        self._awaited: tuple[Step, float] | None = None
        self._played = self._false_starts = 0
        self._acted_at = self._last_delay = 0.0
        self._looks_again = False
        self._may_reload = settings.yes
        self._saves_skins = bool(settings.skins)

    def play(self) -> Iterator[Outcome]:
        """Yields each game's outcome. A stop, in a game or between two, is the last."""
        try:
            while True:
                view = self._look()
                if outcome := self._keep_score(view):
                    self._tell(outcome)
                    yield outcome
                    continue
                action = [] if self._is_awaiting(view) else self._ask_handlers(view)
                if action is None:
                    return
                if not self._perform(action, view):
                    self._hand.wait(self._pause(view))
        except (BotError, KeyboardInterrupt) as error:
            game, stop = None if self._reported else self._game, as_stop(error)
            outcome = (
                game.outcome(self._now(), stop)
                if game
                else Outcome(Result.STOPPED, str(stop), stop=stop.stop)
            )
            if game and game.gestures.learner.skin:
                self._save_skin()
            self._tell(outcome)
            yield outcome

    def _ask_handlers(self, view: View | None) -> Action | None:
        """None once the last game has ended and its dialogs are closed."""
        game, restart, start = self._game, self._restart, self._start
        is_last = 0 < self._settings.games <= self._played
        handlers: Sequence[Handler]
        if not (view and game):
            handlers = () if is_last else (start.pass_menu, start.wait)
        elif view.has_ended or view.phase is Phase.OVER:
            restart = self._restart = restart or Restart(
                game, self._hand, self.watcher.search, self._tell, self._may_reload
            )
            then = restart.start_next_game if view.has_ended else restart.close_message
            handlers = (restart.close_dialogs,) if is_last else (restart.close_dialogs, then)
        else:
            handlers = self._handlers
        return next((action for handler in handlers if (action := handler(view)) is not None), None)

    def _begin(self, view: View) -> Game:
        follower, hand, tell = self.watcher.follower, self._hand, self._tell
        assert follower
        if not self.gestures or self.gestures.learner is not follower.learner:
            self.gestures = Gestures(follower.learner, view.window, tell)
        game = Game(view, self._settings, self.gestures, follower.advisor)
        obstacles, flags = Obstacles(game, hand, self.watcher.search, tell), Flags(game, hand, tell)
        self._opening = Opening(game, flags, tell)
        self._handlers = (
            obstacles.close_menu,
            obstacles.wait_out,
            obstacles.give_up,
            obstacles.uncover_last_click,
            lambda view: None if view.phase is Phase.PLAYING and (view.confirmed or not game.clicks) else [],
            obstacles.press_start,
            flags.await_answer,
            flags.remove_marks,
            flags.try_out,
            lambda view: self._detour(game, view),
            flags.flag_mines,
            self._opening.burst,
            Scrolling(game).to_the_next_work,
            flags.flag_the_rest,
            self._opening.move_alone,
        )
        self._start.found_a_game()
        self._restart, self._reported = None, view.has_ended
        if view.has_ended:
            tell(Said("The game on screen is already over."))
            hand.take()
        return game

    def _look(self) -> View | None:
        if not (game := self._game):
            return self.watcher.look()
        moves, frame, hand = game.pending.moves, game.view.frame, self._hand
        moves.pointer_on = frame.cell_at(hand.pixel) if hand.pixel and hand.holding else None
        moves.last_clicked = hand.clicked and frame.cell_at(hand.clicked)
        moves.idle_for, moves.lag = self.watcher.clock.now - self._acted_at, game.gestures.lag
        return self.watcher.look(moves)

    def _keep_score(self, view: View | None) -> Outcome | None:
        """Follows the games as they come and go, and returns the outcome of one that has just ended."""
        if view is None:
            return None
        game = self._game = self._game or self._begin(view)
        if view.phase is Phase.REPLACED:
            self._leave(game)
            return None
        game.take_in(view)
        if not view.has_ended or self._reported:
            return None
        outcome, self._reported, self._restart = game.outcome(self._now()), True, None
        self._played += 1
        game.learn_from_the_ending()
        self._save_skin()
        return outcome

    def _leave(self, game: Game) -> None:
        if self._reported and self._restart:
            self._restart.learn()
            self._may_reload = self._restart.may_reload
            self._save_skin()
        elif not self._reported:
            # The level may change just as a board is found, or the first click may show its true size.
            self._false_starts += 1
            is_new = game.view.confirmed and not game.view.board.opened.any()
            if (game.clicks and not is_new) or self._false_starts > FALSE_STARTS:
                raise Stopped(Stop.UNCLEAR if self._restart else Stop.CHANGED)
        self._game = None

    def _is_awaiting(self, view: View | None) -> bool:
        if self._awaited:
            step, since = self._awaited
            if step.expects(view):
                self._awaited = None
            elif self.watcher.clock.now - since > step.patience:
                self._awaited = None
                step.unanswered()
                return True  # That may have outdated the view.
        return self._awaited is not None

    def _perform(self, action: Action, view: View | None) -> bool:
        """Says whether any input went out."""
        if isinstance(action, Step):
            # Words take seconds to read, in which a message may have come up. One more frame will show it.
            is_stale = view is not None and self._now() - view.frame.taken_at > OLDEST_STEP_FRAME
            self._looks_again = is_stale and not self._looks_again
            if self._looks_again:
                return False
            if sent := self._hand.send(action.input, self.gestures.hold if self.gestures else 0):
                action.sent()
                self._awaited = action, self.watcher.clock.now
                if self._game and isinstance(action.input, Tap) and not self._reported:
                    self._game.clicks += 1
        elif sent := bool(action and view):
            assert view
            delay = self._now() - view.frame.taken_at
            deadline = view.frame.taken_at + OLDEST_FRAME + min(delay, self._last_delay, SLOWEST_READING)
            self._last_delay = delay
            # The burst ends at the first click that is held back, or once its frame is too old.
            sent = self._click(action[0], view, deadline)
            _ = sent and all(self._click(click, view, deadline) for click in action[1:])
        self._acted_at = self.watcher.clock.now if sent else self._acted_at
        return sent

    def _click(self, click: Click, view: View, deadline: float) -> bool:
        game, hand, cell = self._game, self._hand, click.cell
        assert game
        gestures, fresh = game.gestures, not view.board.opened.any()
        pause = max(gestures.pace, self._settings.pace) - hand.idle_for
        if pause > SHORT_PAUSE or self._now() > deadline:
            return False
        if pause > 0:
            hand.wait(pause)
        waking = (
            not game.clicks and view.confirmed and not (view.window.guessed or hand.has_focus(view.window))
        )
        gesture = gestures.of(click.kind)
        if not hand.click(view.frame.centre(cell), view.window, gesture, gestures.hold):
            return False
        if click.kind is Kind.OPEN and not game.pending.moves.clicked[cell]:
            game.guesses += self._opening.is_a_guess(cell, view)
        if fresh and click.kind is Kind.OPEN:
            gestures.last_first_click, game.first = self._now(), cell
        game.clicks, game.started = game.clicks + 1, self._now() if game.started is None else game.started
        game.pending.add(click, gesture, view, waking)
        self._tell(Clicked(cell, _usual_name(click.kind, gesture), view.advice))
        return True

    def _pause(self, view: View | None) -> float:
        if view is None or view.phase is Phase.REPLACED:
            return SEARCH_EVERY * (self.watcher.misses > 0)
        if view.phase is Phase.PLAYING and not view.steady and view.changed_at == view.time:
            return 0  # The second frame, which confirms the first, need not wait.
        quiet_for = min(view.time - view.changed_at, view.time - self._acted_at)
        return min(max(quiet_for / 8, POLL), IDLE_POLL)

    def _save_skin(self) -> None:
        follower = self.watcher.follower
        if not (self._saves_skins and follower and (skin := follower.learner.grown_skin(follower.camera))):
            return
        learner = follower.learner
        try:
            skin = skin if learner.skin else replace(skin, name=free_name("game"))
            path = save_skin(skin, overwrite=learner.skin is not None)
        except (OSError, VisionError) as error:
            self._tell(Said(f"What the bot learned of this game could not be saved: {error}"))
            self._saves_skins = False
            return
        if not learner.skin:
            self._tell(Said(f"Learned this game, and saved it as the skin {skin.name} in {path}"))
        learner.saved_as(skin)


def _usual_name(kind: Kind, gesture: Gesture) -> Gesture:
    """Events name a click by the gesture that does the same in most games, so that its meaning is plain."""
    if kind is Kind.FLAG:
        return gesture if gesture is Gesture.CTRL_CLICK else Gesture.RIGHT
    return gesture if gesture in (Gesture.MIDDLE, Gesture.BOTH) else Gesture.OPEN
