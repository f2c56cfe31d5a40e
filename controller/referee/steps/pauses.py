"""What stands on the board while a turn goes on: nothing yet, a part of a play, a whole one or an illegal one."""

from __future__ import annotations

from collections.abc import Iterator

from controller.match.events import Breach
from controller.referee.model.account import Account, Ended, Playing, State
from controller.referee.model.misreading import HELD, MOVING, RowFit, Terms
from controller.referee.model.moment import Moment
from controller.referee.model.timeline import Charge
from controller.referee.steps import proof
from controller.referee.steps.fitting_plays import (
    LIKELY_ROLL,
    NO_HIT,
    UNFINISHED,
    Candidate,
    choice,
    endings,
    fitting,
    misplays,
    ranked,
)
from controller.referee.steps.questions import REACH, is_opening, stands
from controller.referee.stills.cutting import Reach, Rest
from controller.referee.stills.dice import are_lifted
from controller.rules import CHECKERS, Position, Roll, Side

FOLLOWED = "followed"
"""The occasion on which a play is judged because something else has begun."""
DECLARED = "lifted", "pressed", "left"
"""The occasions on which the mover has said that the turn is over."""
NO_DICE = "after a pause with no dice"
"""Where no dice are seen, it is mostly the pauses that part the turns."""
FAINT = 1.5
"""Places in view that cost less than this do not speak against a play."""


def mover(state: State) -> tuple[Side, Playing]:
    assert state.side is not None and state.turn is not None
    return state.side, state.turn


def stand(account: Account, moment: Moment) -> Iterator[Account]:
    """The turn goes on. If the board has come to a pause, the account says what stands on it."""
    occasion, ahead = occasion_of(account, moment), account.state.ahead
    side, turn = mover(account.state)
    if turn.ended is Ended.WHOLE and moment.still.changes[side is Side.DARK]:
        account = moment.pay(account, ("ended whole", "played on")).but(turn=turn._replace(ended=Ended.GOES_ON))
    if turn.unseen and turn.judged and not turn.dice and moment.still.changes[side is Side.DARK]:
        account = moment.pay(account, (NO_DICE, "moves on")).but(turn=turn._replace(judged=()))
    if ahead and ahead.hidden and not may_be_hidden(account, moment):
        return
    in_full_view = moment.still.rest >= Rest.SETTLED and not moment.still.board.hidden
    if moment.options.discreet and in_full_view and turn.dice and not any(moment.fit(account.state, side).row.counts):
        return  # The game is over, legally or not. To wait for either would tell the players which.
    if moment.still.rest and (account.handled or ahead) and turn.known:
        whole = shows_play(account, moment)
        if whole and ahead and not ahead.hidden and in_full_view:
            return
        if whole != turn.made and (
            not may_be_hidden(account, moment) if whole else shows_play(account, moment, whole=False)
        ):
            account = account.but(turn=mover(account.state)[1]._replace(made=whole))
    yield from paused(account, moment, occasion) if occasion and not may_be_hidden(account, moment) else (account,)


def wait_for_throw(account: Account, moment: Moment) -> Iterator[Account]:
    """Nothing happens between turns. A pause on a play that was not declared over counts among the table's habits."""
    occasion = _pause(moment) if account.state.undeclared else None
    yield moment.note(account, lambda: stands(occasion, "whole")) if occasion else account


def paused(account: Account, moment: Moment, occasion: str) -> Iterator[Account]:
    """Each way in which the turn can go on from a board that has been left standing."""
    state, declared = account.state, occasion in DECLARED
    side, turn = mover(state)
    fit = moment.fit(state, side, MOVING)
    going_on = turn._replace(judged=fit.row.counts, ended=Ended.GOES_ON if declared else turn.ended)
    account = account.but(turn=going_on)
    if not (turn.dice or turn.roll):
        yield moment.pay(account, *stands(occasion, "untouched") * declared)
    elif stands_wrong(state, moment):
        yield account.but(turn=going_on._replace(ended=Ended.WRONG)) if declared else account
    else:
        untouched = not fit.strays(state.position.of(side))
        unmoved = [Candidate(moment.likeliest(turn), state.position)]
        stages = unmoved if untouched else fitting(account, moment, turn, fit, whole=False)
        yield from _in_progress(account, moment, occasion, stages)
        if not untouched or occasion == "pressed":
            yield from attempts(account, moment, occasion, Terms(played=True), provable=occasion != FOLLOWED)


