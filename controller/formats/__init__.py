"""Positions and matches as other programs write them: XGID, GNU Backgammon IDs, .mat and .sgf."""

from controller.formats.record import CubeTurn, GameRecord, MatchRecord, Result, Turn

__all__ = ["CubeTurn", "GameRecord", "MatchRecord", "Result", "Turn"]
