"""Follows the turns of one game: finds the moments at which one may end, and carries the accounts across them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum, auto

from controller.match.turns import Illegal, Inference
from controller.referee import waits
from controller.referee.inference import costs
from controller.referee.inference.beam import Beam, cross, narrowed, outlook, with_doubts
from controller.referee.inference.board import BAR_SLOT, BoardEvidence
from controller.referee.inference.boundary import Boundary, OpponentMoves, TurnEnd
from controller.referee.inference.cube import CubeAtRest
from controller.referee.inference.evidence import Evidence
from controller.referee.inference.hypothesis import Hypothesis
from controller.referee.inference.throws import DiceAtRest
from controller.referee.inference.work_in_progress import PlayProgress
from controller.referee.tracking.cube import CubeRest
from controller.referee.tracking.dice import DiceReading, Throw
from controller.referee.tracking.trackers import Trackers
from controller.rules import BAR, Position, Roll, Side


class TurnState(Enum):
    """Where the best account has the turn. Any throw, double or move by the opponent may also end it."""

    TO_ROLL = auto()
    """No dice yet. -> VOID or PLAYING with a throw, DOUBLED with the cube."""
    DOUBLED = auto()
    """-> TO_ROLL with a take, PLAYING when a checker moves, OVER with a drop."""
    VOID = auto()
    """The dice do not count. -> PLAYING with another throw, or when they are played all the same."""
    PLAYING = auto()
    """Anything on the way to a legal play is innocent. -> FINISHING or DECLARED."""
    FINISHING = auto()
    """The play is final once it is whole: dice lifted at home, the opponent has gone ahead, or it wins. -> TO_ROLL."""
    DECLARED = auto()
    """The mover has ended the turn, and it is judged as it stands. -> TO_ROLL once the play is legal."""
    OVER = auto()
    """-> TO_ROLL or PLAYING, should the game turn out to go on."""


class TurnTracker:
    def __init__(self, beam: Beam, trackers: Trackers, evidence: Callable[[], Evidence]) -> None:
        self.beam, self._trackers, self._evidence = beam, trackers, evidence
        self.crossed_at = trackers.t
        """When the accounts last branched."""
        self.correcting = False
        """Whether the open turn was found illegal at its end, and is being made again."""
        self.evidence = evidence()
        self._outlook: tuple[object, list[PlayProgress]] = (None, [])
        self._reading: DiceReading | None = None
        self._believed: tuple[object, Hypothesis] | None = None
        self._trial: tuple[object, Beam] = (None, ())
        self._before_opponent: Evidence | None = None
        self._opponent_moved_at: float | None = None
        self._before_lifting: tuple[Throw, Beam] | None = None
        self._lifted_first: Throw | None = None
        self._learnt: Throw | None = None
        self._cube_missed: CubeRest | None = None

    @property
    def outlook(self) -> list[PlayProgress]:
        """The accounts that fit the board as it lies, the best first."""
        if self._outlook[0] is not self.beam:
            self._outlook = self.beam, outlook(self.beam, self.evidence)
        return self._outlook[1]

    @property
    def best(self) -> PlayProgress:
        return self.outlook[0]

    @property
    def board(self) -> BoardEvidence:
        return self.evidence.board(self.best.account)

    @property
    def believed(self) -> Hypothesis:
        """The best account, with the doubts that its rivals raise."""
        if self._believed is None or self._believed[0] is not self.outlook:
            self._believed = self.outlook, with_doubts(self.best.account, (each.account for each in self.outlook[1:]))
        return self._believed[1]

    @property
    def state(self) -> TurnState:
        best, evidence = self.best, self.evidence
        game, turn, options = best.account.game, best.account.turn, evidence.options
        if game.outcome:
            return TurnState.OVER
        if game.doubled:
            return TurnState.DOUBLED
        if evidence.invalidity(best.account) and best.untouched:
            return TurnState.VOID
        if not turn.has_dice:
            return TurnState.TO_ROLL
        lifted = not options.clocked and any(throw.lifted_at <= self._trackers.t for throw in turn.throws[-1:])
        # Dice that lie elsewhere, or under a hand, may only have been slid aside.
        in_sight = self._trackers.dice.throw is not None and not self._trackers.dice.throw.gone
        slid = best.explained and not best.complete and (in_sight or self._trackers.hands)
        begun = not best.untouched and turn.throws[-1:] != (self._lifted_first,)
        binding = options.lifting_ends_turn and begun and not slid
        # In silent mode, a score that stood still after the last checker would give the verdict away.
        claimed = options.discreet and self.board.likeliest(best.position).winner is best.side
        if turn.pressed or claimed or (lifted and binding and not self.correcting and not turn.early_throw):
            return TurnState.DECLARED
        ahead = turn.early_throw is not None or turn.early_double is not None
        finishing = lifted or ahead or self.correcting or (best.complete and best.position.winner)
        return TurnState.FINISHING if finishing else TurnState.PLAYING

    def trial(self, roll: Roll | None = None, state: TurnState | None = None) -> Beam:
        """The accounts, were the open turn judged now. Also were its dice known to be `roll`, or it in `state`."""
        going_on = {TurnState.DECLARED: costs.PLAYED_ON_REGARDLESS, TurnState.FINISHING: costs.PLAYED_ON}
        end = TurnEnd(self.best.account.game.on_roll, going_on.get(state or self.state, 0.0))
        if roll:
            given = DiceReading.of(roll)
            beam = [each.with_turn(replace(each.turn, given=given)) for each in self.beam if each.turn.roll == roll]
            return cross(beam, end, self.evidence)
        if (key := (self.outlook, end)) != self._trial[0]:
            self._trial = key, cross(self.beam, end, self.evidence)
        return self._trial[1]

    def look(self) -> None:
        """Takes in what the trackers now show."""
        throw = self._trackers.dice.throw
        evidence, reading = self._evidence(), throw.reading if throw else None
        if (evidence, reading) != (self.evidence, self._reading):
            self.evidence, self._reading, self._outlook = evidence, reading, (None, [])

    def follow(self, rests: Iterable[Throw | CubeRest]) -> None:
        """Crosses whatever has come to rest, and any end of a turn that is due."""
        self._watch_dice()
        self._watch_opponent()
        for rest in rests:
            if isinstance(rest, Throw) or self.best.account.game.match.terms.cube:
                self._hand_over()
                self.cross(self.boundary(rest))
        if self._trackers.steady:
            self._forget_blind_spells()
            if self.state is TurnState.TO_ROLL:
                self._end_game_if_won()
            elif self.state in (TurnState.FINISHING, TurnState.DECLARED):
                self._end_turn_if_due()

    def boundary(self, rest: Throw | CubeRest) -> Boundary:
        best, cube = self.best, self._trackers.cube
        unfinished = best.explained and best.stage is not None and not best.complete and best.misfit < costs.SURE
        playing = self.state in (TurnState.PLAYING, TurnState.FINISHING) and not self.correcting
        mover = best.side if unfinished and playing and not self.may_hide_moves else None
        if isinstance(rest, CubeRest):
            return CubeAtRest(rest, mover, best.moved or best.complete)
        left = cube.away(self._trackers.t) and cube.rest is not self._cube_missed
        self._cube_missed = cube.rest if left else self._cube_missed
        return DiceAtRest(rest, left, mover, self.correcting or not best.explained)

    def cross(self, boundary: Boundary, evidence: Evidence | None = None) -> None:
        self._learn()
        self.adopt(cross(self.beam, boundary, evidence or self.evidence) or self.beam)

    def adopt(self, accounts: Iterable[Hypothesis]) -> None:
        self.beam, self.crossed_at = narrowed(accounts), self._trackers.t
        self._before_lifting = self._before_opponent = self._opponent_moved_at = None

    @property
    def may_hide_moves(self) -> bool:
        """Whether a hidden place could make the play more than it seems."""
        best = self.best
        moves = best.stage.next_moves if best.stage else ()
        seating, hidden = self.evidence.seating, self._trackers.snapshot.hidden
        return any(seating.place(move.end or move.start, light=best.side is Side.LIGHT) in hidden for move in moves)

    def _learn(self) -> None:
        best = self.best
        throws = best.account.turn.throws
        if best.moved and best.complete and best.account.game.on_roll and throws and throws[0] is not self._learnt:
            self._learnt = throws[0]
            self.evidence.habits.learn(best.side, throws[0].reading)

    def _watch_dice(self) -> None:
        if self._before_lifting and self._before_lifting[0].lying:  # They were only unread.
            self.adopt(self._before_lifting[1])
        best = self.best
        for throw in best.account.turn.throws[-1:]:
            if throw.gone and best.untouched and best.misfit <= costs.PER_MOVE and not self._trackers.hands:
                self._lifted_first = throw

    def _watch_opponent(self) -> None:
        """Keeps the last view from before the opponent's first move, in case that was the end of a turn."""
        trackers, best = self._trackers, self.best
        if trackers.snapshot.wavering or trackers.blind:
            return
        if best.account.game.outcome or not _opponent_moved(self.board, best.account.game.position, best.side):
            self._before_opponent, self._opponent_moved_at = self.evidence, None
        elif self._opponent_moved_at is None:
            self._opponent_moved_at = trackers.t
        elif trackers.t - self._opponent_moved_at >= waits.OPPONENT_MOVED:
            self._hand_over()

    def _hand_over(self) -> None:
        if self._opponent_moved_at is not None and self._before_opponent:
            self.cross(OpponentMoves(), self._before_opponent)
            account = self.best.account
            half_seen = account.last_board and account.last_board.hidden and not self.evidence.blind_s(account)
            if half_seen and _opponent_moved(self.board, account.game.position, self.best.side):
                self.cross(Boundary())  # The last play may not have been what it seemed.

    def _forget_blind_spells(self) -> None:
        """Nothing went by unseen if the board is as it was, or the same dice are still being played."""
        best, evidence = self.best, self.evidence
        fits = best.explained and best.misfit < costs.AS_SEEN and not self._trackers.hands
        if fits and evidence.blind_s(best.account):
            throws = best.account.turn.throws
            if throws[-1].lying if throws else best.untouched and not best.account.game.position.at(best.side, BAR):
                self.beam = [replace(account, unseen_before=evidence.unseen_s) for account in self.beam]

    def _end_game_if_won(self) -> None:
        """The last checkers have come off, and the dice that took them were never seen."""
        best, trackers = self.best, self._trackers
        stood = trackers.untouched_for >= waits.PLAYED and not trackers.hands
        if stood and not best.explained and self.board.likeliest(best.position).winner is best.side:
            ended = cross(self.beam, TurnEnd(best.side, 0.0, unseen=True), self.evidence)
            won = [account for account in ended if account.game.outcome and account.last_play_cost < costs.AS_SEEN]
            self.adopt(won or self.beam)

    def _end_turn_if_due(self) -> None:
        """Only a legal play that was seen ends a turn here. An illegal one stays open, to be put right."""
        best, turn, hidden = self.best, self.best.account.turn, bool(self._trackers.snapshot.hidden)
        if self.state is TurnState.FINISHING:
            ahead = turn.early_throw is not None or turn.early_double is not None
            unfinished = not best.complete and best.misfit <= costs.AS_SEEN
            if unfinished or (ahead and self._trackers.untouched_for < waits.PLAYED):
                return
        trial = self.trial()
        ended = with_doubts(trial[0], trial[1:])
        last = ended.game.last_turn
        if last is None or not ends_turn(ended, best.account) or Inference.TURN in last.inferred:
            return
        illegal = last.illegal is Illegal.STOOD and not (last.after.winner and self.evidence.options.discreet)
        unconfirmed = any(index >= len(best.account.game.entries) for index, _ in ended.unconfirmed)
        if illegal or (hidden and (last.unsure or unconfirmed)) or (unconfirmed and not turn.pressed):
            return
        before = self.beam
        self._learn()
        if self.state is TurnState.DECLARED and not turn.pressed:  # Dice are also lifted to be put down again.
            lenient = cross(self.beam, TurnEnd(best.account.game.on_roll, costs.PLAYED_ON), self.evidence)
            trial = lenient if ends_turn(lenient[0], best.account) else trial
        self.adopt(
            each if ends_turn(each, best.account) else each.with_turn(replace(each.turn, played_on=each.turn.has_dice))
            for each in trial
        )
        lifted = [throw for throw in turn.throws[-1:] if throw.gone and not turn.pressed and not self.correcting]
        self._before_lifting = (lifted[0], before) if lifted else None


def ends_turn(account: Hypothesis, earlier: Hypothesis) -> bool:
    """Whether the account has ended the turn that was open in the earlier one."""
    return any(account.misplay(side).occasion > earlier.misplay(side).occasion for side in earlier.movers)


def _opponent_moved(board: BoardEvidence, before: Position, mover: Side) -> bool:
    """Whether the board plainly shows something that only the opponent would do."""
    seen, other = board.likeliest(before, costs.MOVED), mover.opponent
    if seen == before:
        return False
    *points, (on_bar, now_on_bar) = zip(before.of(other), seen.of(other), strict=True)
    if any(now > was or (now < was > 1) for was, now in points) or now_on_bar < on_bar:
        return True
    # A blot that is gone was hit, or is about to be, unless no checker can reach it any more.
    blot_gone = any(now < was for was, now in points) and not before.contact
    return blot_gone or (BAR_SLOT not in board.hidden and seen.at(mover, BAR) > before.at(mover, BAR))
