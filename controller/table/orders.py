"""What the table can be told besides the referee's orders, and who may tell it."""

from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from controller.engine.strength import Strength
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
from controller.match.orders import Correction, EndTurn, Objection, RefereeOrder, Refused, Rule, SetPosition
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
    """True if the computer throws its own dice, on the display. Otherwise its opponent throws for it."""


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
    """A position to begin from on `terms` and at `score`, if there is no `start`."""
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
    """Calls the director and pauses. In a tournament only the director can end that pause."""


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
    """Makes the display speak as the simulator's visitor reads, until the program ends."""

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
    """The camera's driver reports a trouble, or with None that the camera is live."""

    trouble: Trouble | None


@dataclass(frozen=True, slots=True)
class Finish:
    """A video file has run out, so what is still open is to be judged."""


@dataclass(frozen=True, slots=True)
class ShowLink:
    """The web server gives the table the address for its QR code."""

    link: str


MatchOrder = RefereeOrder | Pause | Resume | CallDirector | MarkSeen
PlainOrder = (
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


class InView(NamedTuple):
    """The match that a person was looking at, as `View.sitting`, and the revision of its record."""

    sitting: str
    revision: int


@dataclass(frozen=True, slots=True)
class Considered:
    """An order from a page or the menu, which may have been left open while play went on or the match changed."""

    order: "Order"
    in_view: InView

    def meant(self, now: InView) -> "Order":
        """The order, if it would still do what its author meant. Raises Refused."""
        order = self.order
        if not isinstance(order, RefereeOrder | MarkSeen):
            return order
        if self.in_view.sitting != now.sitting:
            raise Refused(Objection.STALE)
        if isinstance(order, Correction | Rule):  # Each knows which later changes do it no harm.
            return replace(order, revision=self.in_view.revision) if order.revision is None else order
        # An entered position finds the turn that it belongs to, and alerts are named by their keys.
        if self.in_view.revision != now.revision and not isinstance(order, SetPosition | MarkSeen):
            raise Refused(Objection.STALE)
        return order


Order = PlainOrder | Considered


def check_permission(order: Order, by: Role, *, tournament: bool) -> None:
    """Raises Refused unless the role may give the order.

    At home the players may do everything. In a tournament they may end a turn, pause, and call the director.
    """
    if by is Role.SPECTATOR:
        raise Refused(Objection.WATCHING_ONLY)
    if isinstance(order, Considered):
        check_permission(order.order, by, tournament=tournament)
    elif tournament and by is Role.PLAYER and not isinstance(order, Press | EndTurn | Pause | Resume | CallDirector):
        raise Refused(Objection.DIRECTOR_ONLY)
