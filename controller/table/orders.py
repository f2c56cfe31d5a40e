"""What the table can be told besides the referee's orders, and who may tell it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, Field

from controller.engine.advice import Strength
from controller.feedback.buttons import Button
from controller.feedback.view import Role, Trouble
from controller.formats import Situation, read_xgid
from controller.match.fields import (
    LONGEST_XGID,
    CheckedDetails,
    CheckedPosition,
    CheckedScore,
    CheckedTerms,
    Index,
    Name,
    sent_as,
)
from controller.match.orders import EndTurn, Objection, RefereeOrder, Refused
from controller.rules import Side
from controller.table.practice.orders import PracticeOrder
from vision.profile import Corners

SentAsXgid = Annotated[Situation, sent_as(Annotated[str, Field(max_length=LONGEST_XGID)]), AfterValidator(read_xgid)]


@dataclass(frozen=True, slots=True)
class Press:
    button: Button
    held: bool = False


@dataclass(frozen=True, slots=True)
class Computer:
    """GNU Backgammon as one of the players."""

    side: Side = Side.DARK
    strength: Strength = Strength.INTERMEDIATE
    throws: bool = False
    """Whether it throws its own dice, on the display. Otherwise its opponent throws for it."""


@dataclass(frozen=True, slots=True)
class NewMatch:
    """What is None or empty comes from the settings. A match in progress stays in the journal, to be resumed."""

    terms: CheckedTerms | None = None
    light: Name = ""
    dark: Name = ""
    score: CheckedScore | None = None
    start: Annotated[SentAsXgid | None, Field(alias="xgid")] = None
    """A position to begin from. It brings its own terms, score and cube."""
    clock: bool | None = None
    computer: Computer | None = None
    details: CheckedDetails | None = None
    position: CheckedPosition | None = None
    """Without `start`: a position to begin from on the terms and score above."""
    on_roll: Side = Side.LIGHT


@dataclass(frozen=True, slots=True)
class ResumeMatch:
    match_id: Annotated[Index, Field(alias="match")]


@dataclass(frozen=True, slots=True)
class Pause:
    """Stops the clock and the watching, so that checkers and dice may be handled freely."""


@dataclass(frozen=True, slots=True)
class Resume:
    pass


@dataclass(frozen=True, slots=True)
class CallDirector:
    """Also pauses. In a tournament only the director can end that pause."""


@dataclass(frozen=True, slots=True)
class MarkSeen:
    """The director has looked at the alerts with these keys. None is all so far."""

    alerts: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Hint:
    pass


@dataclass(frozen=True, slots=True)
class KeepPlay:
    """Declines the offer to take a blunder back."""


@dataclass(frozen=True, slots=True)
class SetCoach:
    """Switches parts of the coach until the program ends. What is None stays."""

    legal_plays: bool | None = None
    explanations: bool | None = None
    pip_counts: bool | None = None
    hints: bool | None = None
    blunder_warnings: bool | None = None


@dataclass(frozen=True, slots=True)
class Mute:
    muted: bool = True


@dataclass(frozen=True, slots=True)
class SetLanguage:
    """From the simulator, whose display speaks as its visitor reads. It lasts until the program ends."""

    code: str


@dataclass(frozen=True, slots=True)
class FindBoard:
    """Calibrates afresh, from these corners if there are any."""

    corners: Corners | None = None


@dataclass(frozen=True, slots=True)
class ShutDown:
    pass


@dataclass(frozen=True, slots=True)
class ReportCamera:
    """From the camera's driver. None means that it is live."""

    trouble: Trouble | None


@dataclass(frozen=True, slots=True)
class Finish:
    """From a video file that has run out: what is still open is judged."""


@dataclass(frozen=True, slots=True)
class ShowLink:
    """From the web server: the address for the QR code."""

    link: str


MatchOrder = RefereeOrder | Pause | Resume | CallDirector | MarkSeen
Order = (
    MatchOrder
    | PracticeOrder
    | Press
    | NewMatch
    | ResumeMatch
    | Hint
    | KeepPlay
    | SetCoach
    | Mute
    | SetLanguage
    | FindBoard
    | ShutDown
    | ReportCamera
    | Finish
    | ShowLink
)


def check_permission(order: Order, by: Role, *, tournament: bool) -> None:
    """At home the players may do everything. In a tournament they may end a turn, pause, and call the director."""
    if by is Role.SPECTATOR:
        raise Refused(Objection.WATCHING_ONLY)
    if tournament and by is Role.PLAYER and not isinstance(order, Press | EndTurn | Pause | Resume | CallDirector):
        raise Refused(Objection.DIRECTOR_ONLY)
