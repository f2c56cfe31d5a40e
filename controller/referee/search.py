"""The one search: a beam of accounts, carried from still to still through the table of steps."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import count
from operator import attrgetter
from typing import Protocol

from controller.match.turns import CubeCall, Doubt, Outcome, Turn
from controller.referee.model.account import Account, Leads, Stage, State
from controller.referee.model.chances import Answer, Costs, Fitted
from controller.referee.model.moment import Knowledge, Moment
from controller.referee.model.telling import games_of
from controller.referee.model.timeline import Charge, Link, disputed, parting
from controller.referee.options import Options
from controller.referee.steps.handling import after_handling
from controller.referee.steps.plays import NOT_YET
from controller.referee.steps.table import ADRIFT, owing, steps_from
from controller.referee.stills.cutting import End, Said, Still

SURE = 0.98
"""A turn is sure if it is right with this chance."""
PROOF = math.log(20)
"""A player is accused only if every innocent account is twenty times less likely."""
WIDTH = 13.0
"""Accounts that cost this much more than the best are given up."""
MOST_ACCOUNTS = 20
MOST_EXPANDED = 4 * MOST_ACCOUNTS
MOST_SWEPT = 2
"""While hands move, so many accounts of a swept board are kept at any cost: their rivals have yet to pay as much."""
MOST_MISREAD = 6
"""An account that needs more places to be misread at once has lost the board."""
MOST_STEPS = 5
"""The most steps between two stills: enough to begin a game and play two turns unseen."""
LEARNING_LAG = 30
"""Customs are learned from what the best account said this many stills ago, which is two or three turns."""
FIRM_AFTER, MOST_OPEN = 6, 200
"""A fact is final this many facts after all accounts agree on it, or after so many even if they do not."""


class Tutor(Protocol):
    """Steers and watches the search while its chances are fitted or measured. A real table has none."""

    def cost(self, link: Link) -> float: ...

    def settled(self, link: Link, lead: float) -> None: ...


def _width(account: Account) -> float:
    """An account that is adrift has yet to pay for whatever is misread, so it must not shut out those that have."""
    return WIDTH * (2 if account.state.adrift else 1)


class Search:
    def __init__(
        self, accounts: Iterable[Account], still: Still, fitted: Fitted, options: Options, tutor: Tutor | None = None
    ) -> None:
        self.options, self.score_guessed, self.score_open = options, False, False
        self.knowledge, self._tutor = Knowledge(Costs(fitted)), tutor
        self._learned = 0
        self.moment = Moment(still, 0, self.knowledge, options)
        self.adopt(accounts)

    @property
    def best(self) -> Account:
        return self.beam[0]

    def proves(self, link: Link) -> bool:
        """True if a fact of the best account is a charge that somebody may be accused of."""
        provable = isinstance(link.fact, Charge) and link.fact.provable and not link.guessed
        return provable and self.leads.get(link, (WIDTH,))[0] >= PROOF

    def doubts(self) -> dict[Link, Doubt]:
        """The facts of the best account that are not sure, each with what is disputed."""
        chance, doubts = self.knowledge.costs.fitted.chance_right, {}
        for link in self.best.link.chain():
            lead, why = self.leads.get(link, (WIDTH, Doubt.BOARD))
            if isinstance(link.fact, Charge):
                sure, why = self.proves(link), Doubt.LEGALITY
            elif link.parent and isinstance(link.parent.fact, Charge) and link.parent.fact.position:
                sure = lead >= PROOF  # A turn that a charge is about stands or falls with the charge.
            else:
                sure = chance(lead, link.signs) >= SURE
            if not sure:
                doubts[link] = why
        return doubts

    def adopt(self, accounts: Iterable[Account]) -> None:
        """Makes these the beam."""
        self._swept: list[Account] = []
        self._narrow([(account.cost + owing(account, self.moment), account) for account in accounts])

    def weigh(self, still: Still) -> Moment:
        return Moment(
            still,
            self.moment.serial + 1,
            self.knowledge,
            self.options,
            score_guessed=self.score_guessed,
            score_open=self.score_open,
            last=self.moment,
        )

    def see(self, still: Still, accounts: Iterable[Account] | None = None) -> bool:
        """Carries the beam, or these accounts, across a still. False, and nothing changes, if no step takes its cue."""
        moment = self.weigh(still)
        paid = [after_handling(each, moment) for each in ((*self.beam, *self._swept) if accounts is None else accounts)]
        if not (found := self._successors(paid, moment)):
            return False
        self._swept = heapq.nsmallest(
            MOST_SWEPT * still.in_motion, (each for each in paid if each.state.adrift), attrgetter("cost")
        )
        self.moment = moment
        self._narrow(found)
        if isinstance(still.cue, End):
            self._learn(moment.serial)
            for link in self.best.link.chain() if self._tutor else ():
                self._settle(link)
        elif moment.serial - self._learned >= LEARNING_LAG + LEARNING_LAG // 3:
            self._learn(moment.serial - LEARNING_LAG)
            self._firm_up()
        return True

    def _successors(self, accounts: Iterable[Account], moment: Moment) -> list[tuple[float, Account]]:
        """Takes the cheapest account first, so that the limit soon spares most of the work."""
        cue: type = type(moment.still.cue)
        order = count()
        said = isinstance(moment.still.cue, Said)
        queue = sorted((account.cost + owing(account, moment), next(order), 0, account) for account in accounts)
        found, expanded = [], set[tuple[State, Link]]()
        while queue:
            cost, _, taken, account = heapq.heappop(queue)
            if cost > moment.limit + NOT_YET or len(expanded) >= MOST_EXPANDED:
                break
            if (same := (account.state, account.link)) in expanded:
                continue
            expanded.add(same)
            with_cue, before_cue = steps_from(ADRIFT if account.state.adrift and not said else account.state.stage, cue)
            for after in (after for take in with_cue for after in take(account, moment)):
                if (
                    after.cost <= moment.limit
                    and (after := self._tutored(account, moment.at_rest(after))).cost <= moment.limit
                    and sum(map(len, after.state.misread)) <= MOST_MISREAD
                ):
                    found.append((rank := after.cost + owing(after, moment), after))
                    moment.limit = min(moment.limit, rank + _width(after))
            for take in before_cue if taken < MOST_STEPS and not (said and account.state.adrift) else ():
                for after in take(account, moment):
                    if (after := self._tutored(account, after)).cost <= moment.limit:
                        heapq.heappush(queue, (after.cost + owing(after, moment), next(order), taken + 1, after))
        return found

    def _tutored(self, before: Account, after: Account) -> Account:
        if self._tutor is None or after.link is before.link:
            return after
        return after._replace(cost=after.cost + sum(map(self._tutor.cost, parting(after.link, before.link)[0])))

    def _narrow(self, ranked: list[tuple[float, Account]]) -> None:
        """Merges accounts that are in the same state, and keeps the best. Whoever loses leaves their objections."""
        ranked.sort(key=lambda each: each[0])
        (least, best), kept = ranked[0], dict[State, tuple[float, Account]]()
        limit = min(rank + _width(account) for rank, account in ranked)
        for rank, account in ranked:
            if rank > (least + WIDTH if account.state.adrift else limit):
                continue
            if account.state in kept or len(kept) >= MOST_ACCOUNTS:
                state = account.state if account.state in kept else best.state
                winning, winner = kept[state]
                kept[state] = (
                    winning,
                    winner._replace(leads=self._against(winner, winner.leads, account, rank - winning)),
                )
            else:
                kept[account.state] = rank, account
        self.beam = [account for _, account in kept.values()]
        self.behind = [rank - least for rank, _ in kept.values()]
        """By how much each account of the beam trails the best."""
        self.leads = self.best.leads
        """The facts of the best account that any rival disputes."""
        for gap, rival in zip(self.behind[1:], self.beam[1:], strict=True):
            self.leads = self._against(self.best, self.leads, rival, gap)

    def _against(self, winner: Account, leads: Leads, rival: Account, gap: float) -> Leads:
        """The winner's leads, given a rival that trails it by `gap`."""
        if winner.link is rival.link and rival.leads is winner.leads:
            return leads
        mine, theirs, shared = parting(winner.link, rival.link)
        if self._is_only_slower(winner, rival, theirs):
            for kind in (Turn, Outcome):
                del mine[len(mine) - bool(mine and isinstance(mine[-1].fact, kind)) :]
        twins = {link.claim: link for link in theirs}
        objections = {link: (gap + lead, why) for link, (lead, why) in rival.leads.items() if link not in theirs}
        for link in mine:
            if (twin := twins.get(link.claim)) is None:
                objections[link] = gap, disputed(link, theirs)
            elif twin in rival.leads:
                objections[link] = gap + rival.leads[twin][0], rival.leads[twin][1]
        if not mine and shared and shared.parent:  # What is left out for good is marked where it would stand.
            kinds = {type(link.fact) for link in theirs}
            if CubeCall in kinds or (Turn in kinds and winner.handled and isinstance(self.moment.still.cue, End)):
                objections[shared] = gap, Doubt.CUBE if CubeCall in kinds else Doubt.BOARD
        closer = {link: each for link, each in objections.items() if each[0] < leads.get(link, (WIDTH,))[0]}
        return {**leads, **closer} if closer else leads

    def _is_only_slower(self, winner: Account, rival: Account, theirs: list[Link]) -> bool:
        """True if the rival has merely not ended the turn yet, and so says nothing against how the winner ended it."""
        state = rival.state
        final = isinstance(self.moment.still.cue, End) and winner.state.stage is not Stage.BETWEEN_GAMES
        return state.stage is Stage.PLAYING and not (state.ahead or state.adrift or theirs or final)

    def _learn(self, until: int) -> None:
        self.knowledge.learn(self._answers(until))
        self._learned = until

    def _answers(self, until: int) -> Iterator[Answer]:
        """What the best account said up to a still and has not been learned yet. The traces then forget it."""
        traces, trace = [], self.best.trace
        while trace and trace.still > self._learned:
            traces += [trace] * (trace.still <= until)
            trace = trace.before
        for trace in reversed(traces):
            yield from trace.answers() if callable(trace.answers) else trace.answers
            trace.before = None

    def _firm_up(self) -> None:
        """Folds old facts into the record that the chain begins with, so that time and memory stay flat."""
        chain = list(self.best.link.chain())
        shared = [parting(self.best.link, account.link) for account in self.beam]
        open_facts = max(len(mine) + (0 if link else len(chain)) for mine, _, link in shared)
        settled = chain[min(max(open_facts, FIRM_AFTER), MOST_OPEN) :]
        while settled and isinstance(settled[0].fact, Charge):
            del settled[0]
        if not settled:
            return
        for link in settled if self._tutor else ():
            self._settle(link)
        root = settled[0]
        root.games, root.parent = games_of(root, self.doubts()), None
        kept = [each for each, (_, _, link) in zip(self.beam, shared, strict=True) if link and link.depth >= root.depth]
        self.adopt(
            each._replace(leads={link: lead for link, lead in each.leads.items() if link.depth > root.depth})
            for each in kept
        )

    def _settle(self, link: Link) -> None:
        assert self._tutor is not None
        self._tutor.settled(link, self.leads.get(link, (WIDTH,))[0])
