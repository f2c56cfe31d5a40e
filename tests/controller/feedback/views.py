"""Views of every state that the table can show, made without a referee."""

from dataclasses import replace

from controller.feedback.view import Aids, Blunder, ClockFace, Coaching, CubeHint, MenuPage, Suggestion, Trouble, View
from controller.match import events as ev
from controller.match.orders import Objection
from controller.match.state import apply, fold
from controller.match.turns import CubeCall, Doubt, Illegal, Outcome, Turn
from controller.referee.progress import Phase, Progress
from controller.rules import (
    BAR,
    OFF,
    OPENING,
    CubeAction,
    CubeFault,
    Ending,
    Match,
    Move,
    Position,
    Reason,
    Roll,
    Score,
    Shift,
    Side,
    Terms,
    counts,
    diagnose,
    moved,
    partial_plays,
    shifts,
)
from vision.profile import Seating

LIGHT, DARK = Side
SEATING = Seating(light_on_top=False, home_on_left=False)
HOME_AIDS = Aids(legal_plays=True, explanations=True, hints=True)
LINK = "http://192.168.178.124:8765/?token=Zm9vYmFyZm9vYmFyZm9vYmFy"
CLOCK = ClockFace(light=754, dark=839, delay=9, turn=LIGHT, running=True)
BEFORE = moved(OPENING, DARK, [Move(8, 4), Move(6, 4)])


def after(*steps, side=LIGHT):
    return moved(BEFORE, side, [Move(*step) for step in steps])


def state_of(*more, names=("Ann", "Bob"), length=7):
    """Dark has opened with 42."""
    started = ev.MatchStarted(0, Match.starting(Terms(length), Score(2, 1)), *names)
    opened = [ev.GameStarted(1, SEATING), ev.Played(5, Turn(5, DARK, Roll(4, 2), OPENING, BEFORE))]
    return fold([started, *opened, *more])


def rolling(state=None, **more):
    state = state or state_of()
    return View(
        state, Progress(Phase.ROLL, state.on_roll, SEATING, state.position, state.position), aids=HOME_AIDS, **more
    )


def moving(roll, *steps, lifted=None, state=None, **more):
    board = after(*steps)
    stage = partial_plays(BEFORE, LIGHT, roll)[board]
    progress = Progress(Phase.MOVE, LIGHT, SEATING, BEFORE, board, roll, stage, lifted, dice_lying=True)
    return View(apply(state or state_of(), ev.Rolled(8, LIGHT, roll)), progress, aids=HOME_AIDS, **more)


def illegal(roll, *steps, state=None):
    board = after(*steps)
    fault = diagnose(BEFORE, LIGHT, roll, board)
    state = apply(state or state_of(), ev.Played(9, Turn(9, LIGHT, roll, BEFORE, board, Illegal.OPEN, board)))
    progress = Progress(Phase.ILLEGAL, LIGHT, SEATING, BEFORE, board, roll, fault=fault, put_back=fault.put_back)
    return View(state, progress, aids=HOME_AIDS)


def arranging(phase, board, state, **more):
    progress = Progress(phase, None, SEATING, state.position, board, put_back=shifts(board, state.position))
    return View(state, progress, aids=HOME_AIDS, **more)


def changed(view, **progress):
    return replace(view, progress=replace(view.progress, **progress))


