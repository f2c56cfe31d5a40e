"""What a cube that comes to rest can mean, and the doubles and answers that are spoken or go unseen."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from controller.match import orders
from controller.match.events import Breach
from controller.match.turns import CubeCall, Doubt, Inference, Outcome
from controller.referee.model.account import Account, Stage, State
from controller.referee.model.moment import Moment
from controller.referee.model.timeline import Charge
from controller.referee.steps.fitting_plays import endings
from controller.referee.steps.pauses import mover
from controller.referee.steps.plays import game_over
from controller.referee.steps.proof import charged
from controller.referee.steps.questions import standing, what_next
from controller.referee.steps.throws import waiting_for_mover
from controller.referee.stills.cube import CubeRest, among_checkers
from controller.referee.stills.cutting import End
from controller.referee.stills.dice import Throw
from controller.rules import Cube, CubeAction, CubeFault, Ending, Side, Win
from vision.observation import CubeSighting
from vision.profile import Seating

MIDDLE = 0.17
"""How far from the middle of the board's depth a cube lies that belongs to nobody."""
PLAIN_NUMBER = 0.85
FIELD, UNMOVED = "field", "where it was"
ANSWERS = {orders.Take: CubeAction.TAKE, orders.Drop: CubeAction.DROP, orders.Beaver: CubeAction.BEAVER}
SCORE_FAULTS = (CubeFault.CRAWFORD, CubeFault.DEAD_CUBE)


def handled(account: Account, moment: Moment) -> Iterator[Account]:
    """The cube's move means nothing: it is found, put back where it belongs, misread or toyed with."""
    state, rest = account.state, _cue(moment)
    if not account.link.match.terms.cube or state.seating is None:
        yield account
    elif state.adrift and _zone(rest.cube, state.seating) is None:  # For the next game.
        centred = account.but(cube=Cube(), stage=Stage.BETWEEN_GAMES)
        yield _seen(centred, centred, moment, "put back").but(cube=state.cube, stage=state.stage)
    elif _lies(rest.cube, state) == "its place" and (
        rest.before is None or _lies(rest.before, state) != "its place" or _is_unchanged(rest)
    ):
        yield _seen(account, account, moment, "put back")
    else:
        yield _seen(
            account,
            moment.pay(account, (Stage.TO_ROLL.value, "in play", "toy"))
            if state.adrift
            else _step(account, moment, "toy"),
            moment,
            "toy",
        )


def double(account: Account, moment: Moment) -> Iterator[Account]:
    """The player on roll offers the cube. It may have been answered before it was seen to rest."""
    state, rest = account.state, _cue(moment)
    if (side := state.side) is None or not account.link.match.terms.cube or _came(rest, state) == UNMOVED:
        return
    fault = account.link.match.double_fault(side)
    excused = moment.score_guessed and fault in SCORE_FAULTS
    if fault:
        refused = _step(account, moment, "forbidden double")
        refused = refused if excused else _forbidden(refused, moment, side, fault)
        if not moment.options.discreet:
            yield _seen(account, refused.but(undeclared=False), moment, "double", offered=True)
        if not (excused or moment.options.discreet):
            return
        account = account if excused else refused
    offered = _doubled(account, moment, doubtful=bool(fault))
    was_astray = rest.before is None or _lies(rest.before, state) == "astray"
    yield _seen(
        account, offered if fault and not excused else _step(account, moment, "double", offered), moment, "double"
    )
    still_offered = among_checkers(rest.cube)
    for action in () if fault or still_offered else (CubeAction.TAKE, CubeAction.DROP)[: 1 + (rest.before is not None)]:
        unseen = _doubled(account, moment, doubtful=was_astray or action is CubeAction.DROP, inferred=True)
        step = f"double and {action}"
        for after in answered(_step(account, moment, step, unseen), moment, action):
            yield _seen(account, after, moment, step)


def unseen_double(account: Account, moment: Moment) -> Iterator[Account]:
    """A double is made and taken while the cube is out of sight."""
    side, still = account.state.side, moment.still
    if side and still.cube_away and isinstance(still.cue, Throw) and not account.link.match.double_fault(side):
        offered = _step(account, moment, "unseen double", _doubled(account, moment, doubtful=True, inferred=True))
        yield from answered(offered, moment, CubeAction.TAKE)


