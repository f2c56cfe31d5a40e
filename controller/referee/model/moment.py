"""One still as the search weighs it: what each step costs there, and what the checkers and dice say."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import geometric_mean
from typing import Any, TypeVar, TypeVarTuple

from controller.referee.model.account import Account, Playing, State, Trace
from controller.referee.model.chances import Answer, Costs
from controller.referee.model.misreading import Places, RowFit, Terms
from controller.referee.options import Options
from controller.referee.stills.cutting import Still
from controller.referee.stills.dice import LyingDie
from controller.rules import ROLLS, Counts, Roll, Side
from vision.profile import Seating

GOOD_LOOK_S = 0.7
"""A die that was seen for less may have been tumbling."""
STATED_FACE = (1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95)
"""The steps in which vision's own chance for a face is told apart."""
RULED_OUT, AS_SEEN = 0.01, 4.0
"""A face with a smaller chance must be so many times likelier than an illegal play, as it bends what was seen."""

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
RollCosts = dict[Roll, float]
"""The likeliest roll first."""


@dataclass(slots=True)
class Knowledge:
    """What has been learned of this table."""

    costs: Costs
    places: Places = field(default_factory=Places)
    rolls: dict[Hashable, RollCosts] = field(default_factory=dict)
    """The costs of the rolls for each reading of the dice, since anything was last learned."""

    def learn(self, answers: Iterable[Answer]) -> None:
        self.costs.learn(answers)
        self.rolls.clear()
        self.places.weighed.clear()


class Moment:
    def __init__(
        self,
        still: Still,
        serial: int,
        knowledge: Knowledge,
        options: Options,
        *,
        score_guessed: bool = False,
        score_open: bool = False,
        last: Moment | None = None,
    ) -> None:
        self.still, self.serial, self.options, self.costs = still, serial, options, knowledge.costs
        self.score_guessed = score_guessed
        """True if the score may be wrong, so that nobody can be blamed for what it forbids."""
        self.score_open = score_open
        """True if the score says that the match is won, but only by a gammon that nobody has confirmed."""
        self.limit = math.inf
        """An account that costs more is not worth following."""
        self.last = last
        """The still before this one."""
        self._knowledge = knowledge
        self._memory: dict[tuple[object, ...], Any] = {}
        self._fits: dict[tuple[object, ...], RowFit] = {}
        if last:
            last.last = None
            if last.still.board is still.board and not still.board.hidden and knowledge.places.weighed:
                self._memory, self._fits = last._memory, last._fits

    def once(self, work: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """The result of the work, which is done only once for this still however many accounts ask for it."""
        if (key := (work, *arguments)) not in self._memory:
            self._memory[key] = work(*arguments)
        result: T = self._memory[key]
        return result

    def pay(self, account: Account, *answers: Answer, extra: float = 0.0) -> Account:
        """The account after it has given these answers. `extra` is for a choice among equals."""
        cost, trace = account.cost + extra + self.costs.of(answers), Trace(account.trace, self.serial, answers)
        return Account(cost, account.state, account.link, account.leads, trace, *account[5:])

    def note(self, account: Account, answers: Callable[[], Iterable[Answer]]) -> Account:
        """The account with answers that cost nothing more. They are worked out only if they come to be learned."""
        return account._replace(trace=Trace(account.trace, self.serial, answers))

    def fit(self, state: State, side: Side, terms: Terms = Terms(), seating: Seating | None = None) -> RowFit:  # noqa: B008
        seating = seating or state.seating
        assert seating is not None
        key = side, seating, state.position.of(side), state.misread, terms, terms.played and state.thrown_at
        if (fit := self._fits.get(key)) is None:
            fit = self._fits[key] = RowFit(self.still, self.costs, self._knowledge.places, state, seating, side, terms)
        return fit

    def read(self, account: Account, side: Side, counts: Counts, terms: Terms = Terms()) -> Account:  # noqa: B008
        """The account after it has paid for the side's checkers reading as they do, while they stand as `counts`."""
        row = self.fit(account.state, side, terms)
        if not (fits := row.fits(counts)) and not terms.played:
            return account
        misread = tuple(fit.misreading for fit in fits if fit.misreading)
        trace = account.trace
        if answers := [answer for fit in fits for answer in fit.answers]:
            trace = Trace(trace, self.serial, answers)
        if terms.played and not terms.held:

            def read_right() -> Iterator[Answer]:
                yield from row.read_right(counts)
                row.remember(misread)

            trace = Trace(trace, self.serial, read_right)
        cost, state = account.cost + sum([fit.cost for fit in fits]), account.state.misreading(side, misread)
        return Account(cost, state, account.link, account.leads, trace, *account[5:])

    def at_rest(self, account: Account, *, set_up: bool = False) -> Account:
        """The account after it has paid for every colour that nobody may be moving."""
        state = account.state
        for side in () if state.adrift else Side:
            if not state.is_free(side):
                account = self.read(
                    account, side, state.position.of(side), Terms(blots_go=state.is_free(side.opponent), set_up=set_up)
                )
        return account

    def has_moved(self, account: Account, side: Side) -> bool:
        """True if the side's checkers read otherwise than the account has paid for, or a blot has just gone."""
        state = account.state
        hit = state.is_free(side.opponent) and not self.still.changes[side is Side.DARK]
        return any(fit.answers for fit in self.fit(state, side, Terms(blots_go=hit)).fits(state.position.of(side)))

    def rolls(self, turn: Playing) -> RollCosts:
        return {turn.roll: 0.0} if turn.roll else self.rolls_shown(turn.dice)

    def likeliest(self, turn: Playing) -> Roll:
        return next(iter(self.rolls(turn)))

    def rolls_shown(self, dice: tuple[LyingDie, ...]) -> RollCosts:
        """The cost of each roll, given these dice. A die that was not seen may show any face."""
        key, known = tuple(_weighed_faces(die.faces, _look(die)) for die in dice), self._knowledge.rolls
        if key not in known:
            faces = [[share * math.exp(-self.costs[*question, "up"]) for question, share in die] for die in key]
            one, other = (*faces, [1.0] * 6, [1.0] * 6)[:2]
            chances = {
                roll: (one[roll.high - 1] * other[roll.low - 1] + one[roll.low - 1] * other[roll.high - 1])
                * roll.chance
                for roll in ROLLS
            }
            total = sum(chances.values())
            known[key] = {
                roll: math.log(total / chances[roll]) for roll in sorted(ROLLS, key=lambda roll: -chances[roll])
            }
        return known[key]


def face_questions(die: LyingDie) -> tuple[Answer, ...]:
    """For each face, the question of whether it is up."""
    return tuple(question for question, _ in _weighed_faces(die.faces, _look(die)))


def _look(die: LyingDie) -> str:
    return "glimpse" if die.last_seen - die.since < GOOD_LOOK_S else "good look"


@lru_cache(64)
def _weighed_faces(faces: tuple[float, ...], look: str) -> tuple[tuple[Answer, float], ...]:
    """Each face's question, and its stated chance as a multiple of what is usual in that step of `STATED_FACE`."""
    weighed = []
    for stated in faces:
        step = bisect(STATED_FACE, stated)
        usual = geometric_mean(STATED_FACE[step - 1 : step + 1]) if 0 < step < len(STATED_FACE) else stated
        share = round(stated / usual, 1) if usual else 1.0
        weighed.append((("face", str(step), look), share / AS_SEEN if stated < RULED_OUT else share))
    return tuple(weighed)
