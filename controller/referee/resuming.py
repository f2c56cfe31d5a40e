"""Takes the record as a fixed point of the search: at the start, and after a person has changed it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibration.seating import expected_counts
from controller.match.events import Breach
from controller.match.state import MatchState
from controller.match.undo import undone_turn
from controller.referee.model.account import Account, Ahead, Ended, Playing, Stage, State
from controller.referee.model.timeline import Charge, Link
from controller.referee.steps.plays import NOT_YET
from controller.rules import Position, Side
from vision.observation import Count


def on_record(record: MatchState, *, unwatched: bool = False) -> Account:
    """The record as an account whose checkers are yet to be found. An open illegal play is its turn in hand."""
    game, roll, side, ended = record.game, record.roll, record.roller or record.on_roll, Ended.NO
    if (illegal := record.open_illegal) and illegal is game.entries[-1]:
        game, roll, side, ended = replace(game, entries=game.entries[:-1]), illegal.roll, illegal.side, Ended.WRONG
    link, attempt = Link((*record.past, game)), _attempt(record)
    charge = Charge(Breach.MISPLAY, side, game.position, attempt, announced=False) if attempt and roll else None
    turn = Playing(roll=roll, by_hand=record.roll_by_hand, ended=ended, attempt=charge) if roll else None
    if not game.begun:
        stage = Stage.BETWEEN_GAMES
    elif game.doubled:
        stage = Stage.DOUBLED
    else:
        stage = Stage.PLAYING if turn and not undone_turn(record) else Stage.TO_ROLL
    offered = Ahead(None) if game.doubled and not game.begun else None
    state = State(
        stage,
        game.position,
        side,
        game.match.cube,
        record.seating,
        turn=turn,
        ahead=offered,
        adrift=True,
        unwatched=unwatched,
        undone=undone_turn(record) is not None,
    )
    return Account(0.0, state, link.then(charge) if charge else link)


def last_seen(record: MatchState) -> tuple[Count, ...]:
    """What the places held when the record ended, if that was in a game."""
    return expected_counts(*record.position, record.seating) if record.game.begun and record.seating else ()


def restarted(record: MatchState, *, joins_mid_game: bool) -> list[Account]:
    """The accounts with which a referee starts. Play may have gone on meanwhile, or the board been cleared."""
    adrift = on_record(record, unwatched=record.game.begun or bool(record.past) or joins_mid_game)
    if adrift.state.undone:  # The players may have taken no notice.
        ignored = restarted(record.history[record.undone[0]].before, joins_mid_game=joins_mid_game)
        return [adrift, *(each._replace(cost=each.cost + NOT_YET) for each in ignored)]
    return _likely_in_place(adrift) if record.game.begun and record.seating else [adrift]


def _likely_in_place(adrift: Account) -> list[Account]:
    """The account with its checkers where the record has them, and behind it the one that has yet to find them."""
    return [adrift.but(adrift=False, unwatched=False), adrift._replace(cost=adrift.cost + NOT_YET)]


def _ended_wrong(state: State) -> bool:
    return state.turn is not None and state.turn.ended is Ended.WRONG


def _carried_on(beam: Sequence[Account], recorded: Account) -> Iterator[Account]:
    """The accounts of the beam that have come to where the record is, with the record for their past."""
    wanted = recorded.state
    root = recorded.link.parent or recorded.link
    for account in beam:
        state, charge = account.state, account.state.turn and account.state.turn.attempt
        same_stage = state.stage is wanted.stage or {state.stage, wanted.stage} == {Stage.TO_ROLL, Stage.PLAYING}
        same_game = (state.position, state.cube) == (wanted.position, wanted.cube) and wanted.side in (None, state.side)
        # An illegal play that a redo has brought back is in no account that saw it taken off the board.
        same_fault = _ended_wrong(state) or not _ended_wrong(wanted)
        if same_stage and same_game and same_fault and not state.what_if:
            yield account._replace(link=root.then(charge) if charge else root, leads={}).but(undeclared=False)


def after_edit(beam: Sequence[Account], record: MatchState, *, went_back: bool, may_be_ignored: bool) -> list[Account]:
    """The beam once a person has changed the record. If the players may play on regardless, its accounts stay too."""
    best, recorded = beam[0], on_record(record)
    if went_back or not (accounts := list(_carried_on(beam, recorded))):
        fresh = recorded._replace(cost=best.cost, last_dice=best.last_dice)
        fresh = fresh.but(misread=best.state.forgetting(*Side).misread)
        # An illegal play that was brought back may never have left the board.
        accounts = _likely_in_place(fresh) if record.open_illegal else [fresh]
    else:  # The person has said that they are right, whatever they had cost.
        behind = min(each.cost for each in accounts) - best.cost
        accounts = [each._replace(cost=each.cost - max(behind, 0.0)) for each in accounts]
    if may_be_ignored:
        others = [each for each in beam if each.state.position != recorded.state.position and not each.state.undone]
        penalty = max(best.cost + NOT_YET - min((each.cost for each in others), default=0.0), 0.0)
        accounts += [each._replace(cost=each.cost + penalty) for each in others]
    return accounts


def _attempt(record: MatchState) -> Position | None:
    """An illegal play of the turn in hand, which is to stay on record as corrected."""
    if illegal := record.open_illegal:
        return illegal.after
    undone = undone_turn(record)
    if undone and undone.attempt and record.rulings and record.rulings[-1].t == record.history[-1].event.t:
        return undone.attempt
    since = max((change.event.t for change in record.history[-1:]), default=0.0)
    flags = (flag for flag in reversed(record.flags) if flag.breach is Breach.MISPLAY and flag.t > since)
    return next((flag.position for flag in flags if flag.side is record.roller), None)