def gallery(names=("Ann", "Bob")):
    """Every page and every sentence of the display, by name."""
    state = state_of(names=names)
    fresh = fold([ev.MatchStarted(0, Match(), *names)])
    doubled = apply(state, ev.Cubed(7, CubeCall(7, LIGHT, CubeAction.DOUBLE)))
    taken = apply(doubled, ev.Cubed(8, CubeCall(8, DARK, CubeAction.TAKE)))
    won = apply(state, ev.GameEnded(9, 0, Outcome(LIGHT, 4, Ending.RESIGNATION, unsure=True)))
    over = apply(state, ev.GameEnded(9, 0, Outcome(LIGHT, 6, Ending.BEAR_OFF)))
    prime = Position(counts({BAR: 1}), counts(dict.fromkeys(range(1, 7), 2)))
    shut_out = apply(fresh, ev.GameStarted(1, SEATING, prime, LIGHT))
    long_play = after((24, 22), (13, 11), (8, 6), (6, 4))
    doubted = apply(state, ev.Played(9, Turn(9, LIGHT, Roll(2, 2), BEFORE, long_play, doubts=(Doubt.DICE,))))
    roll, wrong = rolling(state), illegal(Roll(3, 1), (24, 21), (6, 5), state=state)
    strict = {"tournament": True, "aids": Aids(), "clock": CLOCK}
    play = Suggestion(LIGHT, (Move(8, 5), Move(6, 5)), after((8, 5), (6, 5)))
    views = {
        "no board": replace(arranging(Phase.SET_UP, OPENING, fresh), troubles=(Trouble.NO_BOARD,), link=LINK),
        "set up": arranging(Phase.SET_UP, moved(OPENING, LIGHT, [Move(6, 5)]), fresh),
        "set up, much to do": arranging(Phase.SET_UP, after(*[(13, 0)] * 5), fresh, view_faults=("glare",)),
        "next game": arranging(Phase.SET_UP, BEFORE, won),
        "opening": changed(rolling(apply(fresh, ev.GameStarted(1, SEATING))), side=None),
        "roll": roll,
        "move": moving(Roll(3, 1), state=state),
        "doubles": replace(moving(Roll(2, 2), state=taken), aids=replace(HOME_AIDS, pip_counts=True)),
        "half": moving(Roll(3, 1), (8, 5), state=state),
        "whole": moving(Roll(2, 2), (24, 22), (13, 11), (8, 6), (6, 4), state=state),
        "dice gone": changed(moving(Roll(2, 2), state=state), dice_lying=False),
        "whole, no dice": changed(
            moving(Roll(2, 2), (24, 22), (13, 11), (8, 6), (6, 4), state=state), dice_lying=False
        ),
        "hidden": changed(moving(Roll(3, 1), state=state), hidden=True),
        "thrown again": moving(Roll(3, 1), state=state, notice=ev.Voided(8, Roll(6, 5), ev.Void.NOT_PLAYED)),
        "illegal": wrong,
        "illegal, no lesson": replace(wrong, aids=Aids()),
        "doubled": changed(rolling(doubled), phase=Phase.DOUBLED, side=DARK),
        "unsure": rolling(doubted),
        "restore": arranging(Phase.RESTORE, after((13, 10)), state),
        "over": changed(rolling(over), phase=Phase.OVER, side=None),
        "clock": replace(moving(Roll(6, 5), state=taken), clock=CLOCK),
        "tournament": changed(replace(moving(Roll(6, 5), state=state), **strict), stage=None),
        "responsible": replace(wrong, opponent_chooses=True, **strict),
        "silent": replace(roll, silent=True, **strict),
        "called": replace(roll, paused=True, director_called=True, **strict | {"clock": replace(CLOCK, running=False)}),
        "clock stopped": replace(roll, clock=replace(CLOCK, running=False)),
        "flag": replace(roll, **strict | {"clock": ClockFace(0, 61, 0, LIGHT, running=False)}),
        "menu": replace(
            roll, menu=MenuPage("Menu", ("Double", "Hint", "Enter the dice", "Resign", "Pause", "Mute"), 1)
        ),
        "phone": replace(roll, menu=MenuPage("Scan with a phone", (), link=LINK)),
        "hint": moving(Roll(3, 1), state=state, coaching=Coaching(suggestion=play)),
        "computer plays": moving(Roll(3, 1), (8, 5), state=state, coaching=Coaching(LIGHT, suggestion=play)),
        "computer rolls": rolling(state, coaching=Coaching(LIGHT)),
        "blunder": rolling(state, coaching=Coaching(blunder=Blunder(DARK, 0.214))),
        "camera dead": rolling(state, troubles=(Trouble.CAMERA_DEAD,)),
        "disk full": moving(Roll(6, 5), state=state, troubles=(Trouble.DISK_FULL,)),
        "thinking": rolling(state, coaching=Coaching(LIGHT, thinking=True)),
        "paused": rolling(state, paused=True),
        "legal moves": replace(wrong, **strict),
        "not played": replace(illegal(Roll(3, 1), state=state), aids=Aids()),
        "forfeit": rolling(apply(state, ev.MatchClosed(9, DARK))),
        "abandoned": rolling(apply(state, ev.MatchClosed(9))),
        "closed out": replace(rolling(shut_out), clock=CLOCK),
        "crawford": rolling(won),
    }
    views |= {f"begins {side}": replace(views["opening"], coaching=Coaching(DARK, starter=side)) for side in Side}
    views |= {f"trouble {each}": rolling(state, troubles=(each,), clock=CLOCK) for each in Trouble}
    views |= {f"void {void}": changed(replace(roll, clock=CLOCK), void=void) for void in ev.Void}
    views |= {f"advice {advice}": rolling(state, coaching=Coaching(cube_advice=advice)) for advice in CubeHint}
    views |= {f"refusal {each}": rolling(state, notice=each) for each in Objection}
    views |= {f"breach {each}": rolling(state, notice=ev.Flagged(9, each), clock=CLOCK) for each in ev.Breach}
    for fault in CubeFault:
        views[f"cube {fault}"] = rolling(state, notice=ev.Flagged(9, ev.Breach.FORBIDDEN_DOUBLE, LIGHT, fault))
    for reason in Reason:
        fault = replace(wrong.progress.fault, reason=reason, point=22, die=6, distance=12)
        views[f"reason {reason}"] = changed(wrong, fault=fault)
    for ends in ((6, BAR), (BAR, 22), (OFF, 22), (22, OFF), (22, 13)):
        views[f"shift {ends}"] = changed(views["restore"], put_back=(Shift(DARK, *ends),))
    for fault in ("small", "tilted", "dark", "glare", "blurred", "cut-off"):
        views[f"view {fault}"] = replace(views["set up"], view_faults=(fault,))
    return views
