"""What the table's page needs in order to offer only the buttons that can work at this moment."""

from controller.feedback.view import View
from controller.match.orders import Refused
from controller.match.transcript import Json
from controller.match.undo import undo
from controller.referee.progress import Phase
from controller.rules import Side, greatest_win
from controller.table.coaching.coach import decision


def offers_json(view: View) -> Json:
    state, progress, coaching = view.state, view.progress, view.coaching
    own_turn = progress.side is not None and progress.side is not coaching.computer
    return {
        "can_undo": _can_undo(view),
        "can_redo": bool(state.undone),
        "can_hint": view.aids.hints and own_turn and decision(state, progress) is not None,
        "most_resigned": {
            side: greatest_win(state.position, side.opponent) for side in Side if side is not coaching.computer
        },
        "moved": progress.phase is Phase.MOVE and progress.board not in (None, progress.position),
        "under_way": bool(state.game.entries) and not state.over,
        "opponent": coaching.computer and {"strength": coaching.strength, "throws": coaching.computer_throws},
        "practice": _practice_stage(view),
    }


def _can_undo(view: View) -> bool:
    try:
        undo(view.state, 0.0)
    except Refused:
        return False
    return True


def _practice_stage(view: View) -> str | None:
    if (exercise := view.coaching.exercise) is None:
        return None
    if exercise.answered:
        return "judged" if exercise.solution else "judging"
    if view.progress.phase in (Phase.SET_UP, Phase.RESTORE):
        return "set-up"
    return "play" if exercise.situation.roll else "take" if exercise.situation.doubled else "double"
