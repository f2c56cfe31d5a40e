"""What the table knows of its camera: the last frame, what was read in it, and what is wrong with the view."""

from dataclasses import replace

from calibration.tracker import BoardTracker
from calibration.view import too_dark, view_faults
from controller.feedback.view import Trouble
from vision.frame import BrokenFrame, Frame
from vision.observation import Hindrance, Observation
from vision.profile import Corners

LOST_AFTER_S = 2.0
"""A bumped board is found again sooner than this, and is not worth a message."""
COVERED_AFTER_S = 8.0
"""Arms that set the checkers up can hide most of the board for nearly as long."""
VIEW_CHECKED_EVERY_S = 5.0
"""The view is judged this often, which is soon enough for someone who is moving a lamp."""


class Sight:
    def __init__(self, tracker: BoardTracker) -> None:
        self.tracker = tracker
        self.frame: Frame | None = None
        self.observation: Observation | None = None
        self.camera: Trouble | None = Trouble.CAMERA_STARTING
        self.faults: tuple[str, ...] = ()
        self.hindrance: Hindrance | None = Hindrance.NO_BOARD
        """Why the board cannot be read, once that has lasted long enough to be said."""
        self._seen = 0.0
        self._checked: float | None = None

    @property
    def trouble(self) -> Trouble | None:
        return self.camera or (Trouble.NO_BOARD if self.hindrance else None)

    def look(self, frame: Frame, t: float, *, in_play: bool) -> Observation | None:
        """What the frame shows, stamped with the match's time."""
        self.tracker.in_play = in_play
        try:
            observation = self.tracker.look(frame)
            cause = observation.hindrance if observation else Hindrance.DARK if too_dark(frame) else Hindrance.NO_BOARD
        except BrokenFrame:
            return None
        self.frame = frame
        if self.camera is Trouble.CAMERA_STARTING:
            self.camera = None
        patience = COVERED_AFTER_S if cause in (Hindrance.COVERED, Hindrance.UNSTEADY) else LOST_AFTER_S
        if cause is None:
            self._seen, self.hindrance = frame.t, None
        elif frame.t - self._seen > patience:
            self.hindrance = cause
        self.observation = replace(observation, t=t) if observation and observation.t != t else observation
        return self.observation

    def reset(self, corners: Corners | None) -> None:
        self.tracker.reset(corners)
        self.observation, self.hindrance, self.faults = None, Hindrance.NO_BOARD, ()

    def check_view(self) -> None:
        """Worth its cost only while the board is being set up."""
        frame, profile, seen = self.frame, self.tracker.profile, self.observation
        if not (frame and profile and seen and (seen.clear or self.tracker.edge_hidden)):
            return
        if self._checked is None or frame.t - self._checked >= VIEW_CHECKED_EVERY_S:
            self._checked = frame.t
            self.faults = tuple(view_faults(frame.picture, profile.corners, edge_hidden=self.tracker.edge_hidden))
