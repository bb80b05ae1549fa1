"""A review in sentences, with what players ask first at the top."""

from __future__ import annotations

from bot.events import Result
from bot.review.graded import Review, Step
from bot.review.played import PlayedGame
from solver import Advice
from solver.board import Position, cell_name
from solver.grading import Grade, GradedMove
from solver.reasons.phrases import count, name_cells, name_pattern, percent, risk_words


def verdict_without_blame(result: Result) -> str:
    return {
        Result.WON: "Won.",
        Result.STOPPED: "Not played to an end that could be seen.",
        Result.LOST: "Lost. The recording does not show which click was fatal, so none is blamed.",
    }[result]


def verdict(advice: Advice, fatal: GradedMove, flags: list[Position]) -> str:
    """Whether the fatal click was forced. `flags` are those to blame, if it was a chord."""
    risk = risk_words(advice, fatal.risk)
    if advice.board.covered.all():
        return "Lost on the first click, which this game does not protect."
    if fatal.grade is Grade.PROVEN:
        return "Lost on a cell that was proven safe: the mine total is wrong, or a cell was misread."
    if flags:
        forced = "A guess was forced" if fatal.grade.is_forced else "It was not forced"
        return f"Lost by a chord on {_wrong_flag(flags)}. {forced}."
    if fatal.grade is Grade.BLUNDER:
        return "Lost, and the fatal click was not forced: it was a proven mine."
    if fatal.grade is Grade.NEEDLESS:
        return f"Lost, and the fatal click was not forced: it risked {risk} while a cell was safe."
    how = "the best there was" if fatal.grade is Grade.BEST else f"a {fatal.grade} one"
    return f"Lost, and a guess was forced. The fatal one, at a risk of {risk}, was {how}."


def chord_on(flags: list[Position]) -> str:
    return f"A chord on {_wrong_flag(flags)} opened it." if flags else ""


def _wrong_flag(flags: list[Position]) -> str:
    return f"a wrong flag {'at' if len(flags) == 1 else 'among'} {name_cells(flags)}"


def tally(review: Review) -> str:
    """How many moves there were of each grade."""
    forced = [step.grade for step in review.forced_guesses]
    shares = ", ".join(f"{forced.count(grade)} {grade}" for grade in Grade if grade in forced)
    parts = [
        f"{len(review.graded(Grade.PROVEN))} proven",
        count(len(review.graded(Grade.NEEDLESS)), "needless guess"),
        count(len(forced), "forced guess") + (f" ({shares})" if forced else ""),
    ]
    if any(not step.risk and step.grade.is_forced for step in review.moves[:1]):
        parts.insert(0, "the first click")
    for grade in (Grade.BLUNDER, Grade.WRONG_FLAG):
        if steps := review.graded(grade):
            parts.append(count(len(steps), grade))
    return f"{count(len(review.moves), 'move')}: {', '.join(parts)}."


def one_line(review: Review) -> str:
    return f"{review.verdict} {tally(review)}"


def outcome(review: Review) -> str:
    """The verdict, for a list of games."""
    return f"{review.result}, {review.loss}" if review.loss else review.result


def comment(advice: Advice, move: GradedMove) -> str:
    """What one move was, against the best there was."""
    best, risk = cell_name(move.best), risk_words(advice, move.risk)
    if move.grade is Grade.PROVEN:
        return "Proven safe."
    if move.grade is Grade.WRONG_FLAG:
        if move.cell in advice.safe:
            return "A flag on a cell that was proven safe."
        return f"A flag on a safe cell. Nothing proved it a mine: the chance of one was {risk}."
    if advice.board.covered.all():
        return "The first click."
    if move.grade is Grade.BLUNDER:
        return "A proven mine." + (f" The cell at {best} was safe." if advice.safe else "")
    if move.grade is Grade.NEEDLESS:
        return f"A needless risk of {risk}: {best} was safe."
    if move.grade is Grade.BEST or advice.move is None:
        return f"The best guess there was, at a risk of {risk}."
    wins = advice.move.win_chance
    text = f"A {move.grade} guess at a risk of {risk}. The best was {best}, at {percent(advice.move.risk)}"
    if move.win_chance is not None and wins is not None:
        return f"{text}: it wins {percent(wins)} of games, and this {percent(move.win_chance)}."
    return text + (
        "." if advice.move.risk < move.risk - 1e-9 else ", since it does more for the rest of the game."
    )


def pause(step: Step) -> str:
    """Says what the player could have found during a long pause."""
    waited, best = f"{step.seconds:.1f} s before move {step.number}", cell_name(step.best)
    if step.guesses is not None:
        return f"{waited}: nothing was safe, and {best} was the best guess."
    by = f", by {name_pattern(step.pattern)}" if step.pattern and step.grade is not Grade.BLUNDER else ""
    return f"{waited}: {best} was safe{by}."


def figures(review: Review) -> list[tuple[str, str, str]]:
    """Each figure's name, its value and what it means."""
    whole, solved, found = review.three_bv, review.three_bv_solved, []
    if review.seconds is not None:
        start = "the first click" if review.clicks else "when the game was joined"
        found.append(("Time", f"{review.seconds:.2f} s", f"from {start}"))
    if review.three_bv_s is not None:
        found.append(("3BV/s", f"{review.three_bv_s:.2f}", "the 3BV that was solved in a second"))
    if whole is None:
        found.append(("3BV", "unknown", "the game did not show all its mines"))
    else:
        value = str(whole) if review.result is Result.WON else f"{solved} of {whole}"
        found.append(("3BV", value, "the fewest clicks that clear the board without a chord"))
    if review.efficiency is not None and review.clicks:
        clicks = count(review.clicks, "click") + ("" if review.all_clicks_seen else " that could be seen")
        found.append(("Efficiency", f"{review.efficiency:.0%}", f"3BV over {clicks}"))
    if review.par is not None:
        par = f"with the same guesses, the efficient style gets as far in {count(review.par, 'click')}"
        found.append(("Wasted clicks", str(review.wasted_clicks), par))
    lived = f"{percent(10**-review.luck)} of games survive the guesses that this one did"
    return [*found, ("Luck", f"{review.luck:.2f}", lived if review.luck else "no guess was survived")]


def heading(game: PlayedGame) -> str:
    facts = [f"{game.last.width}x{game.last.height}"]
    if game.last.mines is not None:
        facts.append(count(game.last.mines, "mine"))
    if game.player:
        facts.append(f"played by {printable(game.player)}")
    return ", ".join(facts)


def printable(text: str) -> str:
    """A name from a file, with nothing in it that a terminal would act on."""
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()