def unseen_drop(account: Account, moment: Moment) -> Iterator[Account]:
    """A double is made and dropped while the cube is out of sight."""
    side, still = account.state.side, moment.still
    if not side or (still.cube and not still.cube_away) or account.link.match.double_fault(side):
        return
    tried = still.cube_taken and isinstance(still.cue, Throw)
    if tried or isinstance(still.cue, End) or any(moment.has_moved(account, each) for each in Side):
        offered = _step(account, moment, "unseen drop", _doubled(account, moment, doubtful=True, inferred=True))
        yield from answered(offered, moment, CubeAction.DROP)


def double_in_mid_turn(account: Account, moment: Moment) -> Iterator[Account]:
    """The mover doubles after rolling, or the opponent before the play is finished."""
    state, match = account.state, account.link.match
    side, turn = mover(state)
    if not match.terms.cube or state.ahead or not among_checkers(_cue(moment).cube):
        return
    if turn.dice and endings(state.position, side, moment.likeliest(turn)) != (state.position,):
        late = moment.read(_step(account, moment, "forbidden double"), side, state.position.of(side))
        yield _seen(account, _forbidden(late, moment, side, CubeFault.AFTER_ROLL), moment, "double", offered=True)
    for waiting, ahead in () if match.double_fault(side.opponent) else waiting_for_mover(account, moment):
        waiting = moment.pay(waiting, (Stage.TO_ROLL.value, "in play", "double"))
        yield _seen(account, waiting.but(ahead=ahead), moment, "double", offered=True)


def answer(account: Account, moment: Moment) -> Iterator[Account]:
    """The cube goes to the taker, or back to the middle."""
    centred = account.state.seating is not None and _zone(_cue(moment).cube, account.state.seating) is None
    beaver = () if centred or account.link.match.beaver_fault() else (CubeAction.BEAVER,)
    for action in (CubeAction.TAKE, CubeAction.DROP, *beaver):
        step = CubeAction.TAKE if action is CubeAction.BEAVER else action
        for after in answered(_step(account, moment, step), moment, action):
            yield _seen(
                account, after, moment, step, stake=account.state.cube.value * (2 if action is CubeAction.BEAVER else 1)
            )


def unseen_answer(account: Account, moment: Moment) -> Iterator[Account]:
    """The double is answered with a word, and checkers move. In a tournament a throw does not show that."""
    side, still = account.state.side, moment.still
    on_offer = moment.options.strict_throws and still.cube and among_checkers(still.cube) and not still.cube_away
    if side and ((isinstance(still.cue, Throw) and not on_offer) or moment.has_moved(account, side)):
        yield from answered(_step(account, moment, "unseen take"), moment, CubeAction.TAKE, inferred=True)
        if still.cube_away:
            yield from answered(_step(account, moment, "unseen drop"), moment, CubeAction.DROP, inferred=True)


def said_double(account: Account, moment: Moment) -> Iterator[Account]:
    order = moment.still.cue
    assert isinstance(order, orders.Double)
    side = account.state.side
    if side and order.side in (None, side) and not account.link.match.double_fault(side):
        yield account.told(CubeCall(moment.still.t, side, CubeAction.DOUBLE, by_hand=True)).but(
            stage=Stage.DOUBLED, undeclared=False
        )


def said_answer(account: Account, moment: Moment) -> Iterator[Account]:
    order = moment.still.cue
    assert isinstance(order, orders.Take | orders.Drop | orders.Beaver)
    yield from answered(account, moment, ANSWERS[type(order)], by_hand=True)


def answered(
    account: Account, moment: Moment, action: CubeAction, *, inferred: bool = False, by_hand: bool = False
) -> Iterator[Account]:
    """The accounts after an answer. After a drop the players may go on, to see what would have happened."""
    state, side = account.state, account.state.side
    assert side is not None
    call = CubeCall(moment.still.t, side.opponent, action, inferred=(Inference.TURN,) * inferred, by_hand=by_hand)
    guessed = isinstance(offer := account.link.fact, CubeCall) and offer.doubts and offer.inferred
    if guessed or isinstance(moment.still.cue, End):  # At the end, nothing came after to bear it out.
        call = replace(call, doubts=(Doubt.CUBE,))
    account, going_on = account.told(call), Stage.PLAYING if state.turn else Stage.TO_ROLL
    if action is not CubeAction.DROP:
        yield account.but(stage=going_on, cube=account.link.match.cube)
        return
    over = game_over(account, moment, Outcome(side, account.link.match.points(Win.SINGLE), Ending.DROP))
    yield moment.pay(over, ("after a drop", "set up"))
    if not state.adrift:
        yield moment.pay(
            over._replace(cost=account.cost, owed=account.owed, handled=0), ("after a drop", "what if")
        )._replace(state=state._replace(stage=Stage.TO_ROLL, turn=None, cube=Cube(), what_if=1))


