"""Positions and matches as other programs write them: XGID, GNU Backgammon IDs, .mat, .sgf and .xg."""

from controller.formats.errors import FormatError
from controller.formats.files import read_match, read_position, replay_text
from controller.formats.gnubg_id import read_gnubg_id, write_gnubg_id
from controller.formats.mat_writer import write_mat
from controller.formats.record import CubeTurn, GameRecord, MatchRecord, Result, Turn
from controller.formats.replay import Replay
from controller.formats.replay_game import Finding
from controller.formats.sgf_writer import write_sgf
from controller.formats.situation import Situation
from controller.formats.text_board import diagram
from controller.formats.xgid import read_xgid, write_xgid

__all__ = [
    "CubeTurn",
    "Finding",
    "FormatError",
    "GameRecord",
    "MatchRecord",
    "Replay",
    "Result",
    "Situation",
    "Turn",
    "diagram",
    "read_gnubg_id",
    "read_match",
    "read_position",
    "read_xgid",
    "replay_text",
    "write_gnubg_id",
    "write_mat",
    "write_sgf",
    "write_xgid",
]
