"""The buzzer's few tunes. They differ in rhythm as well as pitch, since a piezo's pitch is poor."""

from collections.abc import Callable
from typing import NamedTuple

from controller.feedback.view import Trouble, View
from controller.match.events import Flagged
from controller.match.turns import Illegal
from controller.referee.progress import Phase


class Note(NamedTuple):
    hertz: float
    """Zero is a rest."""
    seconds: float


Sound = tuple[Note, ...]

# A small piezo is loud only near its resonance, between about 2 and 4 kHz.
ERROR: Sound = (Note(2960, 0.18), Note(0, 0.05), Note(2217, 0.35))
QUESTION: Sound = (Note(2349, 0.1), Note(0, 0.04), Note(3136, 0.16))
MENDED: Sound = (Note(3520, 0.08),)
START: Sound = (Note(2093, 0.08), Note(3136, 0.12))
WIN: Sound = (Note(2093, 0.12), Note(2637, 0.12), Note(3136, 0.12), Note(3520, 0.3))
FLAG: Sound = (Note(3520, 0.25), Note(0, 0.1)) * 3


def sound_for(before: View, after: View) -> Sound | None:
    """What a change should sound like. Ordinary turns are silent."""
    if after.muted:
        return None

    def began(holds: Callable[[View], object]) -> bool:
        return bool(holds(after)) and not holds(before)

    if began(lambda view: view.clock and view.clock.flagged):
        return FLAG
    if began(lambda view: view.progress.fault) or began(lambda view: isinstance(view.notice, Flagged)):
        return ERROR
    if (set(after.troubles) - set(before.troubles)) - {Trouble.CAMERA_STARTING, Trouble.NO_BOARD}:
        return ERROR
    if after.silent:
        return None
    if exercise := after.coaching.exercise:
        if began(lambda view: view.coaching.exercise and view.coaching.exercise.solution):
            return WIN if exercise.solution and exercise.solution.right else QUESTION
        return START if began(lambda view: view.state.game.begun) else None
    if len(after.state.past) == len(before.state.past) + 1:
        return WIN
    if began(_asks) or began(lambda view: view.coaching.blunder) or began(lambda view: view.progress.void):
        return QUESTION
    if began(lambda view: view.state.game.begun):
        return START
    if began(lambda view: not view.progress.fault) and after.state.open_illegal is None and not _stood(after):
        return MENDED
    return MENDED if began(lambda view: view.progress.phase is not Phase.RESTORE) else None


def _asks(view: View) -> bool:
    return view.progress.phase is Phase.DOUBLED or view.question is not None


def _stood(view: View) -> bool:
    turn = view.state.game.last_turn
    return turn is not None and turn.illegal is Illegal.STOOD
