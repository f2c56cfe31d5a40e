"""What dice that come to rest may mean: the next turn, the same dice moved, a second try, or nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from controller.match.events import Breach, Void
from controller.match.turns import Doubt, Inference, Turn
from controller.referee import waits
from controller.referee.inference import costs
from controller.referee.inference.boundary import Boundary
from controller.referee.inference.doubles import doubled_unseen
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Charge, Hypothesis, OpenTurn, unseen_cost
from controller.referee.inference.plays import blame_lead, ended_at
from controller.referee.tracking.dice import Throw
from controller.rules import BAR, ROLLS, Roll, Side, legal_plays

PLAINLY_FLAT = 0.9


@dataclass(frozen=True)
class DiceAtRest(Boundary):
    throw: Throw
    cube_left: bool = False
    """Whether the cube has left its place since the throw before, and has not been seen since."""
    interrupts: Side | None = None
    """The mover, if their play was plainly unfinished when these dice fell."""
    after_misplay: bool = False
    """Whether the board shows an illegal play, for which the dice may be put back."""

    def ending_cost(self, account: Hypothesis) -> float:
        if self.throw.follows in account.turn.throws:
            return costs.DIE_STAYED
        lying = any(throw.lying for throw in account.turn.throws[-1:])
        return costs.LONE_DIE_TOO_MANY * (lying and self._lone)

    def between_turns(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        if account.turn.has_dice:  # The opponent had thrown early.
            yield from self._over_dice(account, evidence)
            return
        yield from self._as_next_roll(account, evidence)
        yield from self._as_nothing(account, evidence)
        if self.cube_left and (doubled := doubled_unseen(account, self.throw.born)):
            yield from self._as_next_roll(doubled, evidence)
        if (side := account.game.on_roll) and not account.game.doubled and not account.game.position.at(side, BAR):
            charge = self._out_of_turn(account, side, evidence)
            yield self._thrown_by_mover(_no_play(account, evidence, costs.SKIPPED_TURN).charged(charge), evidence)

    def in_turn(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        if account.turn.has_dice:
            yield from self._over_dice(account, evidence)
            return
        late = 0.0 if self.throw.found else costs.LATE_DICE
        yield from (each.plus(late) for each in self._as_next_roll(account, evidence))
        yield from self._as_nothing(account, evidence)

    def after_game(self, account: Hypothesis) -> Hypothesis:
        return account.plus(costs.FALSE_DIE if self._lone else costs.THROW_AFTER_THE_GAME)

    @property
    def _lone(self) -> bool:
        return len(self.throw.tracks) == 1

    def _as_next_roll(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        yield self._thrown_by_mover(account, evidence)
        if passed := passed_over(account, evidence):
            yield self._thrown_by_mover(passed, evidence)

    def _thrown_by_mover(self, account: Hypothesis, evidence: Evidence) -> Hypothesis:
        game, throw, cost = account.game, self.throw, costs.LONE_DIE * self._lone
        if side := game.on_roll:
            cost += self._habit_cost(side, evidence) + costs.NEEDLESS_THROW * game.position.closed_out(side)
        if side and game.doubled:
            # A take may be a word. Only a cube that still lies on offer, or a table's buttons, say that there was none.
            by_button = game.entries[-1].by_hand and evidence.options.lifting_ends_turn
            plain = (evidence.cube_in_play or by_button) and not (throw.found or self._lone)
            lead = blame_lead(account, evidence) if plain else 0.0
            account = account.charged(Charge(Breach.ROLL_BEFORE_ANSWER, side, game.entries[-1].t, lead=lead))
        return account.with_turn(OpenTurn((throw,), early_double=account.turn.early_double), cost)

    def _as_nothing(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        """With no dice in play, these may be the last turn's, or the wrong player's."""
        side, last, throw = account.game.on_roll, account.game.last_turn, self.throw
        if last and last.roll:
            yield account.plus(self._repeat_cost({last.roll: 0.0}, last.side, evidence) + costs.KNOCKED_DIE)
        elif side and not last and throw.found:  # The turn before the record begins was played with them.
            yield account
        if side is None or self._lone or throw.found or account.game.doubled:
            yield account.plus(self._idle_cost(account))
        else:
            charged = account.charged(self._out_of_turn(account, side, evidence))
            cost = costs.IDLE_THROW + self._habit_cost(side.opponent, evidence)
            yield charged.with_turn(replace(account.turn, void=Void.OUT_OF_TURN), cost)

    def _out_of_turn(self, account: Hypothesis, on_roll: Side, evidence: Evidence) -> Charge:
        """Only their colour shows that dice were thrown by the opponent, and not by the mover in vain."""
        theirs = self._habit_cost(on_roll, evidence) >= costs.OTHER_COLOUR
        lead = blame_lead(account, evidence) if theirs else 0.0
        return Charge(Breach.ROLL_OUT_OF_TURN, on_roll.opponent, self.throw.born, lead=lead)

    def _over_dice(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        """The open turn has dice already."""
        turn, throw, side = account.turn, self.throw, account.game.on_roll
        if turn.early_throw and throw.follows is turn.early_throw:
            yield account.with_turn(replace(turn, early_throw=throw))
            return
        follows, both = throw.follows in turn.throws, replace(turn, throws=(*turn.throws, throw))
        if follows:
            yield account.with_turn(both, self._disagreement(turn.roll_costs))
        else:
            expected = costs.EXPECTED_DICE - costs.SAME_DICE if self.after_misplay and not throw.found else 0.0
            yield account.with_turn(both, self._repeat_cost(turn.roll_costs, side, evidence) + expected)
        lying = not follows and turn.roll is not None and any(old.lying for old in turn.throws[-1:])
        again = min(
            rethrow_cost(account, evidence) + costs.DIE_STAYED * lying, costs.KNOCKED_DIE if follows else math.inf
        )
        yield self._thrown_by_mover(account.plus(again), evidence)
        may_be_early = not (self._lone or follows or turn.early_throw or throw.found or account.game.doubled)
        if may_be_early:
            yield self._as_early(account, evidence, other_pair=lying)
        if not (may_be_early and lying):
            yield account.plus(costs.KNOCKED_DIE if follows else self._idle_cost(account))

    def _as_early(self, account: Hypothesis, evidence: Evidence, *, other_pair: bool) -> Hypothesis:
        """It is a breach only if the play was plainly unfinished, and these are plainly not the mover's dice."""
        side, mover = account.game.on_roll, self.interrupts
        cost = costs.PREMATURE_ROLL + (self._habit_cost(side.opponent, evidence) if side else 0.0)
        early = account.with_turn(replace(account.turn, early_throw=self.throw), cost)
        if mover is None or side not in (None, mover):
            return early
        lead = blame_lead(account, evidence) if other_pair or self._habit_cost(mover, evidence) else 0.0
        return early.charged(Charge(Breach.PREMATURE_ROLL, mover.opponent, self.throw.born, lead=lead))

    def _habit_cost(self, side: Side, evidence: Evidence) -> float:
        return evidence.habits.cost(self.throw.reading, side)

    def _idle_cost(self, account: Hypothesis) -> float:
        return (
            costs.FALSE_DIE if self._lone else costs.IDLE_THROW / (2 if account.turn.given or self.throw.found else 1)
        )

    def _repeat_cost(self, rolls: dict[Roll, float], side: Side | None, evidence: Evidence) -> float:
        """Of these being the side's dice again, which showed one of the rolls. They may be pushed to either half."""
        prior = costs.EXPECTED_DICE if self.throw.found else costs.SAME_DIE if self._lone else costs.SAME_DICE
        habit = self._habit_cost(side, evidence) if side else 0.0
        return prior + habit + self._disagreement(rolls)

    def _disagreement(self, rolls: dict[Roll, float]) -> float:
        new = self.throw.reading.costs
        return min(cost + new[roll] for roll, cost in rolls.items()) - min(rolls.values()) - min(new.values())


