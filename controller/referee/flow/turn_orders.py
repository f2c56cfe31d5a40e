"""What a person or a button says about the turn in progress. Each order is checked before anything changes."""

from dataclasses import replace
from functools import reduce

from controller.match import events as ev
from controller.match import orders
from controller.match.edits import edit
from controller.match.orders import Objection, Refused
from controller.match.rulings import let_stand, played_as
from controller.match.state import MatchState, apply
from controller.match.turns import CubeCall, Outcome
from controller.match.undo import redo_until
from controller.referee.flow.game import GameFlow
from controller.referee.flow.game_end import last_play
from controller.referee.flow.set_up import best_fit, wanted_fit
from controller.referee.flow.turns import TurnState
from controller.referee.inference import costs
from controller.referee.inference.beam import cross
from controller.referee.inference.boundary import TurnEnd
from controller.referee.inference.cube import DoubleByHand
from controller.referee.inference.hypothesis import Hypothesis
from controller.referee.inference.misplays import standing
from controller.referee.inference.throws import passed_over
from controller.referee.tracking.checkers import StillBoard
from controller.referee.tracking.dice import DiceReading
from controller.rules import CubeAction, Ending, Position, Side, greatest_win

ANSWERS = {orders.Take: CubeAction.TAKE, orders.Drop: CubeAction.DROP, orders.Beaver: CubeAction.BEAVER}
AtTheBoard = orders.EndTurn | orders.SetDice | orders.Double | orders.Take | orders.Drop | orders.Beaver | orders.Resign


def obey(flow: GameFlow, order: AtTheBoard, t: float) -> None:
    """Gives every account the order as a fact. Raises Refused."""
    match order:
        case orders.Resign():
            _resign(flow, order)
        case orders.Take() | orders.Drop() | orders.Beaver():
            _answer(flow, ANSWERS[type(order)], t)
        case _ if flow.turns.state is TurnState.DOUBLED:
            raise Refused(Objection.DOUBLE_PENDING)
        case orders.Double():
            _double(flow, order.side, t)
        case orders.SetDice():
            _set_dice(flow, order)
        case orders.EndTurn():
            _end_turn(flow, order.side)


def _end_turn(flow: GameFlow, side: Side | None) -> None:
    turns = flow.turns
    best, last = turns.best, turns.best.account.game.last_turn
    if side is not None and side not in best.account.movers:
        if last and last.side is side and not best.account.turn.has_dice:
            return  # The dice were lifted first.
        raise Refused(Objection.NOT_YOUR_TURN)
    if best.account.turn.has_dice:
        if side not in (None, best.side) and best.moved:
            raise Refused(Objection.NOT_YOUR_TURN)
        accounts = [_pressed(account, best.side) for account in turns.beam]
    elif best.explained:
        accounts = list(filter(None, (passed_over(account, turns.evidence) for account in turns.beam)))
    else:
        accounts = list(cross(turns.beam, TurnEnd(best.side, costs.PLAYED_ON_REGARDLESS, unseen=True), turns.evidence))
    if not accounts or not (best.account.turn.has_dice or accounts[0].game.last_turn is not last):
        raise Refused(Objection.NO_ROLL)
    flow.restoring = False
    turns.adopt(accounts)


def _pressed(account: Hypothesis, side: Side) -> Hypothesis:
    if account.turn.has_dice and side in account.movers:
        return account.with_turn(replace(account.turn, pressed=True))
    return account.plus(costs.PLAYED_ON)


