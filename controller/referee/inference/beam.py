"""Carries the likeliest accounts of a game across each boundary, and finds the doubt that they leave."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from controller.match.turns import CubeCall, Doubt, Entry, Illegal, Turn
from controller.referee.inference import costs, missed_turns
from controller.referee.inference.boundary import Boundary
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis
from controller.referee.inference.plays import (
    changed_late,
    confirmed,
    illegal_endings,
    legal_endings,
    put_back,
    settled,
)
from controller.referee.inference.work_in_progress import PlayProgress, in_progress

MOST_ACCOUNTS = 32
SEARCHED_ACCOUNTS = 2
"""How many are searched for missed turns and late changes, which is slow."""

Beam = Sequence[Hypothesis]
"""The best first."""
Endings = Callable[[Hypothesis, Evidence, float], Iterable[Hypothesis]]


def cross(beam: Beam, boundary: Boundary, evidence: Evidence) -> Beam:
    """Every account of the game up to and including the boundary that is worth keeping. Empty if there is none."""
    search = _Search(boundary, evidence)
    for account in beam:
        search.follow(account)
    for account in beam:
        search.end_turn(illegal_endings, account)
    for account in beam[:SEARCHED_ACCOUNTS]:
        search.look_back(account)
    return narrowed(search.found)


def outlook(beam: Beam, evidence: Evidence) -> list[PlayProgress]:
    """The accounts that fit the board as it lies now, the best first, with those that come close."""
    found: list[PlayProgress] = []
    least = math.inf
    for account in beam:
        if account.cost < least + costs.SURE:
            found += (_at_most_knocked(each, account) for each in in_progress(account, evidence))
            least = min(least, *(each.account.cost for each in found[-2:]))
    return sorted(found, key=lambda each: each.account.cost)


def _at_most_knocked(progress: PlayProgress, account: Hypothesis) -> PlayProgress:
    """Checkers that are out of place between turns may yet be put back. At a boundary they have to be accounted for."""
    if progress.explained or account.turn.has_dice or progress.account.cost <= account.cost + costs.KNOCKED:
        return progress
    return replace(progress, account=account.plus(costs.KNOCKED))


def narrowed(accounts: Iterable[Hypothesis]) -> Beam:
    """Of accounts with the same future one stays, and keeps the doubt that the others raise."""
    ranked = sorted(accounts, key=lambda account: account.cost)
    alike: dict[tuple[object, ...], list[Hypothesis]] = {}
    for account in ranked:
        if account.cost - ranked[0].cost < costs.BEAM:
            alike.setdefault(account.future, []).append(account)
    groups = list(alike.values())[:MOST_ACCOUNTS]
    return [with_doubts(group[0], group[1:]) for group in groups]


def with_doubts(best: Hypothesis, rivals: Iterable[Hypothesis]) -> Hypothesis:
    """Marks each entry that a close rival tells otherwise, and gives each charge its lead over innocent rivals."""
    entries, charges = list(best.game.entries), best.charges
    for rival in rivals:
        lead = rival.cost - best.cost
        charges = tuple(each if each in rival.charges else replace(each, lead=min(each.lead, lead)) for each in charges)
        for index, doubt in _disputes(best, rival) if lead < costs.SURE else ():
            entries[index] = doubted(entries[index], doubt)
    if (charged := replace(best, charges=charges) if charges else best).game.entries == tuple(entries):
        return charged
    return replace(charged, game=replace(best.game, entries=tuple(entries)))


def doubted(entry: Entry, doubt: Doubt) -> Entry:
    return entry if doubt in entry.doubts else replace(entry, doubts=tuple(sorted((*entry.doubts, doubt))))


def gist(entry: Entry) -> tuple[object, ...]:
    """What two accounts must agree on."""
    if isinstance(entry, CubeCall):
        return entry.side, entry.action
    return entry.side, entry.roll, entry.before, entry.after


def _disputes(best: Hypothesis, rival: Hypothesis) -> list[tuple[int, Doubt]]:
    ours, theirs = best.game.entries, rival.game.entries
    shared = min(len(ours), len(theirs))
    head = next((i for i in range(shared) if ours[i] is not theirs[i] and gist(ours[i]) != gist(theirs[i])), shared)
    if head == len(theirs) and rival.future != best.future:
        # A rival that has yet to end a turn does not dispute how it ends.
        waiting = rival.turn.early_double is not None
        return [(i, Doubt.CUBE) for i in range(head, len(ours)) if isinstance(ours[i], CubeCall) and not waiting]
    others = {gist(entry) for entry in theirs[head:]}
    disputed = [index for index in range(head, len(ours)) if gist(ours[index]) not in others]
    if head < shared and not disputed:
        return [(head, Doubt.CUBE if isinstance(theirs[head], CubeCall) else Doubt.MISSED)]
    return [(index, _doubt(ours[index], theirs[head:])) for index in disputed]


def _doubt(entry: Entry, others: Sequence[Entry]) -> Doubt:
    if isinstance(entry, CubeCall):
        return Doubt.CUBE
    other = next((o for o in others if isinstance(o, Turn) and (o.side, o.before) == (entry.side, entry.before)), None)
    if other and (other.illegal is Illegal.STOOD) != (entry.illegal is Illegal.STOOD):
        return Doubt.LEGALITY
    return Doubt.BOARD if other is None or other.roll == entry.roll else Doubt.DICE


class _Search:
    """Tries the cheap explanations first, and each dearer kind only while it could still come close to the best."""

    def __init__(self, boundary: Boundary, evidence: Evidence) -> None:
        self.boundary, self.evidence = boundary, evidence
        self.found: list[Hypothesis] = []
        self._least = math.inf

    def follow(self, account: Hypothesis) -> None:
        """The turn goes on, has ended legally, or has not begun."""
        evidence = self.evidence
        if account.cost >= self._least + costs.BEAM - costs.EXPECTED_DICE:
            return
        if account.game.outcome:
            self._keep(each.account for each in in_progress(self.boundary.after_game(account), evidence))
            for reopened in put_back(account, evidence):
                self.follow(reopened)
            return
        if account.turn.has_dice:
            self.end_turn(legal_endings, account)
        elif (cost := self.boundary.ending_cost(account)) < math.inf:
            board, position = evidence.board(account), account.game.position
            waiting = confirmed(account.plus(cost + board.cost(position)), board, position)
            self._begin_next(replace(waiting, unseen_before=evidence.unseen_s))
        self._go_on(account)

    def end_turn(self, endings: Endings, account: Hypothesis) -> None:
        if not account.game.outcome and (cost := self.boundary.ending_cost(account)) < math.inf:
            for ended in endings(account.plus(cost), self.evidence, self._least + costs.BEAM):
                self._begin_next(ended)

    def look_back(self, account: Hypothesis) -> None:
        """Something went by unseen, or the last play was not what it seemed."""
        evidence = self.evidence
        moved_unseen = not account.turn.has_dice and evidence.board(account).cost(account.game.position) > costs.SURE
        fits = self._least < account.cost + costs.AS_SEEN
        if account.game.outcome or (fits and not moved_unseen and not evidence.blind_s(account)):
            return
        for changed in changed_late(account, evidence):
            if changed.cost < self._least + costs.SURE:
                self.follow(changed)
                self.end_turn(illegal_endings, changed)
        account = account.plus(self.boundary.ending_cost(account))
        if account.cost + missed_turns.least_cost(account, evidence) < self._least + (
            costs.BEAM if moved_unseen else costs.SURE
        ):
            self._bridge(missed_turns.missed_turns(account, evidence), blind=evidence.blind_s(account) > 0)
        if account.cost + costs.LOST < self._least + costs.BEAM:
            self._bridge(missed_turns.lost(account, evidence), blind=False)

    def _bridge(self, accounts: Iterable[Hypothesis], *, blind: bool) -> None:
        for account in accounts:
            self._begin_next(settled(account, self.evidence))
            if blind and not account.game.outcome:  # The next play may be under way too.
                for meaning in self.boundary.in_turn(account, self.evidence):
                    under_way = next(in_progress(meaning, self.evidence, costs.SURE))
                    self._keep([under_way.account] if under_way.moved else [])

    def _go_on(self, account: Hypothesis) -> None:
        for meaning in self.boundary.in_turn(account, self.evidence):
            if (room := self._least + costs.BEAM - meaning.cost) > 0:
                self._keep(each.account for each in in_progress(meaning, self.evidence, room))

    def _begin_next(self, account: Hypothesis) -> None:
        if account.game.outcome:
            self._keep([self.boundary.after_game(account)])
        elif account.cost < self._least + costs.BEAM:
            self._keep(self.boundary.between_turns(account, self.evidence))
            if account.turn.has_dice:  # The opponent had thrown early, and may have had nothing to move.
                self.end_turn(legal_endings, account)

    def _keep(self, accounts: Iterable[Hypothesis]) -> None:
        for account in accounts:
            if account.cost < self._least + costs.BEAM:
                self.found.append(account)
                self._least = min(self._least, account.cost)
