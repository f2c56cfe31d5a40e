"""A director's rulings, as changes to the record."""

from dataclasses import replace

from controller.match import events as ev
from controller.match.corrections import only_played_since
from controller.match.orders import Objection, Refused, Rule
from controller.match.state import MatchState
from controller.match.turns import Entry, Illegal, Turn
from controller.match.undo import rewound
from controller.rules import Position, Score, Side


def rule(state: MatchState, order: Rule, t: float, misplay: Position | None = None) -> list[ev.Event]:
    """The events that record a ruling and carry it out. Raises Refused.

    `misplay` is an illegal position that stands on the board in a turn that has not ended.
    """
    if _is_stale(state, order):
        raise Refused(Objection.STALE)
    side: Side | None
    match order.ruling:
        case ev.Ruling.STANDS if order.index is not None:
            if (entry := _named_entry(state, order)) is None:
                raise Refused(Objection.NO_SUCH_TURN)
            side, effects = entry.side, let_stand(state, t) if entry is state.open_illegal else []
        case ev.Ruling.STANDS | ev.Ruling.REPLAY:
            side, effects = _on_last_play(state, order, t, misplay)
        case ev.Ruling.REWIND:
            back = rewound(state, len(state.past) if order.game is None else order.game, order.index, t)
            taken_back = (*state.past, state.game)[back.start].entries[back.games[0].head :]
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
            side, effects = order.side, [closed(state, order.side.opponent, t)]
    score = order.score if order.ruling is ev.Ruling.SCORE else None
    seconds = order.seconds if order.ruling is ev.Ruling.CLOCK else None
    return [ev.Ruled(t, order.ruling, order.note, side, seconds, score, order.alerts), *effects]


def closed(state: MatchState, winner: Side | None, t: float) -> ev.MatchClosed:
    """Ends the match by a forfeit to `winner`, or abandons it. Raises Refused."""
    if state.over:
        raise Refused(Objection.MATCH_OVER)
    if state.match.winner:
        raise Refused(Objection.GAMMON_UNCONFIRMED)
    return ev.MatchClosed(t, winner)


def last_play(state: MatchState) -> tuple[int, int, Turn] | None:
    """The turn that "the last play" means, with its game and index. Between games it is the last of the game before."""
    for number, game in reversed(list(enumerate(state.games))):
        for index, entry in reversed(list(enumerate(game.entries))):
            if isinstance(entry, Turn):
                return number, index, entry
    return None


def rulings_in_force(state: MatchState) -> list[ev.Ruled]:
    """The rulings that have not been taken back, by an undo, a redo, a rewind past them or a correction."""
    if not state.rulings:
        return []
    firsts = {len(change.before.rulings): at for at, change in reversed(list(enumerate(state.history, 1)))}
    in_force = set(state.revisions_in_force())
    return [ruled for count, ruled in enumerate(state.rulings, 1) if _holds(state, ruled, firsts.get(count), in_force)]


def let_stand(state: MatchState, t: float) -> list[ev.Event]:
    """Makes the illegal play stand that could still be corrected, if there is one."""
    if (turn := state.open_illegal) is None:
        return []
    index = _last_turn_index(state) or 0
    return [ev.Rewritten.revising(t, len(state.past), index, index + 1, replace(turn, illegal=Illegal.STOOD))]


def played_as(state: MatchState, position: Position, t: float) -> ev.Played:
    """The roll in hand was played to this position, legally or not."""
    if position.fault:
        raise Refused(Objection.IMPOSSIBLE_POSITION)
    if state.roller is None:
        raise Refused(Objection.NO_ROLL)
    turn = Turn(t, state.roller, state.roll, state.position, position, by_hand=True, pictures=(t,))
    return ev.Played(t, turn.judged())


def _holds(state: MatchState, ruled: ev.Ruled, revision: int | None, in_force: set[int]) -> bool:
    """`revision` is the first that came after the ruling and before the next. It may be the ruling's own effect."""
    if revision is None:
        return True
    change = state.history[revision - 1]
    if change.event.t != ruled.t or not _carries_out(change.event, ruled.ruling):
        return True
    if isinstance(change.event, ev.MatchClosed):
        return state.closed is change.event
    later = (state.history[each - 1].event for each in in_force if each > revision)
    if isinstance(change.event, ev.ScoreSet) and any(
        ev.is_rewrite(back, ev.Rewrite.REWIND) and back.start < len(change.before.past) for back in later
    ):
        return False
    return revision in in_force


def _carries_out(event: ev.Event, ruling: ev.Ruling) -> bool:
    """True if the event is of the kind by which such a ruling changes the record."""
    match ruling:
        case ev.Ruling.STANDS:
            return isinstance(event, ev.Played) or ev.is_rewrite(event, ev.Rewrite.REVISION)
        case ev.Ruling.REPLAY | ev.Ruling.REWIND:
            return ev.is_rewrite(event, ev.Rewrite.REWIND)
        case ev.Ruling.SCORE:
            return isinstance(event, ev.ScoreSet)
    return ruling is ev.Ruling.FORFEIT and isinstance(event, ev.MatchClosed)


def _is_stale(state: MatchState, order: Rule) -> bool:
    """True if the record has changed since the director looked at it.

    Play may have gone on only if the ruling lets a named turn stand, since that changes nothing after it.
    """
    if order.revision is None or order.revision == state.revision:
        return False
    if order.ruling is not ev.Ruling.STANDS or not only_played_since(state, order.revision):
        return True
    then, now = _named_entry(state.history[order.revision].before, order), _named_entry(state, order)
    if isinstance(then, Turn) and isinstance(now, Turn):
        return (then.side, then.roll, then.after) != (now.side, now.roll, now.after)
    return then is None or then != now


def _named_entry(state: MatchState, order: Rule) -> Entry | None:
    game, games = len(state.past) if order.game is None else order.game, (*state.past, state.game)
    named = order.index is not None and game < len(games) and games[game].entries[order.index :]
    return named[0] if named else None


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