def cube_as_it_lies(cube: CubeSighting, seating: Seating) -> Cube | None:
    """The cube of a game that is first seen under way, if it has been turned."""
    owner = _zone(cube, seating)
    return Cube(cube.value, owner) if isinstance(owner, Side) and cube.value < 64 else None


def _cue(moment: Moment) -> CubeRest:
    assert isinstance(moment.still.cue, CubeRest)
    return moment.still.cue


def _step(account: Account, moment: Moment, step: str, after: Account | None = None) -> Account:
    return moment.pay(after or account, (*what_next(account, moment), step))


def _forbidden(account: Account, moment: Moment, side: Side, fault: CubeFault) -> Account:
    """A cube that is put down anywhere but among the checkers may only have been toyed with."""
    offered = among_checkers(_cue(moment).cube)
    charge = Charge(Breach.FORBIDDEN_DOUBLE, side, account.state.position, cube_fault=fault, provable=offered)
    return charged(account, moment, charge)


def _doubled(account: Account, moment: Moment, *, doubtful: bool, inferred: bool = False) -> Account:
    side = account.state.side
    assert side is not None
    call = CubeCall(moment.still.t, side, CubeAction.DOUBLE, (Doubt.CUBE,) * doubtful, (Inference.TURN,) * inferred)
    stands = standing(account.state.position, side)
    usual = moment.costs.fitted.rate(("standing", "roller", stands)).chance
    account = moment.pay(account, ("standing", "doubler", stands), extra=math.log(usual))
    return account.told(call).but(stage=Stage.DOUBLED, undeclared=False)


def _seen(
    before: Account, after: Account, moment: Moment, step: str, *, offered: bool = False, stake: int = 0
) -> Account:
    """The account after a step, once it has paid for where the cube lies, what it shows and how it came there."""
    rest, stake = _cue(moment), stake or before.state.cube.value
    stake *= 2 if step in ("toy", "put back") and before.state.stage is Stage.DOUBLED else 1
    faces = {min(2 * stake, 64): "double", 64 if stake == 1 else min(stake, 64): "stake"}
    shows = faces.get(rest.cube.value, "64" if rest.cube.value == 64 else "other")
    shows += "" if rest.cube.faces[rest.cube.value] >= PLAIN_NUMBER else ", faintly"
    lies = _lies(rest.cube, after.state._replace(stage=Stage.DOUBLED) if offered else after.state)
    return moment.pay(
        after,
        ("cube lies", step, lies),
        ("cube shows", step, lies, shows),
        ("cube came", step, _came(rest, after.state)),
    )


def _is_unchanged(rest: CubeRest) -> bool:
    """True if the cube was only unread for a while."""
    return rest.before is not None and not rest.fetched and rest.cube.value == rest.before.value


def _came(rest: CubeRest, state: State) -> str:
    assert state.seating is not None
    if rest.before is None:
        return "first seen"
    if _zone(rest.before, state.seating) != _zone(rest.cube, state.seating):
        return "carried"
    if rest.fetched:
        return "fetched"
    return "turned" if rest.touched and rest.cube.value != rest.before.value else UNMOVED


def _lies(cube: CubeSighting, state: State) -> str:
    assert state.seating is not None
    zone = _zone(cube, state.seating)
    if zone == (FIELD if state.stage is Stage.DOUBLED else state.cube.owner):
        return "its place"
    return FIELD if zone == FIELD else "middle" if zone is None else "astray"


def _zone(cube: CubeSighting, seating: Seating) -> str | None:
    """Among the checkers, on a player's side, or None for the middle."""
    if among_checkers(cube):
        return FIELD
    if abs(cube.y - 0.5) < MIDDLE:
        return None
    return Side.LIGHT if (cube.y < 0.5) == seating.light_on_top else Side.DARK
