"""The one place where anybody is accused. Whatever falls short of that is a doubt, which blames nobody."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from controller.match.events import Breach, Flagged
from controller.match.state import Game
from controller.match.turns import Doubt, Entry, Illegal, Turn
from controller.referee import waits
from controller.referee.flow.turns import TurnState, TurnTracker, ends_turn
from controller.referee.inference import costs
from controller.referee.inference.beam import Beam, doubted, with_doubts
from controller.referee.inference.hypothesis import Charge, Hypothesis
from controller.referee.options import Options
from controller.referee.tracking.trackers import Trackers
from controller.rules import Side, partial_plays
from controller.rules.restoring import carried_over


def accuses(charge: Charge) -> bool:
    """Whether a charge is proved: the fault was plainly seen, and no innocent account is close behind.

    Work in progress is such an account until the turn is declared over, and unseen time always is.
    """
    return charge.lead >= costs.SURE


@dataclass(frozen=True, slots=True)
class Attempt:
    """An illegal play that stood long enough to count, whatever becomes of it."""

    entries: tuple[Entry, ...]
    """The game up to and including it."""
    proved: bool
    proved_by_roll: bool
    """Whether it would be, were the dice beyond doubt. A correction that fits them puts them beyond doubt."""
    declared: bool
    """Whether the mover ended the turn on it."""
    surmised: bool = False
    """Whether it counts only because a hand went to the clock. Nobody saw the button go down, so that stays unsure."""

    @property
    def weight(self) -> tuple[bool, ...]:
        """Of two attempts in one turn, the record keeps the weightier, or else the later."""
        return self.proved, self.proved_by_roll, self.declared, not self.surmised

    @property
    def turn(self) -> Turn:
        turn = self.entries[-1]
        assert isinstance(turn, Turn)
        return turn


class Accuser:
    def __init__(self) -> None:
        self.attempts: dict[Charge, Attempt] = {}
        self._flagged: set[object] = set()
        self._judged: object = None
        self._pressed_on: object = None

    def attempt_in(self, account: Hypothesis) -> Attempt | None:
        """The attempt that was made in the account's open turn."""
        found = (self.attempts.get(account.misplay(side)) for side in account.movers)
        return next(filter(None, found), None) if account.turn.has_dice else None

    def remember(self, charge: Charge, attempt: Attempt) -> None:
        """Takes in an attempt that is on record already."""
        self.attempts[charge] = attempt
        self._flagged.add((charge, attempt.turn.after))

    def breaches(self, account: Hypothesis, options: Options, t: float) -> Iterator[Flagged]:
        """The flags that are newly proved, other than for plays."""
        # At home a take is often just a word, so it takes the cube's late answer to show that a roll came first.
        unanswered = account.game.doubled and not options.strict_throws
        for charge in account.charges:
            waiting = charge.breach is Breach.MISPLAY or (charge.breach is Breach.ROLL_BEFORE_ANSWER and unanswered)
            if not waiting and charge not in self._flagged and accuses(charge):
                self._flagged.add(charge)
                yield Flagged(t, charge.breach, charge.side, charge.cube_fault)

    def watch_play(self, turns: TurnTracker, trackers: Trackers) -> Flagged | None:
        """Judges a board that has been left standing. Returns the flag for a misplay in a turn that is not over."""
        lasting = trackers.t - trackers.snapshot.moved_at >= waits.PATIENCE
        if not _is_due(turns, trackers) or (key := (turns.outlook, turns.state, lasting)) == self._judged:
            return None
        self._judged, account = key, turns.best.account
        known = self.attempt_in(account)
        ended = turns.state in (TurnState.DECLARED, TurnState.FINISHING) and not account.turn.early_throw
        if (attempt := _attempt(turns, ended or (known is not None and known.declared))) is None:
            return None
        if (known and known.weight > attempt.weight) or not (lasting or attempt.proved):
            return None
        side, position = attempt.turn.side, attempt.turn.after
        self.attempts[charge := account.misplay(side)] = attempt
        if attempt.declared or not attempt.proved or (charge, position) in self._flagged:
            return None
        self._flagged.add((charge, position))
        return Flagged(trackers.t, Breach.MISPLAY, side, position=position)

    def note_clock_press(self, turns: TurnTracker) -> None:
        """The mover seems to have ended the turn on this board. It goes on record if it is then put right."""
        account, known = turns.best.account, self.attempt_in(turns.best.account)
        if (known and known.proved_by_roll) or account.turn.roll is None or turns.outlook is self._pressed_on:
            return
        self._pressed_on = turns.outlook
        suspect = _suspect(turns.trial(account.turn.roll, TurnState.DECLARED), account)
        if suspect and accuses(suspect.charge) and not (known and known.declared):
            attempt = Attempt(suspect.entries, proved=False, proved_by_roll=True, declared=False, surmised=True)
            self.attempts[suspect.charge] = attempt

    def verdicts(self, account: Hypothesis) -> Game:
        """The account's game as it goes on record."""
        attempt, game = self.attempt_in(account), account.game
        is_open = attempt is not None and attempt.declared
        entries = list(attempt.entries if attempt and is_open else game.entries)
        charges, played = {charge: charge for charge in account.charges}, Counter[Side]()
        for index, entry in enumerate(entries):
            if isinstance(entry, Turn):
                misplay = Charge(Breach.MISPLAY, entry.side, played[entry.side])
                played[entry.side] += 1
                if not entry.by_hand:
                    entries[index] = _judged(entry, charges.get(misplay), self.attempts.get(misplay))
        for index, _ in account.unconfirmed:
            entries[index] = doubted(entries[index], Doubt.BOARD)
        if attempt and is_open and isinstance(last := entries[-1], Turn):
            entries[-1] = replace(last, illegal=Illegal.OPEN)
        return replace(game, entries=tuple(entries))