def _in_progress(account: Account, moment: Moment, occasion: str, stages: list[Candidate]) -> Iterator[Account]:
    """The board as a legal play or a part of one: the best of these stages for each way in which it can look."""
    state, declared = account.state, occasion in DECLARED
    side, turn = mover(state)
    fit, likeliest, done = moment.fit(state, side, MOVING), moment.likeliest(turn), set[tuple[Roll, str]]()
    for roll, position, _ in stages:
        answers = [answer for each in fit.fits(position.of(side)) for answer in each.answers]
        held = HELD in answers
        look = _look(state, fit, roll, position, held=held)
        if look == "part" and (occasion == "pressed" or (occasion == "left" and moment.options.strict_throws)):
            continue  # By the rules the turn is over.
        if (roll, look) in done or (roll != likeliest and (likeliest, look) in done and not answers):
            continue
        done.add((roll, look))
        ended = Ended.WHOLE if declared and look in ("whole", "won") else turn.ended
        if occasion == "lifted" and (held or look == "part"):
            ended = Ended.LIFTED
            if not any(die.played for die in turn.lying):  # They may have been lifted before the play began.
                yield moment.pay(account, *stands(occasion, "untouched"))
        stays = account.but(turn=turn._replace(ended=ended))
        stays = staked(stays, moment, roll) if roll != likeliest else stays
        theirs = moment.fit(state, side.opponent, Terms(blots_go=look in ("part", "untouched", "held")))
        blots = theirs.cost(position.of(side.opponent)) if declared else 0.0  # Those that it hit are on the bar by now.
        yield moment.pay(
            moment.read(stays, side, position.of(side), MOVING),
            *stands(occasion, look),
            *[("in the hand", "no more")] * held,
            extra=blots - _least(moment, occasion),
        )


def _look(state: State, fit: RowFit, roll: Roll, position: Position, *, held: bool) -> str:
    if held:
        return "in the tray" if fit.row.off == CHECKERS - sum(fit.row.counts) else "held"
    if position == state.position:
        return "untouched"
    return (
        "won" if position.winner else "whole" if position in endings(state.position, mover(state)[0], roll) else "part"
    )


def attempts(
    account: Account, moment: Moment, occasion: str, terms: Terms, *, provable: bool = True
) -> Iterator[Account]:
    """The board as an illegal play. Until the turn is declared over, what may be work in progress is none."""
    state = account.state
    side, turn = mover(state)
    rolls, fit = moment.rolls(turn), moment.fit(state, side, terms)
    least, waiting = next(iter(rolls.values())), occasion in ("waited", "resumed")
    cheapest = min(
        moment.costs.of(stands("left" if turn.ended is Ended.LIFTED else occasion, look))
        for look in ("wrong", UNFINISHED)
    )
    left_so = occasion == FOLLOWED and turn.ended is Ended.LIFTED and turn.judged == fit.row.counts
    declared = occasion in DECLARED or turn.ended is Ended.WRONG
    most = min(least + 2 * LIKELY_ROLL, moment.limit - account.cost - cheapest - 1)
    for roll in (roll for roll, cost in rolls.items() if cost <= most and (turn.dice or turn.roll)):
        for after, kind, cost in moment.once(
            misplays, state.position, side, roll, fit, moment.fit(state, side.opponent)
        ):
            if (kind in (UNFINISHED, NO_HIT) and waiting) or (kind == UNFINISHED and occasion == "lifted"):
                continue
            if waiting and any(each.onset for each in fit.fits(after.of(side))):
                continue  # Illegal and misread at once. If it stands, it is found when something follows it.
            plain = (
                provable
                and proof.is_plain(state, moment, fit, roll, after)
                and (declared or not proof.may_be_knocked(state, turn, roll))
                and not (kind == UNFINISHED and proof.may_be_same_dice(moment, roll))
            )
            charge = Charge(Breach.MISPLAY, side, state.position, after, announced=occasion == "waited", provable=plain)
            wrong = staked(account, moment, roll, chosen=bool(turn.attempt))
            wrong = wrong.but(
                turn=mover(wrong.state)[1]._replace(attempt=charge, ended=Ended.WRONG if declared else turn.ended)
            )
            if kind != UNFINISHED:
                answers = *stands(occasion, "wrong"), ("fault", kind)
            else:  # Dice that were lifted from this very board have been paid for.
                answers = stands("left" if left_so else occasion, kind)
            blots = moment.fit(state, side.opponent).cost(after.of(side.opponent)) if occasion in DECLARED else 0.0
            wrong = moment.pay(wrong, *answers, extra=cost + blots - _least(moment, occasion))
            wrong = proof.charged(wrong, moment, charge)
            yield wrong if occasion == FOLLOWED else moment.read(wrong, side, after.of(side), terms)


