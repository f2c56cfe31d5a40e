"""Where a record goes against the rules, in words."""

from controller.feedback.faults import cube_fault_text
from controller.feedback.language import N_, Language
from controller.match.conflicts import Conflict, conflict_at, result_conflict, up_to
from controller.match.state import Game, MatchState
from controller.match.turns import CubeCall
from controller.rules import CubeAction

_CONFLICTS = {
    Conflict.GAME_OVER: N_("The game is already over here."),
    Conflict.OUT_OF_TURN: N_("It is the other player's turn."),
    Conflict.UNANSWERED_DOUBLE: N_("The double before this has no answer."),
    Conflict.NOTHING_TO_ANSWER: N_("No double is on offer."),
    Conflict.FORBIDDEN_DOUBLE: N_("That double is not allowed."),
    Conflict.DOUBLES_TO_OPEN: N_("The opening roll cannot be doubles."),
    Conflict.NO_ROLL: N_("The roll of this turn is not known."),
    Conflict.IMPOSSIBLE_PLAY: N_("The roll does not lead to the position on record."),
    Conflict.OTHER_RESULT: N_("The play on record gives another result."),
    Conflict.TOO_MUCH_RESIGNED: N_("That much can no longer be lost."),
}


def conflict_text(lang: Language, game: Game, index: int) -> str:
    """Why an entry cannot follow the ones before it. Empty if it can."""
    if (conflict := conflict_at(game, index)) is None:
        return ""
    entry, text = game.entries[index], lang.gettext(_CONFLICTS[conflict])
    if conflict is Conflict.FORBIDDEN_DOUBLE and isinstance(entry, CubeCall):
        match = up_to(game, index).match
        fault = match.double_fault(entry.side) if entry.action is CubeAction.DOUBLE else match.beaver_fault()
        return f"{text} {cube_fault_text(lang, fault)}" if fault else text
    return text


def result_conflict_text(lang: Language, game: Game) -> str:
    conflict = result_conflict(game)
    return lang.gettext(_CONFLICTS[conflict]) if conflict else ""


def overrun_text(lang: Language, state: MatchState) -> str:
    """A warning if a game is on record after the match was won, and otherwise an empty text."""
    _ = lang.gettext
    if (game := state.overrun) is None:
        return ""
    return _("The match is won before game {number}. Check its length and the results.", number=game + 1)
