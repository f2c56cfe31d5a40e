"""What a still of the checkers says against a position.

Each colour is weighed alone. An account pays when a misreading begins, changes or ends, and a little for each turn that
it lasts, so a place that always reads wrongly soon says nothing, and only changes count.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, pairwise, permutations
from operator import ne
from typing import NamedTuple

from controller.referee.model.account import Misreading, Misreadings, Past, State
from controller.referee.model.chances import Answer, Costs
from controller.referee.stills.cutting import Still
from controller.rules import BAR, Counts, Side
from vision.observation import FULL_ROW
from vision.profile import Seating

BAR_SLOT = BAR - 1
STATED = (0.002, 0.03, 0.2)
"""The steps in which vision's own chance for a count is told apart."""
SLOTS = range(BAR)

HIDDEN_S = (0.5, 1.0, 2.0)
"""The steps in which the time that a place has been hidden is told apart."""
UNCONFIRMED = 0.3
"""The cost of a change at a hidden place. It prefers the play that leaves such places as they were last seen."""
HELD: Answer = ("in the hand", "one more")
KNOCKED, SEEN_MOVED = "knocked", "hidden once it had changed"


class Terms(NamedTuple):
    """How a colour's checkers are weighed."""

    played: bool = False
    """A play of that colour is being judged, so the places that it changes have been handled."""
    blots_go: bool = False
    """The opponent may be hitting, so a blot may be missing and the bar may hold more."""
    just_begun: bool = False
    """The opponent has only now begun to, so that is true only of the places that have just changed."""
    held: bool = False
    """Checkers may be in the hand."""
    set_up: bool = False
    """Every place has just been handled."""


MOVING = Terms(played=True, held=True)


class SlotFit(NamedTuple):
    cost: float
    answers: tuple[Answer, ...]
    misreading: Misreading | None
    unseen: bool = False
    """True if the play changes the place, and that is yet to be seen."""
    onset: bool = False
    """True if the misreading begins here."""


@dataclass(slots=True)
class Places:
    """What has been learned of the places."""

    haunts: set[tuple[int, Side, bool]] = field(default_factory=set)
    """The places that have been misread in this match, each with the colour and whether it read too high."""
    weighed: dict[Hashable, dict[int, SlotFit]] = field(default_factory=dict)
    """For each reading of a place and all that bears on it, the fit of each count, since anything was last learned."""


Change = tuple[int, int]
"""A slot, and how many checkers a play leaves there."""


class _Surcharges(dict[Change, float]):
    """What each change costs, beyond leaving the slot as it was."""

    def __init__(self, weigh: Callable[[int, int], SlotFit], before: Counts) -> None:
        self._weigh, self._before = weigh, before

    def __missing__(self, change: Change) -> float:
        self[change] = cost = self._weigh(*change).cost - self._weigh(change[0], self._before[change[0]]).cost
        return cost


def changes_to(after: Counts, before: Counts) -> tuple[Change, ...]:
    return tuple([(slot, after[slot]) for slot in compress(SLOTS, map(ne, after, before))])


