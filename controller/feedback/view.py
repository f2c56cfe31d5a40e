"""Everything that one audience may know at one moment. Every output is a function of a `View` and nothing else."""

from dataclasses import dataclass, field
from enum import StrEnum

from controller.feedback.advice import Advice
from controller.feedback.exercise import Exercise
from controller.feedback.language import Language
from controller.match.events import Event
from controller.match.orders import Objection
from controller.match.state import MatchState
from controller.match.table_events import Summons
from controller.match.turns import Entry
from controller.referee.progress import Progress
from controller.rules import Move, Position, Score, Side, Terms, legal_plays, notation
from vision.observation import Hindrance


class Role(StrEnum):
    SPECTATOR = "spectator"
    PLAYER = "player"
    """Whoever is at the table: lamps, display, buzzer, terminal, and a phone with the table's token."""
    DIRECTOR = "director"


class Trouble(StrEnum):
    """What is wrong with the table itself, worst first."""

    CAMERA_DEAD = "camera-dead"
    CAMERA_FROZEN = "camera-frozen"
    CAMERA_STARTING = "camera-starting"
    NO_BOARD = "no-board"
    DISK_FULL = "disk-full"


class CubeHint(StrEnum):
    NO_DOUBLE = "no-double"
    DOUBLE = "double"
    TOO_GOOD = "too-good"
    TAKE = "take"
    DROP = "drop"


@dataclass(frozen=True, slots=True)
class Aids:
    """What may be shown besides the facts. A tournament has none."""

    legal_plays: bool = False
    pip_counts: bool = False
    explanations: bool = False
    hints: bool = False


@dataclass(frozen=True, slots=True)
class ClockFace:
    """The clock in whole seconds, rounded up, so that it changes once a second."""

    light: int
    dark: int
    delay: int
    turn: Side | None
    running: bool

    def of(self, side: Side) -> int:
        return self.light if side is Side.LIGHT else self.dark

    @property
    def flagged(self) -> Side | None:
        return next((side for side in Side if self.of(side) == 0), None)


@dataclass(frozen=True, slots=True)
class MenuPage:
    title: str
    items: tuple[str, ...]
    cursor: int = 0
    link: str = ""
    """Shown as a QR code in place of the items."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A play to be shown on the board: a hint, or the computer's own."""

    side: Side
    moves: tuple[Move, ...]
    after: Position


@dataclass(frozen=True, slots=True)
class Blunder:
    """The last decision was bad, and can still be taken back."""

    side: Side
    loss: float
    """The equity that the decision lost, scaled to a cube of 1."""


@dataclass(frozen=True, slots=True)
class Coaching:
    computer: Side | None = None
    computer_throws: bool = False
    starter: Side | None = None
    """Who was drawn to throw first against the computer."""
    thinking: bool = False
    suggestion: Suggestion | None = None
    cube_advice: CubeHint | None = None
    advice: Advice | None = None
    """The choices behind a hint, with their numbers."""
    blunder: Blunder | None = None
    strength: str = ""
    """The computer's, as a value of `controller.engine.strength.Strength`."""
    exercise: Exercise | None = None
    """The position that a player is practising. The view's state is then that of the exercise, which is no match."""


Notice = Event | Objection
"""Something that is shown for a few seconds."""


@dataclass(frozen=True, slots=True)
class View:
    state: MatchState
    progress: Progress
    language: Language = field(default_factory=Language)
    role: Role = Role.PLAYER
    tournament: bool = False
    silent: bool = False
    """True if verdicts are kept from this audience."""
    opponent_chooses: bool = False
    """True if the opponent decides whether an illegal play stands, as under Responsible Moves."""
    aids: Aids = Aids()
    clock: ClockFace | None = None
    paused: bool = False
    director_called: bool = False
    troubles: tuple[Trouble, ...] = ()
    hindrance: Hindrance | None = None
    """What lies behind `Trouble.NO_BOARD`."""
    phone_camera: bool = False
    """True if the camera is a phone, whose troubles have other remedies."""
    view_faults: tuple[str, ...] = ()
    """The values of `calibration.view.ViewFault` that apply."""
    notice: Notice | None = None
    menu: MenuPage | None = None
    link: str = ""
    """The address of the control page, with the token."""
    muted: bool = False
    coaching: Coaching = Coaching()
    calls: tuple[Summons, ...] = ()
    """Calls for the director and fallen flags, and which alerts the director has closed."""
    starting_score: Score = field(default_factory=Score)
    usual_terms: Terms = field(default_factory=Terms)
    """The score and the terms of a new match, unless the person who starts it says otherwise."""
    sitting: str = ""
    """A random word that is new whenever a match comes onto the table. In a tournament only the director has it."""

    @property
    def live(self) -> bool:
        """True if the board is being watched at this moment."""
        return not self.paused and not set(self.troubles) - {Trouble.DISK_FULL}

    @property
    def address(self) -> str:
        """The address of the table's pages, without the token."""
        return self.link.partition("?")[0]

    @property
    def clock_held(self) -> bool:
        """True if play may go on while the clock stands in mid-game, as after a ruling or a restart."""
        clock = self.clock
        return bool(clock and clock.turn and not (clock.running or clock.flagged or self.paused or self.state.over))

    @property
    def question(self) -> Entry | None:
        """The last entry, if the table is unsure of it. Tournament players are disturbed only if it looks illegal."""
        entries = self.state.game.entries
        asked = entries and entries[-1].unsure and (not self.tournament or self.progress.fault)
        return entries[-1] if asked else None

    @property
    def cube_in_play(self) -> bool:
        """True if there is a cube to show."""
        match = self.state.match
        return match.terms.cube and match.terms.length != 1 and not (match.crawford or self.silent or self.state.over)

    @property
    def pips(self) -> tuple[int, int] | None:
        """Light's and dark's pip counts, if they may be shown."""
        position = self.state.position
        return (position.pips(Side.LIGHT), position.pips(Side.DARK)) if self.aids.pip_counts else None

    @property
    def plays(self) -> tuple[str, ...]:
        """The legal plays of the roll on the board, if they may be shown."""
        side, roll = self.progress.side, self.progress.roll
        if not (self.aids.legal_plays and self.progress.stage and side and roll):
            return ()
        # While an illegal play is being corrected, the record's position is the illegal one.
        before = self.progress.position or self.state.position
        plays = sorted((sorted(play.moves)[::-1] for play in legal_plays(before, side, roll)), reverse=True)
        return tuple(map(notation, plays))

    def sits_on_top(self, side: Side) -> bool:
        """True if the side sits at the top of the camera's picture. Until a board is seen, dark does."""
        seating = self.progress.seating or self.state.seating
        return (side is Side.LIGHT) == bool(seating and seating.light_on_top)
