"""A position that is given on the command line."""

from pathlib import Path

from controller.cli.consoles import messages
from controller.formats import Situation, read_position
from controller.formats.ids import read_id


def is_position_file(text: str) -> bool:
    return text.lower().endswith((".xgp", ".xg"))


def given_position(text: str) -> Situation:
    """The situation in an XGID, a GNU Backgammon ID or the .xgp file at a path. Raises FormatError."""
    if not is_position_file(text):
        return read_id(text)
    situation = read_position(Path(text))
    messages.print("Reading .xgp has not been tried on a real file. Compare the position with eXtreme Gammon's.")
    return situation
