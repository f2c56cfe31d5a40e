"""What a table can be told about practice."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from controller.match.fields import LONGEST_XGID

LONGEST_PLAYER = 2000
"""A name in a match file may be as long as its line."""


@dataclass(frozen=True, slots=True)
class Practise:
    """Begins with this blunder of the player's, or else with one that is due. A match in progress waits."""

    player: Annotated[str, Field(max_length=LONGEST_PLAYER)] = ""
    xgid: Annotated[str, Field(max_length=LONGEST_XGID)] = ""


@dataclass(frozen=True, slots=True)
class NextPosition:
    """Goes on to the next position, after an answer or instead of one."""


@dataclass(frozen=True, slots=True)
class TryAgain:
    """The same position once more. Only the first try counts."""


@dataclass(frozen=True, slots=True)
class StopPractice:
    """Goes back to the match that was on the table."""


PracticeOrder = Practise | NextPosition | TryAgain | StopPractice
