"""The game of backgammon: positions, plays, cube, score and clock. Pure, and the standard library only."""

from controller.rules.clock import Clock
from controller.rules.dice import ROLLS, Roll
from controller.rules.faults import Fault, Reason, diagnose
from controller.rules.match import (
    Cube,
    CubeAction,
    CubeFault,
    Ending,
    Match,
    Score,
    Terms,
    Win,
    greatest_win,
    win_kind,
)
from controller.rules.naming import notation
from controller.rules.plays import (
    Move,
    Play,
    Stage,
    find_play,
    is_legal,
    legal_plays,
    may_be_blocked,
    moved,
    partial_plays,
)
from controller.rules.position import BAR, CHECKERS, OFF, OPENING, Counts, Position, PositionFault, Side, counts
from controller.rules.restoring import Shift, shifts
from controller.rules.written import Judgement, judge_hops

__all__ = [
    "BAR",
    "CHECKERS",
    "OFF",
    "OPENING",
    "ROLLS",
    "Clock",
    "Counts",
    "Cube",
    "CubeAction",
    "CubeFault",
    "Ending",
    "Fault",
    "Judgement",
    "Match",
    "Move",
    "Play",
    "Position",
    "PositionFault",
    "Reason",
    "Roll",
    "Score",
    "Shift",
    "Side",
    "Stage",
    "Terms",
    "Win",
    "counts",
    "diagnose",
    "find_play",
    "greatest_win",
    "is_legal",
    "judge_hops",
    "legal_plays",
    "may_be_blocked",
    "moved",
    "notation",
    "partial_plays",
    "shifts",
    "win_kind",
]