def _set_dice(flow: GameFlow, order: orders.SetDice) -> None:
    """Corrects the roll that is being played, or gives the next player theirs."""
    turns, side = flow.turns, order.side
    accounts = [each.account for each in turns.outlook if each.explained or each.account.turn.has_dice] or turns.beam
    if side and side not in accounts[0].movers and accounts[0].turn.has_dice:
        accounts = cross(turns.beam, TurnEnd(side.opponent, costs.PLAYED_ON_REGARDLESS), turns.evidence)
    elif turns.best.account.turn.has_dice:
        accounts = [account for account in turns.beam if account.movers == turns.best.account.movers]
    if side and side not in accounts[0].movers:
        accounts = list(filter(None, (passed_over(account, turns.evidence) for account in accounts)))
    if not accounts:
        raise Refused(Objection.NOT_YOUR_TURN)
    movers, given = accounts[0].movers, DiceReading.of(order.roll)
    for mover in movers:
        flow.accuser.attempts.pop(accounts[0].misplay(mover), None)
    turns.adopt(
        replace(
            account,
            game=account.game if account.game.on_roll else replace(account.game, first=side),
            turn=replace(
                account.turn,
                given=given,
                void=None,
                illegal_board=None,
                pressed=account.turn.pressed or turns.correcting,
            ),
            charges=tuple(charge for charge in account.charges if charge not in map(account.misplay, movers)),
        )
        for account in accounts
        if account.movers == movers
    )
    turns.correcting = False


def _double(flow: GameFlow, side: Side | None, t: float) -> None:
    turns = flow.turns
    best, game = turns.best, turns.best.account.game
    rolled = best.account.turn.has_dice
    if rolled and not (best.complete or turns.correcting):
        raise Refused(Objection.FORBIDDEN_DOUBLE if side in (None, best.side) else Objection.NOT_YOUR_TURN)
    due = best.side.opponent if rolled else game.on_roll
    if due and side is due.opponent and (best.position if rolled else game.position).closed_out(due):
        due = side
    if due is None or game.match.double_fault(side or due):
        raise Refused(Objection.FORBIDDEN_DOUBLE)
    if side not in (None, due) or not (accounts := cross(turns.beam, DoubleByHand(due, t), turns.evidence)):
        raise Refused(Objection.NOT_YOUR_TURN)
    turns.adopt(accounts)


def _answer(flow: GameFlow, action: CubeAction, t: float) -> None:
    turns = flow.turns
    game = turns.best.account.game
    if not game.doubled:
        raise Refused(Objection.NO_DOUBLE)
    if action is CubeAction.BEAVER and game.match.beaver_fault():
        raise Refused(Objection.FORBIDDEN_DOUBLE)
    call = CubeCall(t, game.entries[-1].side.opponent, action, by_hand=True)
    turns.adopt(account.then(call) for account in turns.beam if account.game.doubled)


def _resign(flow: GameFlow, order: orders.Resign) -> None:
    turns, winner = flow.turns, order.side.opponent
    account = last_play(turns.beam, turns.evidence, flow.accuser)
    if order.win > greatest_win(account.game.position, winner):
        raise Refused(Objection.TOO_MUCH_RESIGNED)
    outcome = account.game.outcome or Outcome(winner, account.game.match.points(order.win), Ending.RESIGNATION)
    turns.adopt([replace(account, game=replace(account.game, outcome=outcome))])


def board_as_it_stands(state: MatchState, flow: GameFlow | None, snapshot: StillBoard) -> Position:
    if snapshot.hidden:
        raise Refused(Objection.BOARD_HIDDEN)
    if flow is None or not state.game.begun:
        return wanted_fit(state, snapshot).seen
    best, board = flow.turns.best, flow.turns.board
    if best.explained and best.account.turn.has_dice and board.worst(best.position) < costs.MOVED:
        return best.position
    return standing(board, state.position, costs.HIDDEN)


def with_position(state: MatchState, position: Position, snapshot: StillBoard, t: float) -> list[ev.Event]:
    """The events that make this the position: as plays that were undone, the present play, the last one or a set-up."""
    game, last = state.game, state.game.last_turn
    if position.fault or (position.winner and not (last or state.roll)):
        raise Refused(Objection.IMPOSSIBLE_POSITION)
    events: list[ev.Event] = redo_until(state, position, t) if position != state.position else []
    if events:
        return events
    if state.roll and game.begun and position != state.position:
        return [played_as(state, position, t)]
    if last:
        events = edit(state, orders.CorrectTurn(len(state.past), game.entries.index(last), after=position), t)
        return events + let_stand(reduce(apply, events, state), t)
    seating = state.seating if game.begun else None
    if not seating and snapshot.blank:
        raise Refused(Objection.BOARD_HIDDEN)
    return [ev.GameStarted(t, seating or best_fit(snapshot, position).seating, position, game.first)]
