"""The events of a short match in which most things go wrong."""

from dataclasses import replace

from controller.match import events as ev
from controller.match.turns import CubeCall, Doubt, Illegal, Inference, Outcome, Turn
from controller.rules import OPENING, CubeAction, CubeFault, Ending, Match, Roll, Side, Terms, moved
from tests.controller.rules.positions import hops

LIGHT, DARK = Side


def eventful_match(light="Ann", dark="Bob"):
    def turn(t, side, dice, before, play, **notes):
        return Turn(t, side, Roll(*dice), before, moved(before, side, hops(play)), pictures=(t - 4, t), **notes)

    first = turn(10, LIGHT, (3, 1), OPENING, "8/5 6/5")
    wrong = turn(20, DARK, (4, 2), first.after, "8/4 6/3")
    wrong = replace(wrong, illegal=Illegal.OPEN, attempt=wrong.after)
    mended = turn(20, DARK, (4, 2), first.after, "8/4 6/4", illegal=Illegal.CORRECTED, attempt=wrong.after)
    unsure = turn(70, LIGHT, (6, 5), mended.after, "24/13", doubts=(Doubt.DICE,), seen_roll=Roll(6, 4))
    undone = turn(80, DARK, (2, 1), unsure.after, "13/9")
    hidden = turn(95, DARK, (2, 1), unsure.after, "13/10", inferred=(Inference.CHECKERS,))
    return [
        ev.MatchStarted(0, Match(Terms(3)), light, dark),
        ev.Voided(3, Roll(2, 2), ev.Void.TIE),
        ev.Played(10, first),
        ev.Played(20, wrong),
        ev.Ruled(40, ev.Ruling.REPLAY, f"Both players agree, says {light}."),
        ev.Rewritten.revising(50, 0, 1, 2, mended),
        ev.Played(70, unsure),
        ev.Played(80, replace(undone, illegal=Illegal.OPEN, attempt=undone.after)),
        ev.Rewritten.rewinding(85, 0, 3),
        ev.Played(95, hidden),
        ev.Cubed(100, CubeCall(100, LIGHT, CubeAction.DOUBLE, pictures=(100,))),
        ev.Cubed(105, CubeCall(105, DARK, CubeAction.TAKE, by_hand=True)),
        ev.GameEnded(110, 0, Outcome(LIGHT, 2, Ending.RESIGNATION, unsure=True)),
        ev.Played(130, replace(first, t=130, pictures=())),
        ev.Flagged(140, ev.Breach.FORBIDDEN_DOUBLE, DARK, CubeFault.CRAWFORD),
        ev.GameEnded(3700, 1, Outcome(LIGHT, 1, Ending.RESIGNATION)),
        ev.Ruled(3800, ev.Ruling.STANDS, "No appeal."),
    ]