def rethrow_cost(account: Hypothesis, evidence: Evidence) -> float:
    """Of the open turn's dice not counting."""
    turn = account.turn
    if evidence.invalidity(account):
        return 0.0
    if turn.given:
        return costs.RETHROWN
    first = turn.throws[0]
    if turn.roll is None or (first.gone and len(turn.throws) == 1 and first.lay_for < waits.TUMBLING):
        return costs.FALSE_DIE
    valid = min(first.reading.flat / PLAINLY_FLAT, 1.0) * math.exp(-evidence.counting_cost(account))
    return -math.log(1 - valid * (1 - math.exp(-costs.RETHROWN)))


def passed_over(account: Hypothesis, evidence: Evidence) -> Hypothesis | None:
    """The account after a turn of a player on the bar who was closed out, or did not enter and was not seen to try."""
    side, position = account.game.on_roll, account.game.position
    if side is None or account.game.doubled or not position.at(side, BAR):
        return None
    if position.closed_out(side):
        return account.then(Turn(ended_at(account, evidence), side, None, position, position), cost=costs.NO_THROW)
    chance = sum(roll.chance for roll in ROLLS if not legal_plays(position, side, roll))
    unseen = unseen_cost(costs.UNSEEN_THROW, evidence.blind_s(account))
    return _no_play(account, evidence, unseen - math.log(chance)) if chance else None


def _no_play(account: Hypothesis, evidence: Evidence, cost: float) -> Hypothesis:
    position, t = account.game.position, ended_at(account, evidence)
    turn = Turn(t, account.movers[0], None, position, position, doubts=(Doubt.MISSED,), inferred=(Inference.TURN,))
    return account.then(turn, cost=cost)
