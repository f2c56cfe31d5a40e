"""The question that each stage asks of what comes next. Every step out of a stage is one of its answers."""

from controller.match.events import Void
from controller.referee.model.account import Account, Ended, Playing, Stage
from controller.referee.model.chances import Answer
from controller.referee.model.moment import Moment
from controller.referee.options import Options
from controller.referee.stills.dice import LyingDie
from controller.rules import BAR, Position, Roll, Side
from vision.profile import Seating

ENDINGS = "over", "wrong", "unfinished"
"""How a turn can be ended: on a legal play, an illegal one, or a part of one."""
REACH = "reach"
HOPELESS = 1.3
"""The loser's pips, as a multiple of the winner's, at which players give up."""
TUMBLING_S = 0.7
"""Dice that lay for less may not have stopped."""
COCKED, LEANING = 0.5, 0.85
"""Chances of lying flat."""


def what_next(account: Account, moment: Moment) -> Answer:
    state = account.state
    if state.stage is Stage.PLAYING and state.turn:
        return state.stage.value, "blind" if moment.still.blind and state.turn.dice else _look(
            account, state.turn, moment.options
        )
    if moment.still.blind:
        return state.stage.value, "blind"
    if state.stage is Stage.DOUBLED:
        return (
            state.stage.value,
            "cube away" if moment.still.cube_away else "strict" if moment.options.strict_throws else "casual",
        )
    if state.side is None:
        return state.stage.value, "opening"
    if state.position.closed_out(state.side):
        return state.stage.value, "closed out"
    still = moment.still
    cube = "cube taken" if still.cube_taken else "cube unseen" if still.cube_away or not still.cube else "cube in view"
    throws = "unseen last time" if state.side in account.unseen else "after unseen" if account.unseen else "in play"
    return state.stage.value, throws, cube


def fate(turn: Playing, answer: str) -> list[Answer]:
    """What becomes of the turn's illegal play, if it has one. Nobody overlooks two colours on one point."""
    wrong = turn.attempt and turn.attempt.position
    return [("illegal play", "mixed point" if wrong.fault else "plain", answer)] if wrong else []


def standing(position: Position, side: Side) -> str:
    """How the side stands. Those who double, or whose opponent resigns, are mostly ahead."""
    if position.at(side, BAR):
        return "on the bar"
    ratio = position.pips(side.opponent) / max(position.pips(side), 1)
    return "far ahead" if ratio > HOPELESS else "ahead" if ratio > 1 else "behind"


def is_opening(account: Account) -> bool:
    """True if the turn in hand, or the next, is decided by the opening roll."""
    return not (account.link.turns or account.state.what_if) and account.link.game.first is None


def stands(occasion: str, look: str) -> tuple[Answer, ...]:
    """How the board looks on an occasion. A reach may be for a clock or for a drink, as the table soon shows."""
    if occasion in ("waited", "resumed", "left"):
        return (("stands", occasion, look),)
    if occasion.startswith(REACH):
        mid_play = look in ("untouched", "part", "held", "in the tray")
        answers = [(REACH, occasion, "mid-play" if mid_play else "over"), *[("stands", REACH, look)] * mid_play]
    else:
        answers = [("stands", occasion, "over" if look in ENDINGS else look)]
    return (*answers, *[("play", look)] * (look in ENDINGS))


def seen_roll(dice: tuple[LyingDie, ...]) -> Roll | None:
    """What the dice look like, if both were seen."""
    return Roll(*(1 + die.faces.index(max(die.faces)) for die in dice)) if len(dice) == 2 else None


def on_right(die: LyingDie, side: Side, seating: Seating) -> bool:
    """True if the die lies in the half on the player's right."""
    return (die.die.x < 0.5) == (seating.light_on_top == (side is Side.LIGHT))


def invalidity(account: Account, turn: Playing, options: Options) -> Void | None:
    """Why the turn's dice do not count, to judge by their look and the table's rules."""
    state, roll = account.state, seen_roll(turn.dice)
    if turn.by_hand or not (state.side and state.seating):
        return None
    if any(die.die.flat < COCKED for die in turn.dice):
        return Void.COCKED
    if not options.dice_on_checkers and any(die.die.on_checker for die in turn.dice):
        return Void.ON_CHECKER
    if is_opening(account):
        return Void.TIE if roll and roll.is_double else None
    if options.right_half_only and not all(on_right(die, state.side, state.seating) for die in turn.thrown):
        return Void.WRONG_HALF
    return None


def _look(account: Account, turn: Playing, options: Options) -> str:
    if turn.roll and not (turn.dice or turn.unseen):
        return "on record"
    if len(turn.dice) < 2:
        return "one die" if turn.dice else "no dice again" if account.unseen else "no dice"
    if turn.ended is Ended.WRONG:
        return "wrong"
    if void := invalidity(account, turn, options):
        return void.value
    if any(die.missing and die.last_seen - die.since < TUMBLING_S for die in turn.dice):
        return "brief"
    if is_opening(account):
        return "opening"
    if any(die.die.on_checker for die in turn.dice):
        return "perched"
    return "leaning" if any(die.die.flat < LEANING for die in turn.dice) else "flat"
