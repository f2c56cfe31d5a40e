"""The game of backgammon: positions, plays, cube, score and clock. Pure, and the standard library only."""

from controller.rules.dice import ROLLS, Roll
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
from controller.rules.notation import notation
from controller.rules.plays import Move, Play, Stage, find_play, legal_plays, moved, partial_plays
from controller.rules.position import BAR, CHECKERS, OFF, OPENING, Counts, Position, PositionFault, Side, counts

__all__ = [
    "BAR",
    "CHECKERS",
    "OFF",
    "OPENING",
    "ROLLS",
    "Counts",
    "Cube",
    "CubeAction",
    "CubeFault",
    "Ending",
    "Match",
    "Move",
    "Play",
    "Position",
    "PositionFault",
    "Roll",
    "Score",
    "Side",
    "Stage",
    "Terms",
    "Win",
    "counts",
    "find_play",
    "greatest_win",
    "legal_plays",
    "moved",
    "notation",
    "partial_plays",
    "win_kind",
]