class RowFit:
    """One colour of a board, as seen by an account that knows some of its places to be misread."""

    def __init__(
        self, still: Still, costs: Costs, places: Places, state: State, seating: Seating, side: Side, terms: Terms
    ) -> None:
        self._still, self._costs, self._side, self._terms = still, costs, side, terms
        self._haunts, self._weighed = places.haunts, places.weighed
        self.row = row = still.board.row(seating, side)
        self._before, self._read = state.position.of(side), row.counts
        self._known = {each.slot: each for each in state.misread_of(side)}
        if terms.played and row.hidden:  # What a place last read before an earlier play says nothing against this one.
            stale = {slot for slot in row.hidden if still.hidden_since[row.places[slot]] < state.thrown_at}
            self._read = tuple(
                self._before[slot] + self._error(slot) if slot in stale else count
                for slot, count in enumerate(row.counts)
            )
        self._theirs = {_opposite(each.slot): each.error for each in state.misread_of(side.opponent)}
        self._plain = tuple(-1 if slot in self._known else count for slot, count in enumerate(self._read))
        self._fits: dict[Counts, list[SlotFit]] = {}
        self._slots: dict[int, dict[int, SlotFit]] = {}

    def cost(self, counts: Counts) -> float:
        return sum([fit.cost for fit in self.fits(counts)])

    def costs(self, plays: Iterable[tuple[Change, ...]]) -> list[float]:
        """What `cost` gives for each of many plays from the account's position, but faster."""
        unmoved, surcharge = self.cost(self._before), _Surcharges(self.slot, self._before).__getitem__
        return [unmoved + sum(map(surcharge, changes)) for changes in plays]

    def fits(self, counts: Counts) -> list[SlotFit]:
        """The fit of each place that is not simply read right."""
        if (fits := self._fits.get(counts)) is None:
            weighed = {slot: self.slot(slot, counts[slot]) for slot in compress(SLOTS, map(ne, counts, self._plain))}
            for one, other in pairwise(weighed) if len(weighed) > 1 else ():
                if other == one + 1 != BAR_SLOT:
                    self._as_knocked(weighed, counts, one, other)
            fits = self._fits[counts] = list(weighed.values())
        return fits

    def slot(self, slot: int, true: int) -> SlotFit:
        if (fits := self._slots.get(slot)) is None:
            reading = (
                self._hidden(slot) if slot in self.row.hidden else self._still.board.readings[self.row.places[slot]]
            )
            about = self._read[slot], self._before[slot], self._known.get(slot), self._theirs.get(slot), self._terms
            key = slot, self._side, reading, about, self._may_be_hit(slot)
            fits = self._slots[slot] = self._weighed.setdefault(key, {})
        if (fit := fits.get(true)) is None:
            fit = fits[true] = self._weigh(slot, true)
        return fit

    def as_it_lies(self, near: Counts, *, total: int | None = None) -> Counts:
        """The counts that cost least, with hidden places as in `near`, and so many checkers in all if that is given."""
        counts = list(self._read)
        for slot in (*self._known, *self.row.hidden):
            counts[slot] = near[slot] if slot in self.row.hidden else self._likeliest(slot, counts[slot], near[slot])
        wanted = min(sum(counts), sum(near)) if total is None else total
        while step := (wanted > sum(counts)) - (wanted < sum(counts)):
            _, _, slot = min(
                (self.slot(slot, count + step).cost - self.slot(slot, count).cost, step * (count - near[slot]), slot)
                for slot, count in enumerate(counts)
                if count + step >= 0
            )
            counts[slot] += step
        return tuple(counts)

    def one_checker_from(self, counts: Counts) -> Iterator[Counts]:
        """The counts with a checker carried from a place that may hold fewer, to one that may hold more or off."""
        doubted = [slot for slot in self.row.differing(counts) | self._known.keys() if slot not in self.row.hidden]
        piles = [slot for slot in SLOTS if counts[slot] >= FULL_ROW and self._read[slot] >= FULL_ROW]
        places = sorted({*doubted, *piles}) if doubted else []
        for start, end in permutations((*places, None), 2):
            if start is not None and counts[start]:
                yield tuple([count - (slot == start) + (slot == end) for slot, count in enumerate(counts)])

    def least_doubt(self) -> float:
        """About the least that it costs for any one place to hold something else than it reads."""
        if self._known or max(self._read) > FULL_ROW or self._terms.blots_go:
            return UNCONFIRMED
        return min((3.0, *(self._cost_of_change(slot) for slot in self.row.hidden)))

    def strays(self, counts: Counts) -> int:
        """How many of the places in view read otherwise, apart from known misreadings."""
        differing = self.row.differing(counts)
        return len(differing) - sum(
            [slot in differing and self._read[slot] - counts[slot] == error for slot, error, *_ in self._known.values()]
        )

    def is_in_doubt(self, counts: Counts) -> bool:
        """True if vision itself doubts the count of a place that these counts change."""
        stated, places = self._still.board.stated, self.row.places
        return any(
            stated(places[slot], self._side, self._read[slot]) < 1 - STATED[-1]
            for slot, _ in changes_to(counts, self._before)
        )

    def may_confuse(self, one: Counts, other: Counts) -> bool:
        """True if the counts differ on a pile or at a place that is hidden or misread, and at one other at most."""
        doubtful = [
            slot in self._known
            or slot in self.row.hidden
            or (one[slot] >= FULL_ROW and other[slot] > FULL_ROW)
            or self._is_haunted(slot, one[slot] - other[slot])
            for slot in compress(SLOTS, map(ne, one, other))
        ]
        return any(doubtful) and doubtful.count(False) <= 1

    def read_right(self, counts: Counts) -> Iterator[Answer]:
        """The answers of the places at which nothing began to be misread. They cost nothing, but are counted."""
        for slot, true in enumerate(counts):
            if self._read[slot] != true:
                continue
            if slot in self.row.hidden:
                yield *self._hidden(slot), "as it was"
                yield from [(SEEN_MOVED, "as it was")] * (true != self._before[slot])
            elif slot not in self._known:
                for error in (1, -1) if true else (1,):
                    onset = self._onset(slot, true, error)
                    yield (*onset, "no")
                    if self._terms.played:  # The place then rests until that colour's next turn.
                        yield (*onset[:2], "untouched", *onset[3:], "no")
                    yield "stated", _kind(slot, true), "wrong count", str(self._stated(slot, true - error))
                    yield from [(KNOCKED, "no")] * bool(true)  # Either way.

    def remember(self, misread: Misreadings) -> None:
        self._haunts.update((self.row.places[each.slot], self._side, each.error > 0) for each in misread)

    def _likeliest(self, slot: int, read: int, near: int) -> int:
        return min(
            max(read - self._error(slot), 0), read, key=lambda count: (self.slot(slot, count).cost, count != near)
        )

    def _error(self, slot: int) -> int:
        return known.error if (known := self._known.get(slot)) else 0

    def _may_be_hit(self, slot: int) -> bool:
        if self._terms.just_begun:
            return self._still.before[self.row.places[slot]][self._side is Side.DARK] != self._read[slot]
        return self._terms.blots_go

    def _weigh(self, slot: int, true: int) -> SlotFit:
        terms, known, was = self._terms, self._known.get(slot), self._error(slot)
        error = self._read[slot] - true
        hit = self._may_be_hit(slot) and (was < error <= was + 4 if slot == BAR_SLOT else true == 1 and error < was)
        if slot in self.row.hidden or hit:
            unseen = terms.played and slot in self.row.hidden and error not in (was, 0)
            if hit and terms.played and true != self._before[slot] and not unseen and slot != BAR_SLOT:
                return SlotFit(UNCONFIRMED, (), known, unseen=True)  # A blot that has been hit already.
            return self._unseen(slot, true, known) if unseen else SlotFit(0.0, (), known)
        handled = true != (known.true if known else self._before[slot])
        if error == was and not (known and (terms.played or handled)):
            return SlotFit(0.0, (), known)
        past = Past.OLD if terms.set_up else Past.PLAYED if handled and terms.played else Past.FRESH
        now = Misreading(slot, error, true, past) if error else None
        kind = _kind(slot, true if self._read[slot] >= FULL_ROW else min(true, FULL_ROW))  # No pile hides its row.
        size = abs(error - was)
        more = [
            ("error", kind, "by one" if step == 1 else "by more", "no more" if step == size else "one more")
            for step in range(1, size + 1)
        ]
        if known and (handled or slot == BAR_SLOT or abs(error) <= abs(was)):
            occasion = "handled" if handled else "beside a play" if terms.played else "untouched"
            lasting = "lasting", occasion, kind, "high" if was > 0 else "low", known.past
            if error == was:
                past = Past.FLAW if handled else Past.OLD if known.past is Past.FRESH else known.past
                return self._fit(((*lasting, "stays"),), Misreading(slot, error, true, past))
            fit = (
                self._misread(slot, true, kind, now, (*lasting, "changes"), *more)
                if error
                else self._fit(((*lasting, "ends"),), None)
            )
        else:
            onset = *self._onset(slot, true, error - was)[:-1], kind, "yes"
            fit = self._misread(slot, true, kind, now, onset, *more)._replace(onset=True)
        if terms.held and error < was:
            return min(fit, self._fit((HELD,) * (was - error), known), key=lambda each: each.cost)
        return fit

    def _misread(self, slot: int, true: int, kind: str, now: Misreading | None, *answers: Answer) -> SlotFit:
        """A misreading costs less, the more of a chance vision has left to the true count."""
        step, as_read = self._stated(slot, true), _kind(slot, self._read[slot])
        against = max(
            self._costs["stated", kind, "true count", each] - self._costs["stated", as_read, "wrong count", each]
            for each in map(str, range(step, len(STATED) + 1))
        )
        cost = max(self._costs.of(answers) + against, 0.0)
        return SlotFit(cost, (*answers, ("stated", kind, "true count", str(step))), now)

    def _as_knocked(self, fits: dict[int, SlotFit], counts: Counts, *neighbours: int) -> None:
        """Replaces the fits of two points if a checker that was not played has gone from one to the other."""
        left, reached = sorted(neighbours, key=lambda slot: self._read[slot] - counts[slot])
        errors = {slot: self._read[slot] - counts[slot] for slot in (left, reached)}
        if [*errors.values()] != [-1, 1] or any(slot in self._known or slot in self.row.hidden for slot in errors):
            return
        answer, played = (KNOCKED, "yes"), self._terms.set_up or counts[left] != self._before[left]
        if not played and self._costs[answer] < fits[left].cost + fits[reached].cost:
            for slot, answers in (left, (answer,)), (reached, ()):
                misreading = Misreading(slot, errors[slot], counts[slot], Past.FRESH)
                fits[slot] = self._fit(answers, misreading)._replace(onset=True)

    def _unseen(self, slot: int, true: int, known: Misreading | None) -> SlotFit:
        """A hidden place that holds otherwise than it last read. What was seen to move is seldom moved back."""
        seen = self._read[slot] - self._error(slot)
        back = [(SEEN_MOVED, "changed back")] * ((seen - self._before[slot]) * (true - seen) < 0)
        cost = max(self._cost_of_change(slot), self._costs.of(back))
        return SlotFit(cost, ((*self._hidden(slot), "changed"), *back), known, unseen=True)

    def _cost_of_change(self, slot: int) -> float:
        """A place that has long been hidden says nothing. One that was seen just now has seldom changed since."""
        long_hidden = self._costs["hidden place", str(len(HIDDEN_S)), "changed"]
        return max(self._costs[*self._hidden(slot), "changed"] - long_hidden, 0.0) + UNCONFIRMED

    def _hidden(self, slot: int) -> Answer:
        return "hidden place", str(bisect(HIDDEN_S, self._still.t - self._still.hidden_since[self.row.places[slot]]))

    def _fit(self, answers: tuple[Answer, ...], misreading: Misreading | None) -> SlotFit:
        return SlotFit(self._costs.of(answers), answers, misreading)

    def _onset(self, slot: int, true: int, error: int) -> Answer:
        if self._theirs.get(slot, 0) * error < 0:
            prone = "other colour"
        else:
            prone = "again" if self._is_haunted(slot, error) else "first time"
        return "misread", prone, self._handled(slot, true), "high" if error > 0 else "low", _kind(slot, true)

    def _is_haunted(self, slot: int, error: int) -> bool:
        return (self.row.places[slot], self._side, error > 0) in self._haunts

    def _handled(self, slot: int, true: int) -> str:
        if self._terms.set_up:
            return "set up"
        return "handled" if true != self._before[slot] else "beside a play" if self._terms.played else "untouched"

    def _stated(self, slot: int, count: int) -> int:
        return bisect(STATED, self._still.board.stated(self.row.places[slot], self._side, count))


def _kind(slot: int, true: int) -> str:
    if slot == BAR_SLOT:
        return "bar"
    return "empty" if not true else "row" if true < FULL_ROW else "full row" if true == FULL_ROW else "pile"


def _opposite(slot: int) -> int:
    """The other colour's index of the same place."""
    return slot if slot == BAR_SLOT else BAR_SLOT - 1 - slot
