"""A director's rulings, as changes to the record."""

from dataclasses import replace
from itertools import takewhile

from controller.match import events as ev
from controller.match.orders import Objection, Refused, Rule
from controller.match.state import MatchState
from controller.match.turns import Illegal, Turn
from controller.match.undo import rewound
from controller.rules import Position, Score, Side

_UNDOABLE = ev.ScoreSet | ev.MatchClosed


def rule(state: MatchState, order: Rule, t: float, misplay: Position | None = None) -> list[ev.Event]:
    """The events that record a ruling and carry it out. Raises Refused.

    `misplay` is an illegal position that stands on the board in a turn that has not ended.
    """
    if order.revision not in (None, state.revision):
        raise Refused(Objection.STALE)
    match order.ruling:
        case ev.Ruling.STANDS | ev.Ruling.REPLAY:
            side, effects = _on_last_play(state, order, t, misplay)
        case ev.Ruling.REWIND:
            back = rewound(state, len(state.past) if order.game is None else order.game, order.index, t)
            taken_back = (*state.past, state.game)[back.game].entries[back.keep :]
            side, effects = taken_back[0].side if taken_back else None, [back]
        case ev.Ruling.SCORE:
            side, effects = order.side, [_score_set(state, order.score, t)]
        case _ if state.over:
            raise Refused(Objection.MATCH_OVER)
        case ev.Ruling.CLOCK:
            side, effects = order.side, []
        case ev.Ruling.FORFEIT:
            if order.side is None:
                raise Refused(Objection.NO_SUCH_TURN)
            side, effects = order.side, [ev.MatchClosed(t, order.side.opponent)]
    score = order.score if order.ruling is ev.Ruling.SCORE else None
    seconds = order.seconds if order.ruling is ev.Ruling.CLOCK else None
    return [ev.Ruled(t, order.ruling, order.note, side, seconds=seconds, score=score), *effects]


def last_play(state: MatchState) -> tuple[int, int, Turn] | None:
    """The turn that "the last play" means, with its game and index. Between games it is the last of the game before."""
    for number, game in reversed(list(enumerate(state.games))):
        for index, entry in reversed(list(enumerate(game.entries))):
            if isinstance(entry, Turn):
                return number, index, entry
    return None


def was_undone(state: MatchState, ruled: ev.Ruled) -> bool:
    """Whether the change that a ruling made was taken back straight afterwards."""
    events = [change.event for change in state.history]
    made = next((at for at, event in enumerate(events) if event.t == ruled.t and isinstance(event, _UNDOABLE)), None)
    if made is None or ruled.ruling not in (ev.Ruling.SCORE, ev.Ruling.FORFEIT):
        return False
    steps = takewhile(lambda event: isinstance(event, ev.Restored | ev.Rewound), events[made + 1 :])
    return sum(-1 if isinstance(step, ev.Restored) and step.redo else 1 for step in steps) > 0


def let_stand(state: MatchState, t: float) -> list[ev.Event]:
    """Makes the illegal play stand that could still be corrected, if there is one."""
    if (turn := state.open_illegal) is None:
        return []
    index = _last_turn_index(state) or 0
    return [ev.Revised(t, len(state.past), index, index + 1, (replace(turn, illegal=Illegal.STOOD),))]


def played_as(state: MatchState, position: Position, t: float) -> ev.Played:
    """The roll in hand was played to this position, legally or not."""
    if position.fault:
        raise Refused(Objection.IMPOSSIBLE_POSITION)
    if state.roller is None:
        raise Refused(Objection.NO_ROLL)
    turn = Turn(t, state.roller, state.roll, state.position, position, by_hand=True, pictures=(t,))
    return ev.Played(t, turn.judged())


def _on_last_play(
    state: MatchState, order: Rule, t: float, misplay: Position | None
) -> tuple[Side | None, list[ev.Event]]:
    """Whose play it is, and what becomes of it. A ruling that names its turn never falls on another."""
    stands = order.ruling is ev.Ruling.STANDS
    if misplay and order.index is None:
        return state.roller, [played_as(state, misplay, t)] if stands else []
    if (last := last_play(state)) is None:
        raise Refused(Objection.NO_SUCH_TURN)
    game, index, turn = last
    if order.game not in (None, game) or order.index not in (None, index):
        raise Refused(Objection.STALE)
    return turn.side, let_stand(state, t) if stands else [rewound(state, game, index, t)]


def _score_set(state: MatchState, score: Score | None, t: float) -> ev.ScoreSet:
    """A score never ends the match: that takes a result or a forfeit."""
    if state.closed:
        raise Refused(Objection.MATCH_OVER)
    if score is None or min(score) < 0 or max(score) >= state.match.terms.length > 0:
        raise Refused(Objection.IMPOSSIBLE_SCORE)
    return ev.ScoreSet(t, score)


def _last_turn_index(state: MatchState) -> int | None:
    return max((index for index, entry in enumerate(state.game.entries) if isinstance(entry, Turn)), default=None)
