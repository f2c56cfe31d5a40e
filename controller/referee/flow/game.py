"""One game from its set-up to the next: keeps the record saying what the best account says."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from controller.match.events import Rolled, Void, Voided
from controller.match.state import Game
from controller.match.turns import Doubt
from controller.referee import waits
from controller.referee.flow.accusing import Accuser, accuses
from controller.referee.flow.clock_hand import ClockHand
from controller.referee.flow.game_end import is_sweeping, last_play, swept
from controller.referee.flow.ledger import Ledger
from controller.referee.flow.turns import TurnState, TurnTracker
from controller.referee.inference import costs
from controller.referee.inference.beam import Beam, cross, doubted
from controller.referee.inference.boundary import Boundary
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis
from controller.referee.tracking.cube import CubeRest
from controller.referee.tracking.dice import Throw
from controller.referee.tracking.trackers import Trackers

IGNORED_THROWS = 3
"""After this many throws on a board that was never put back, the game goes on from that board."""


class GameFlow:
    def __init__(self, ledger: Ledger, trackers: Trackers, evidence: Callable[[], Evidence], beam: Beam) -> None:
        self._ledger, self._trackers = ledger, trackers
        self.index = len(ledger.state.past)
        self.turns = TurnTracker(beam, trackers, evidence)
        self.accuser = Accuser()
        self._clock_hand = ClockHand(trackers)
        self.restoring = False
        """The board may not be as the record says, and nothing is judged until it is or play goes on from there."""
        self.taken_back = False
        """While restoring: a play that is still on the board was undone."""
        self.first_doubt: Doubt | None = None
        """What is wrong with the way that the game was seen to begin."""
        self.withheld = False
        """Whether the record waits for a hand to go away."""
        self._ignored: list[Throw] = []
        self._written: object = None
        self._announced: Throw | None = None
        self._last_clean = beam, evidence(), dict(self.accuser.attempts)

    @property
    def last_clean(self) -> Game:
        """The game as it was when the board last showed a position of it."""
        return self._last_clean[0][0].game

    def see(self, rests: Sequence[Throw | CubeRest]) -> None:
        trackers, turns = self._trackers, self.turns
        turns.look()
        if (news := self._once_restored(rests) if self.restoring else rests) is None:
            return
        turns.follow(news)
        if not (trackers.snapshot.wavering or trackers.blind) and (flag := self.accuser.watch_play(turns, trackers)):
            self._ledger.add(flag)
        self._clock_hand.look(turns)
        if trackers.untouched_for >= waits.MISPLAY and self._clock_hand.ended_unfinished(turns):
            self.accuser.note_clock_press(turns)
        attempt = self.accuser.attempt_in(turns.best.account)
        turns.correcting = attempt is not None and attempt.declared
        crossed = trackers.t - turns.crossed_at < waits.PATIENCE
        self.withheld = crossed and bool(trackers.snapshot.hidden) and self._is_in_doubt(turns.believed)
        if not self.withheld and (trackers.steady or (crossed and not trackers.snapshot.wavering)):
            self.write()
        if trackers.steady and self._is_clean():
            self._remember_clean_board()

    def write(self) -> None:
        turns, t = self.turns, self._trackers.t
        account = turns.believed
        leads = [accuses(charge) for charge in account.charges]
        attempts = tuple(self.accuser.attempts.values()), self.accuser.attempt_in(account)
        if (key := (account.game, account.charges, leads, account.unconfirmed, attempts)) != self._written:
            self._written = key
            self._write_game(account)
            self._ledger.add(*self.accuser.breaches(account, turns.evidence.options, t))
        self._announce()

    def end_swept(self) -> None:
        """The board has been set up again, so the game ended with the last position that belonged to it."""
        beam, evidence, self.accuser.attempts = self._last_clean
        self._write_game(swept(last_play(beam, evidence, self.accuser), self._trackers.t))

    def finish(self) -> None:
        """The recording ends. The game stays unfinished unless its last checker is off, or it was dropped."""
        turns, trackers = self.turns, self._trackers
        if not turns.best.explained and turns.evidence.blind_s(turns.best.account) and not trackers.blind:
            turns.cross(Boundary())
        account = last_play(turns.beam, turns.evidence, self.accuser)
        entries, settled = account.game.entries, turns.state is not TurnState.PLAYING
        played = len(entries) > len(turns.best.account.game.entries) and turns.best.moved
        if played and not settled and trackers.untouched_for < waits.MISPLAY:  # It may only have been tried.
            account = account.with_entries((*entries[:-1], doubted(entries[-1], Doubt.BOARD)))
        if account.game.doubled and trackers.cube.away(trackers.t):  # It was put away somewhere, and nobody played on.
            account = swept(account, trackers.t)
            account = account.with_entries((*account.game.entries[:-1], doubted(account.game.entries[-1], Doubt.CUBE)))
        self._write_game(account)

    def _write_game(self, account: Hypothesis) -> None:
        game = self.accuser.verdicts(account)
        if self.first_doubt and game.entries and not game.entries[0].by_hand:
            game = replace(game, entries=(doubted(game.entries[0], self.first_doubt), *game.entries[1:]))
        if game.outcome:
            unsure = any(set(last.doubts) - {Doubt.DICE} for last in game.entries[-1:])
            # At a table, players whose cube is not seen can say what it does. In a recording nobody can.
            unseen_cube = self.turns.evidence.options.play_on and self._trackers.cube.rest is None
            may_double = game.match.terms.cube and not game.match.crawford and game.match.terms.length != 1
            doubtful_cube = (unseen_cube and may_double) or any(Doubt.CUBE in entry.doubts for entry in game.entries)
            game = replace(game, outcome=replace(game.outcome, unsure=game.outcome.unsure or unsure or doubtful_cube))
        self._ledger.write(self._trackers.t, self.index, game)

    def _announce(self) -> None:
        """Keeps the roll on record the one that is being played, and says why a throw does not count."""
        turns, state, t = self.turns, self._ledger.state, self._trackers.t
        best, void = turns.best, turns.evidence.invalidity(turns.best.account)
        turn, game = best.account.turn, best.account.game
        throw = self._trackers.dice.throw if void is Void.OUT_OF_TURN else next(iter(turn.throws), None)
        counts = turns.state not in (TurnState.VOID, TurnState.DOUBLED, TurnState.OVER) and not state.open_illegal
        roll, is_new = turn.roll if counts else None, throw is not self._announced and not turn.given
        if state.roll and not game.outcome and (roll is None or (is_new and self._announced and roll != state.roll)):
            self._ledger.add(Voided(t, state.roll, Void.NOT_PLAYED))
        if roll and (best.side, roll) != (self._ledger.state.roller, self._ledger.state.roll):
            self._ledger.add(Rolled(t, best.side, roll, by_hand=turn.given is not None))
        elif turns.state is TurnState.VOID and is_new and void and throw and (seen := turn.roll or throw.reading.roll):
            self._ledger.add(Voided(t, seen, void))
            if void is Void.TIE:  # It may have doubled the stake.
                opening = self._ledger.state.game.opening
                turns.adopt(replace(each, game=replace(each.game, opening=opening)) for each in turns.beam)
        self._announced = throw if turn.roll or void else self._announced

    def _is_in_doubt(self, account: Hypothesis) -> bool:
        told = (*self._ledger.state.past, self._ledger.state.game)[self.index].entries
        new = range(len(told), len(account.game.entries))
        return any(account.game.entries[index].unsure for index in new) or any(i in new for i, _ in account.unconfirmed)

    def _once_restored(self, rests: Sequence[Throw | CubeRest]) -> Sequence[Throw | CubeRest] | None:
        """What there is to take in, or None for as long as the board is neither put back nor played on."""
        turns, thrown = self.turns, [rest for rest in rests if isinstance(rest, Throw)]
        if self._trackers.blind:
            return None
        best = turns.best
        fits = best.explained and best.misfit < costs.ILLEGAL
        restored = (fits and (best.untouched or not self.taken_back)) or turns.correcting
        if not restored and thrown:
            trial = cross(turns.beam, turns.boundary(thrown[-1]), turns.evidence)[0]
            last = trial.game.last_turn
            possible = not trial.turn.illegal_board and trial.cost - turns.beam[0].cost < costs.LOST
            restored = (
                possible
                and trial.turn.has_dice
                and not (last and last.illegal and last is not best.account.game.last_turn)
            )
            self._ignored += thrown * (not restored)
        if not restored and len(self._ignored) < IGNORED_THROWS:
            return None
        self.restoring = self.taken_back = False
        return rests if thrown else [*(throw for throw in self._ignored[-1:] if throw.lying), *rests]

    def _is_clean(self) -> bool:
        """Whether the board shows a position of the game, and not the first handfuls of a sweep."""
        best, attempt = self.turns.best, self.accuser.attempt_in(self.turns.best.account)
        if attempt and attempt.declared and self.turns.board.worst(attempt.turn.after) < costs.SURE:
            return not is_sweeping(attempt.turn)
        if not best.explained or self.turns.board.cost(best.position) >= costs.ILLEGAL:
            return False
        if best.moved:
            return best.complete
        # With the accounts unchanged, this board would mean that a play was taken back.
        meant = self._trackers.untouched_for >= waits.PLAYED or self._last_clean[0] is not self.turns.beam
        return meant and not any(map(is_sweeping, best.account.game.entries[-1:]))

    def _remember_clean_board(self) -> None:
        self._last_clean = self.turns.beam, self.turns.evidence, dict(self.accuser.attempts)
