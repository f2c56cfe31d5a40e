"""What a person says about the turn in progress or the position. Each order is checked before anything changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from controller.match import events as ev
from controller.match import orders
from controller.match.edits import edit
from controller.match.orders import Objection, Refused
from controller.match.rulings import let_stand, played_as
from controller.match.state import MatchState, apply
from controller.match.turns import Doubt, Illegal, Turn
from controller.match.undo import redo_until
from controller.referee.model.account import Account, Stage
from controller.referee.progress import Progress
from controller.referee.search import Search
from controller.referee.steps.questions import is_opening
from controller.referee.stills.cutting import Said
from controller.rules import Position, Side, greatest_win, partial_plays
from controller.rules.restoring import displaced

LOOKED_BACK = 6
"""How many entries may have gone by while a person was entering a position."""


def addressed(search: Search, order: Said, shown: Progress) -> list[Account]:
    """The accounts to which the order applies: those that agree with what the person was shown. Raises Refused."""
    best, match = search.best.state, search.best.link.match
    side, playing = best.side, best.stage is Stage.PLAYING
    finished = playing and (shown.fault is not None or (shown.stage is not None and shown.stage.complete))
    if best.stage is Stage.BETWEEN_GAMES or best.what_if:
        raise Refused(Objection.NOT_BEGUN)
    match order:
        case orders.Resign():
            if order.win > greatest_win(best.position, order.side.opponent):
                raise Refused(Objection.TOO_MUCH_RESIGNED)
        case orders.Take() | orders.Drop() | orders.Beaver():
            if best.stage is not Stage.DOUBLED:
                raise Refused(Objection.NO_DOUBLE)
            if isinstance(order, orders.Beaver) and match.beaver_fault():
                raise Refused(Objection.FORBIDDEN_DOUBLE)
        case _ if best.stage is Stage.DOUBLED:
            raise Refused(Objection.DOUBLE_PENDING)
        case orders.Double():
            due = side.opponent if side and playing else side
            if playing and not finished:
                raise Refused(Objection.FORBIDDEN_DOUBLE if order.side in (None, side) else Objection.NOT_YOUR_TURN)
            if due is None or match.double_fault(order.side or due):
                raise Refused(Objection.FORBIDDEN_DOUBLE)
        case orders.SetDice(side=Side()) if playing and is_opening(search.best):
            return [account for account in search.beam if account.state.side in (None, order.side)]
        case orders.EndTurn() if best.undone and best.turn and order.side in (None, side):
            return [search.best.but(stage=Stage.PLAYING, adrift=False, undone=False)]
        case orders.EndTurn():
            if playing and order.side not in (None, side) and search.best.link.turns:
                raise Refused(Objection.NOT_YOUR_TURN)
            if not playing and order.side in (None, side) and not (side and best.position.closed_out(side)):
                raise Refused(Objection.NO_ROLL)
            return [
                account.but(adrift=False) if playing and account is search.best else account for account in search.beam
            ]
    return [account for account in search.beam if (account.state.stage, account.state.side) == (best.stage, side)]


def with_position(record: MatchState, position: Position, shown: Progress, t: float, *, typed: bool) -> list[ev.Event]:
    """The events that make this the position: as undone plays, a set-up, the present play or an earlier one."""
    game = record.game
    if position.fault or (position.winner and not (game.last_turn or record.roll)):
        raise Refused(Objection.IMPOSSIBLE_POSITION)
    if position != record.position and (redone := redo_until(record, position, t)):
        return redone
    recent = [entry for entry in game.entries[-LOOKED_BACK:] if isinstance(entry, Turn)] if typed else []
    if (
        position != shown.board
        and position != record.position
        and any(_passes_through(turn, position) for turn in recent)
    ):
        return []  # It is the board as it was when the person looked, and play has gone on since.
    meant = _turn_meant(record, recent, position, shown)
    if meant is None and record.roll and game.begun and position != record.position:
        played = played_as(record, position, t)
        return [replace(played, turn=_queried(played.turn, record))]
    if (turn := meant or game.last_turn) is None:
        if (seating := record.seating if game.begun else shown.seating) is None:
            raise Refused(Objection.BOARD_HIDDEN)
        return [ev.GameStarted(t, seating, position, game.first)]
    index = max(index for index, entry in enumerate(game.entries) if entry is turn)
    events = edit(record, orders.CorrectTurn(len(record.past), index, after=position), t)
    events += let_stand(reduce(apply, events, record), t)
    corrected = reduce(apply, events, record).games[len(record.past)].entries[index]
    if isinstance(corrected, Turn) and position != turn.after and (asked := _queried(corrected, record)) != corrected:
        events.append(ev.Rewritten.revising(t, len(record.past), index, index + 1, asked))
    return events


def asks(events: Sequence[ev.Event]) -> bool:
    """True if the events put a turn on record that the table is to ask about."""
    turns = (
        turn for each in events for turn in ([each.turn] if isinstance(each, ev.Played) else ev.revised_entries(each))
    )
    return any(turn.by_hand and turn.unsure for turn in turns)


def _passes_through(turn: Turn, position: Position) -> bool:
    return position in (turn.before, turn.after) or (
        turn.roll is not None
        and position in partial_plays(turn.before, turn.side, turn.roll)
        and not replace(turn, after=position).legal
    )


def _turn_meant(record: MatchState, recent: Sequence[Turn], position: Position, shown: Progress) -> Turn | None:
    """The turn that an entered position belongs to, if play has gone on since the person looked at the board."""
    nearest = min(reversed(recent), key=lambda turn: displaced(position, turn.after), default=None)
    return (
        nearest
        if nearest and displaced(position, nearest.after) < displaced(position, shown.board or record.position)
        else None
    )


def _queried(turn: Turn, record: MatchState) -> Turn:
    """An order alone convicts nobody. If it makes a turn illegal that the table had not, the table asks first."""
    accused = record.open_illegal
    told = (accused and not accused.unsure and accused.after == turn.after) or any(
        flag.position == turn.after for flag in record.flags
    )
    return replace(turn, doubts=(Doubt.LEGALITY,)) if turn.illegal is Illegal.STOOD and not told else turn
