"""The few steps that lead two newcomers through their first game at a real board."""

from typing import NamedTuple

from controller.feedback.language import N_
from controller.feedback.view import Role, View
from controller.referee.progress import Phase

_STEPS = (
    N_("Fix the camera over the middle of the board, with the whole board and its trays in the picture."),
    N_("Set the checkers up as for any game, either way round, and take your hands away."),
    N_("Each of you throws one die onto the board. The table reads dice as soon as they lie still."),
    N_("Play the roll, then lift the dice. That ends the turn, and the table checks it."),
    N_("That turn is on record. Play on in the same way. To see an error caught, move a checker too far."),
    N_("To double, put the cube on the board with the new number up. That is all: enjoy the game."),
)
LAST_GUIDED_TURN = 5


class GuideStep(NamedTuple):
    number: int
    of: int
    words: str


def first_game_step(view: View) -> GuideStep | None:
    """The step that is due. There is none after the first few turns, or wherever the steps would not hold."""
    turns = len(view.state.game.entries)
    unusual = view.tournament or view.clock or view.coaching.computer or view.coaching.exercise
    if unusual or view.role is Role.SPECTATOR or view.state.past or turns > LAST_GUIDED_TURN:
        return None
    if turns:
        number = 6 if turns >= LAST_GUIDED_TURN - 1 else 5
    elif not (view.live or view.paused):
        number = 1
    else:
        number = {Phase.SET_UP: 2, Phase.RESTORE: 2, Phase.ROLL: 3}.get(view.progress.phase, 4)
    return GuideStep(number, len(_STEPS), view.language.gettext(_STEPS[number - 1]))
