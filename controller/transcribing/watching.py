"""Vision for a recording: a fault in one frame must not end two hours of work."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from calibration.tracker import BoardTracker
from controller.feedback.wording import time_text
from vision.frame import Frame
from vision.observation import Count, Hindrance, Observation
from vision.profile import Corners, Profile

FAULTS_IN_A_ROW = 12
"""After so many failed frames, which is two seconds of film, vision forgets what it remembers and starts afresh."""
BLIND_SPELL_S = 5.0
_CAUSES = {
    Hindrance.NO_BOARD: "the board is out of sight",
    Hindrance.DARK: "the picture is black",
    Hindrance.COVERED: "most of the board is covered",
    Hindrance.UNSTEADY: "the picture shakes or flickers too much to be read",
    Hindrance.OTHER_BOARD: "the picture shows another board",
    Hindrance.TURNED: "the picture is turned",
}

log = logging.getLogger(__name__)


@dataclass
class BlindSpell:
    """A stretch of the recording in which the board could not be read."""

    since: float
    until: float = 0.0
    causes: Counter[Hindrance] = field(default_factory=Counter)

    def __str__(self) -> str:
        cause = _CAUSES[self.causes.most_common(1)[0][0]]
        return f"From {time_text(self.since)} to {time_text(self.until)} {cause}."


class GuardedTracker:
    """A board tracker that survives its own faults. To the referee, a frame that fails is time that was not seen."""

    def __init__(self, profile: Profile | None, corners: Corners | None) -> None:
        self._corners = corners
        self._tracker = self._fresh(profile)
        self.faults: list[float] = []
        """The times of the frames that failed."""
        self.edge_hidden_at: float | None = None
        """The time at which the bases of some points were first found to be out of sight."""
        self._in_a_row = 0
        self._spells: list[BlindSpell] = []
        self._blind = False

    @property
    def blind_spells(self) -> list[BlindSpell]:
        """The blind spells that are long enough to have hidden a turn."""
        return [spell for spell in self._spells if spell.until - spell.since >= BLIND_SPELL_S]

    @property
    def profile(self) -> Profile | None:
        return self._tracker.profile

    def look(self, frame: Frame, *, in_play: bool) -> Observation | None:
        self._tracker.in_play = in_play
        with self._guarded(frame.t):
            observation = self._tracker.look(frame)
            self._in_a_row = 0
            if self.edge_hidden_at is None and self._tracker.edge_hidden:
                self.edge_hidden_at = frame.t
            self._note(frame.t, observation.hindrance if observation else None)
            return observation
        return None

    def confirm(self, counts: Sequence[Count], t: float) -> None:
        with self._guarded(t):
            self._tracker.confirm(counts)

    def _note(self, t: float, hindrance: Hindrance | None) -> None:
        if hindrance and not self._blind:
            self._spells = [*self.blind_spells, BlindSpell(t)]
        if hindrance:
            self._spells[-1].until = t
            self._spells[-1].causes[hindrance] += 1
        self._blind = bool(hindrance)

    def _fresh(self, profile: Profile | None) -> BoardTracker:
        return BoardTracker(profile, corners=None if profile else self._corners)

    @contextmanager
    def _guarded(self, t: float) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self.faults:
                log.warning("The frame at %.1f s could not be read and was skipped: %r", t, error)
            log.debug("Vision failed at %.1f s.", t, exc_info=True)
            self.faults.append(t)
            self._in_a_row += 1
            if self._in_a_row % FAULTS_IN_A_ROW == 0:
                self._tracker = self._fresh(self.profile)