def _is_due(turns: TurnTracker, trackers: Trackers) -> bool:
    """Whether a board that may be wrong has stood for long enough to be meant."""
    best, turn = turns.best, turns.best.account.turn
    ended = turns.state in (TurnState.DECLARED, TurnState.FINISHING) and not turns.correcting
    declared = ended and turns.state is TurnState.DECLARED
    fits = best.explained and best.roll == turn.roll and best.misfit < costs.ILLEGAL + costs.SUSPECT
    if turn.roll is None or (fits and not declared):
        return False
    if not ended:
        return trackers.untouched_for >= waits.MISPLAY
    lifted_at = max((throw.lifted_at for throw in turn.throws[-1:] if throw.gone and not turn.pressed), default=0.0)
    may_finish = trackers.hands or (best.explained and not turn.pressed)
    # Hands that come and go elsewhere do not make a plainly wrong board any less final.
    still_for = trackers.untouched_for if best.explained else trackers.t - trackers.snapshot.moved_at
    return min(still_for, trackers.t - lifted_at) >= (waits.PATIENCE if may_finish else waits.LET_GO)


def _attempt(turns: TurnTracker, declared: bool) -> Attempt | None:
    """The board as an illegal play, if that is more than a guess, at least should the dice be as they look."""
    account = turns.best.account
    suspect = _suspect(turns.trial(), account)
    if suspect and accuses(suspect.charge):
        return Attempt(suspect.entries, proved=True, proved_by_roll=True, declared=declared)
    by_roll = _suspect(turns.trial(account.turn.roll), account)
    if by_roll is None or by_roll.lead < costs.SUSPECT:
        return None
    likelier = suspect is not None and suspect.lead >= costs.LIKELIER
    return Attempt(
        by_roll.entries, proved=False, proved_by_roll=accuses(by_roll.charge), declared=declared and likelier
    )


class _Suspect(NamedTuple):
    entries: tuple[Entry, ...]
    """The game up to and including an illegal play."""
    charge: Charge
    lead: float
    """Over the nearest innocent account, whatever else excuses it."""


def _suspect(trial: Beam, open_account: Hypothesis) -> _Suspect | None:
    """The likeliest way for the open turn to be an illegal play."""
    for account in trial:
        last = account.game.last_turn
        if last and last.illegal is Illegal.STOOD and ends_turn(account, open_account):
            misplay = open_account.misplay(last.side)
            innocent = [rival for rival in trial if misplay not in rival.charges]
            suspect = with_doubts(account, innocent)
            lead = min((rival.cost - account.cost for rival in innocent), default=math.inf)
            entries = suspect.game.entries[: account.game.entries.index(last) + 1]
            return next((_Suspect(entries, each, lead) for each in suspect.charges if each == misplay), None)
    return None


def _judged(turn: Turn, charge: Charge | None, attempt: Attempt | None) -> Entry:
    if turn.illegal is Illegal.STOOD:
        if attempt and attempt.turn.after == turn.after and attempt.proved:
            return turn
        unproved = not accuses(charge) if charge else attempt is not None and not attempt.proved
        return doubted(turn, Doubt.LEGALITY) if unproved else turn
    tried = carried_over(attempt.turn.before, attempt.turn.after, turn.before) if attempt else None
    if attempt is None or tried is None or turn.roll is None or replace(turn, after=tried).legal:
        return turn
    if attempt.turn.roll != turn.roll and tried in partial_plays(turn.before, turn.side, turn.roll):
        return turn
    if attempt.proved_by_roll and attempt.turn.roll == turn.roll:
        corrected = replace(turn, illegal=Illegal.CORRECTED, attempt=tried)
        return doubted(corrected, Doubt.LEGALITY) if attempt.surmised else corrected
    return doubted(turn, Doubt.LEGALITY)
