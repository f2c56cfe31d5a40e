"""Undo and redo at the table."""

from controller.match import events as ev
from controller.match.orders import Objection, Refused
from controller.match.state import MatchState
from controller.match.turns import Turn
from controller.rules import Ending, Position


def undo(state: MatchState, t: float) -> ev.Event:
    """Takes back the last play, cube action, result or change of score. A play keeps its roll."""
    if (last := state.last_change) and isinstance(last[1], ev.ScoreSet):
        return ev.Rewritten(t, ev.Rewrite.UNDO, revision=last[0])
    games = [*state.past, state.game]
    if state.closed:
        return rewound(state, len(state.past), len(state.game.entries), t)
    index = len(games) - 1 if state.game.entries or not state.past else len(games) - 2
    game = games[index]
    if game.outcome and game.outcome.ending is Ending.RESIGNATION:
        return rewound(state, index, len(game.entries), t)
    if not game.entries:
        raise Refused(Objection.NOTHING_TO_UNDO)
    return rewound(state, index, len(game.entries) - 1, t)


def redo(state: MatchState, t: float) -> ev.Event:
    """Brings back what was last undone."""
    if not state.undone:
        raise Refused(Objection.NOTHING_TO_REDO)
    return ev.Rewritten(t, ev.Rewrite.REDO, revision=state.undone[-1])


def redo_until(state: MatchState, position: Position, t: float) -> list[ev.Event]:
    """Brings back the undone plays that lead to the position. Nothing if none do."""
    events: list[ev.Event] = []
    for revision in reversed(state.undone):
        events.append(ev.Rewritten(t, ev.Rewrite.REDO, revision=revision))
        earlier = state.history[revision].before
        game = (*earlier.past, earlier.game)[min(len(state.past), len(earlier.past))]
        if game.position == position:
            return events
    return []


def rewound(state: MatchState, game: int, keep: int | None, t: float) -> ev.Rewritten:
    """Goes back to when a game had `keep` entries, with the roll of the turn that came next."""
    games = (*state.past, state.game)
    if keep is None or not (0 <= game < len(games) and 0 <= keep <= len(games[game].entries)):
        raise Refused(Objection.NO_SUCH_TURN)
    following = games[game].entries[keep : keep + 1]
    roll = following[0].roll if following and isinstance(following[0], Turn) else None
    return ev.Rewritten.rewinding(t, game, keep, roll)


def undone_turn(state: MatchState) -> Turn | None:
    """The turn that was taken back and is now to be played again."""
    if not state.undone or state.roll is None:
        return None
    earlier = state.history[state.undone[-1]].before
    games = (*earlier.past, earlier.game)[len(state.past) :]
    following = games[0].entries[len(state.game.entries) :] if games else ()
    return following[0] if following and isinstance(following[0], Turn) else None