def staked(account: Account, moment: Moment, roll: Roll, *, chosen: bool = True) -> Account:
    """The account after it has paid for the roll being this one, and unless `chosen` for one of its plays."""
    turn = mover(account.state)[1]
    extra = moment.rolls(turn)[roll] + (0.0 if chosen else choice(account.state, roll))
    answers = [("opening roll", "doubles" if roll.is_double else "plain")] * (is_opening(account) and not turn.roll)
    return moment.pay(account.but(turn=turn._replace(roll=roll)), *answers, extra=extra)


def may_be_hidden(account: Account, moment: Moment) -> bool:
    """True if a whole play fits about as well as anything, but rests on places that cannot be seen."""
    side, turn = mover(account.state)
    if not moment.still.board.hidden or not (turn.dice or turn.roll):
        return False
    fit, roll = moment.fit(account.state, side, Terms(played=True)), moment.likeliest(turn)
    plays = [
        fit.fits(after.of(side)) for _, after in moment.once(ranked, account.state.position, side, roll, True, fit)
    ]
    seen = [sum(each.cost for each in fits if not each.unseen) for fits in plays]
    return any(each.unseen for each in plays[seen.index(min(seen))]) and min(seen) < FAINT


def shows_play(account: Account, moment: Moment, *, whole: bool = True) -> bool:
    """True if the mover's checkers read as a legal play, or unless `whole` as a part of one."""
    side, turn = mover(account.state)
    fit, roll = moment.fit(account.state, side, Terms(played=True, held=not whole)), moment.likeliest(turn)
    return not fit.strays(moment.once(ranked, account.state.position, side, roll, whole, fit)[0][1].of(side))


def stands_wrong(state: State, moment: Moment) -> bool:
    """True if the board still shows the illegal play that the account has paid for."""
    side, turn = mover(state)
    wrong = turn.attempt and turn.attempt.position
    return bool(wrong and not moment.fit(state, side).strays(wrong.of(side)))


def is_lifted(turn: Playing, moment: Moment) -> bool:
    return not moment.options.clocked and are_lifted(turn.lying)


def in_view(moment: Moment) -> bool:
    return moment.still.rest >= Rest.SETTLED or not moment.still.board.hidden


def occasion_of(account: Account, moment: Moment) -> str | None:
    """Why the board is to be judged now, if it is."""
    still = moment.still
    side, turn = mover(account.state)
    if account.state.ahead or not in_view(moment):
        return None
    if turn.ended is Ended.PRESSED:
        return "pressed"
    if turn.ended is Ended.NO and is_lifted(turn, moment):
        return "lifted"
    if turn.ended is Ended.LIFTED and moment.options.lifting_ends_turn and still.rest >= Rest.PAUSED:
        return None if still.board.hidden else "left"
    if (pause := _pause(moment)) == "waited" and moment.fit(account.state, side).row.counts == turn.judged:
        return None
    return pause if turn.ended is Ended.NO else "resumed" if pause == "waited" else None


def _pause(moment: Moment) -> str | None:
    still, options = moment.still, moment.options
    if isinstance(still.cue, Reach) and options.lifting_ends_turn and not options.clocked:
        return f"{REACH} left" if still.cue.on_left else f"{REACH} right"
    return "waited" if still.rest is Rest.STANDING else None


def _least(moment: Moment, occasion: str) -> float:
    """A pause that no declaration made is no evidence for a rival that has no turn in hand."""
    return (
        min(moment.costs.of(stands(occasion, look)) for look in ("untouched", "whole"))
        if occasion.startswith(("waited", REACH))
        else 0.0
    )
