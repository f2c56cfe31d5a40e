"""What a cube that comes to rest may mean: a double, its answer, both at once, or nothing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from controller.match.conflicts import up_to
from controller.match.events import Breach
from controller.match.turns import CubeCall, Doubt, Inference, Turn
from controller.referee.inference import costs
from controller.referee.inference.boundary import Boundary
from controller.referee.inference.doubles import unseen_calls
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Charge, Hypothesis
from controller.referee.inference.plays import blame_lead
from controller.referee.inference.throws import passed_over
from controller.referee.tracking.cube import CubeRest
from controller.rules import Cube, CubeAction, CubeFault, Side
from vision.profile import Seating

OWNED_FROM_MIDDLE = 0.25
"""Field depths from the middle line beyond which the cube lies on one player's side."""
LIKELY = 0.5


@dataclass(frozen=True)
class CubeAtRest(Boundary):
    rest: CubeRest
    interrupts: Side | None = None
    """The mover, if their play was plainly unfinished when the cube came down."""
    begun: bool = False
    """Whether a checker of that play had moved, or none could."""

    def ending_cost(self, account: Hypothesis) -> float:
        return 0.0 if self.rest.moved or self.rest.fetched else math.inf

    def between_turns(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        if account.game.doubled:
            yield from self._answers(account, evidence) if self.rest.moved else ()
            return
        for start in (account, passed_over(account, evidence)):
            if start and (doubler := start.game.on_roll) and not start.game.position.closed_out(doubler):
                if self.rest.moved:
                    yield from self._doubles(start, doubler, evidence)
                if self.rest.was_away and not start.game.match.double_fault(doubler):
                    yield self._dropped_unseen(start, doubler, evidence)

    def in_turn(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        game, turn, rest = account.game, account.turn, self.rest
        offered = game.doubled or turn.early_double is not None
        lying = self._on_offer(game.match.cube, evidence) if offered else self._kept(game.match.cube, evidence)
        is_back = not rest.in_play and (rest.was_away or (rest.left_play and lying < costs.AS_SEEN))
        tidied = rest.moved and rest.left_at is not None and not is_back
        yield account.plus(lying + costs.CUBE_TIDIED * tidied)
        if not rest.moved:
            return
        if game.match.cube.owner and not offered:
            yield account.plus(costs.CUBE_PUT_AWAY + self._kept(Cube(), evidence))
        if game.doubled:
            yield from self._answers(account, evidence) if turn.has_dice else ()
        elif turn.early_double is not None:
            withdrawn = replace(turn, early_double=None)
            yield account.with_turn(withdrawn, costs.WITHDRAWN + self._kept(game.match.cube, evidence))
        else:
            yield from self._taken_earlier(account, evidence)
            yield from self._doubles_over_dice(account, evidence) if turn.has_dice else ()

    def _doubles(self, account: Hypothesis, doubler: Side, evidence: Evidence) -> Iterator[Hypothesis]:
        match, t = account.game.match, self.rest.since
        on_offer, taken = (
            self._on_offer(match.cube, evidence),
            self._kept(match.cube.taken_by(doubler.opponent), evidence),
        )
        plain = self.rest.in_play or (self.rest.shows(2 * match.cube.value) >= LIKELY and self.rest.left_at is not None)
        doubts = () if plain else (Doubt.CUBE,)
        if fault := match.double_fault(doubler):
            by_score = fault in (CubeFault.CRAWFORD, CubeFault.DEAD_CUBE) and evidence.score_in_doubt
            if not by_score:
                account = self._forbidden(account, doubler, fault, evidence)
                yield account.plus(min(on_offer, taken + costs.UNSEEN_OFFER))
            if not (by_score or evidence.options.discreet):
                return
            # The score may be what is wrong; or a game that went on would give the verdict away.
            account, doubts = account.plus(-costs.DOUBLE - costs.ANSWER * (not by_score)), (Doubt.CUBE,)
        double = CubeCall(t, doubler, CubeAction.DOUBLE, doubts)
        yield account.then(double, cost=costs.DOUBLE + on_offer)
        take, unseen = CubeCall(t, doubler.opponent, CubeAction.TAKE), costs.UNSEEN_OFFER * (not self.rest.was_away)
        yield account.then(double, take, cost=costs.DOUBLE + costs.ANSWER + unseen + taken)

    def _dropped_unseen(self, account: Hypothesis, doubler: Side, evidence: Evidence) -> Hypothesis:
        """The cube was offered where it was not found, and is back in the middle."""
        calls = (doubler, CubeAction.DOUBLE), (doubler.opponent, CubeAction.DROP)
        dropped = (CubeCall(self.rest.since, side, action, (Doubt.CUBE,), (Inference.TURN,)) for side, action in calls)
        put_away = costs.CUBE_PUT_AWAY * (account.game.match.cube.owner is not None) + self._kept(Cube(), evidence)
        return account.then(*dropped, cost=costs.DOUBLE + costs.ANSWER + put_away)

    def _doubles_over_dice(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        """The mover's double after the roll, or the opponent's before the play was finished."""
        match, mover, turn = account.game.match, account.game.on_roll or self.interrupts, account.turn
        if mover is None:
            return
        on_offer, t = self._on_offer(match.cube, evidence), self.rest.since
        if turn.throws and (self.rest.left_at or math.inf) < turn.throws[0].born and not match.double_fault(mover):
            # The cube had left its place before the dice fell, and was only slow to be seen.
            yield account.then(CubeCall(turn.throws[0].born, mover, CubeAction.DOUBLE), cost=costs.DOUBLE + on_offer)
        fault = match.double_fault(mover) or CubeFault.AFTER_ROLL
        yield self._forbidden(account, mover, fault, evidence).plus(on_offer + costs.UNLIKELY_DOUBLER * self.begun)
        if not match.double_fault(mover.opponent):
            cost = costs.IRREGULAR_DOUBLE + costs.UNLIKELY_DOUBLER * (not self.begun) + on_offer
            early = account.with_turn(replace(turn, early_double=t), cost)
            charge = Charge(Breach.PREMATURE_DOUBLE, mover.opponent, t, lead=blame_lead(account, evidence))
            yield early.charged(charge) if self.interrupts is mover else early

    def _forbidden(self, account: Hypothesis, doubler: Side, fault: CubeFault, evidence: Evidence) -> Hypothesis:
        """One double that is offered, taken and put back is one breach."""
        turns = sum(isinstance(entry, Turn) for entry in account.game.entries)
        lead = blame_lead(account, evidence) if self.rest.left_at is not None else 0.0
        charge = Charge(Breach.FORBIDDEN_DOUBLE, doubler, turns, fault, lead)
        return account if charge in account.charges else account.charged(charge).plus(costs.IRREGULAR_DOUBLE)

    def _answers(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        game, t = account.game, self.rest.since
        double, cube = game.entries[-1], game.match.cube
        taker = double.side.opponent

        def answered(action: CubeAction, lying: float) -> Hypothesis:
            return account.then(CubeCall(t, taker, action), cost=costs.ANSWER + lying)

        yield answered(CubeAction.TAKE, self._kept(cube.taken_by(taker), evidence))
        put_back = min(self._kept(Cube(), evidence), self._kept(cube, evidence))
        yield answered(CubeAction.DROP, put_back)
        if not double.by_hand:
            yield account.with_entries(game.entries[:-1], costs.WITHDRAWN + put_back)
        beavered = game.match.after_beaver(taker).cube
        lying = self._on_offer(cube.taken_by(taker), evidence) if self.rest.in_play else self._kept(beavered, evidence)
        if fault := game.match.beaver_fault():
            yield self._forbidden(answered(CubeAction.TAKE, lying), taker, fault, evidence)
        elif beavered.value < 64:
            yield answered(CubeAction.BEAVER, costs.DOUBLE + lying)

    def _taken_earlier(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        """The cube turns up on a player's side. The double came before one of the other's turns since it was seen."""
        game, taker, left_at = account.game, _owner(self.rest, evidence.seating), self.rest.left_at
        if taker is None or game.match.double_fault(taker.opponent) is CubeFault.NOT_OWNER:
            return
        doubler, entries, throws = taker.opponent, game.entries, account.turn.throws
        ends = [
            (index, entry.t) for index, entry in enumerate(entries) if isinstance(entry, Turn) and entry.side is doubler
        ]
        ends += [(len(entries), throws[0].born)] if throws and game.on_roll is doubler else []
        last_call = max((index for index, entry in enumerate(entries) if isinstance(entry, CubeCall)), default=-1)
        ends = [(index, t) for index, t in ends if index > last_call and up_to(game, index).on_roll]
        ends = [(index, t) for index, t in ends if t > left_at] if left_at is not None else ends[-1:]
        if ends and not game.match.double_fault(doubler):
            index, t = ends[0]
            calls = unseen_calls(doubler, t, sure=index == len(entries) and left_at is not None)
            lying = self._kept(game.match.cube.taken_by(taker), evidence)
            shifted = frozenset((entry + 2 * (entry >= index), slot) for entry, slot in account.unconfirmed)
            inserted = account.with_entries((*entries[:index], *calls, *entries[index:]), costs.HIDDEN_DOUBLE + lying)
            yield replace(inserted, unconfirmed=shifted)

    def _on_offer(self, cube: Cube, evidence: Evidence) -> float:
        """What this rest costs if the cube is being offered."""
        place = (
            0.0
            if self.rest.in_play
            else costs.CUBE_MISPLACED
            if _owner(self.rest, evidence.seating)
            else costs.OFFERED_ASIDE
        )
        return place + self._face(2 * cube.value, costs.OFFER_FACE)

    def _kept(self, cube: Cube, evidence: Evidence) -> float:
        """What this rest costs if the cube is centred or owned. Where it is first seen may be where it is kept."""
        rest = self.rest
        anywhere = rest.left_at is None and cube.owner is None
        misplaced = 0.0 if anywhere or _owner(self.rest, evidence.seating) is cube.owner else costs.CUBE_MISPLACED
        if rest.in_play and not anywhere:
            misplaced = max(misplaced + costs.OFFERED_ASIDE, costs.CUBE_MISPLACED * (cube.owner is None))
        limit = costs.OFFER_FACE if rest.in_play else costs.KEPT_FACE if cube.owner else costs.CENTRED_FACE
        return misplaced + self._face(cube.value, limit)

    def _face(self, stake: int, limit: float) -> float:
        return min(-math.log(max(self.rest.shows(stake), 1e-9) / max(self.rest.cube.faces.values())), limit)


@dataclass(frozen=True)
class DoubleByHand(Boundary):
    """A person says that the side doubles, so every account must have it so."""

    side: Side
    t: float

    def between_turns(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        for start in (account, passed_over(account, evidence)):
            if start and start.game.on_roll is self.side and not start.game.doubled:
                yield start.then(CubeCall(self.t, self.side, CubeAction.DOUBLE, by_hand=True))

    def in_turn(self, account: Hypothesis, evidence: Evidence) -> Iterator[Hypothesis]:
        yield from self.between_turns(account, evidence) if not account.turn.has_dice else ()


def cube_as_it_lies(rest: CubeRest, seating: Seating) -> Cube:
    """The stake and its owner, in a game whose doubles were never seen."""
    owner, face = _owner(rest, seating), rest.cube.value
    return Cube(face, owner) if owner and face < 64 and not rest.in_play else Cube()


def _owner(rest: CubeRest, seating: Seating) -> Side | None:
    if abs(rest.cube.y - 0.5) < OWNED_FROM_MIDDLE:
        return None
    return Side.LIGHT if (rest.cube.y < 0.5) == seating.light_on_top else Side.DARK
