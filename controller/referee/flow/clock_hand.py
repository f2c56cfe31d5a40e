"""Finds the turns that were ended on a clock which has no wire to the referee, by the hand that went to it."""

from controller.referee import waits
from controller.referee.flow.turns import TurnTracker
from controller.referee.inference import costs
from controller.referee.inference.misplays import nearly_home
from controller.referee.tracking.dice import Throw
from controller.referee.tracking.reaches import Reach
from controller.referee.tracking.trackers import Trackers
from controller.rules import Side


class ClockHand:
    """Follows one game. What it learns is kept in the `Habits`, for the whole match."""

    def __init__(self, trackers: Trackers) -> None:
        self._trackers = trackers
        self._last = trackers.reaches.last
        self._waiting: tuple[Reach, Throw] | None = None
        self._pressed: tuple[Throw, float] | None = None
        """The dice of a play that was not whole when the clock was pressed, and when its last checker moved."""

    def look(self, turns: TurnTracker) -> None:
        """Takes up a reach that left the dice lying, and sorts it once the arm is off the board or the turn is over."""
        trackers, options, throws = self._trackers, turns.evidence.options, turns.best.account.turn.throws
        if (reach := trackers.reaches.last) and reach is not self._last:
            watched = options.lifting_ends_turn and not options.clocked and throws and not throws[-1].gone
            self._last, self._waiting = reach, (reach, throws[0]) if watched else None
        if self._waiting and (self._waiting[1] not in throws or (trackers.steady and not trackers.snapshot.hidden)):
            self._sort(*self._waiting, turns)
            self._waiting = None

    def _sort(self, reach: Reach, throw: Throw, turns: TurnTracker) -> None:
        best, habits, moved_at = turns.best, turns.evidence.habits, self._trackers.snapshot.moved_at
        # A hand that bears off goes beyond that end too.
        at_tray = reach.on_left == turns.evidence.seating.home_on_left
        if (at_tray and any(nearly_home(best.position, side) for side in Side)) or moved_at > reach.t + waits.ARM_GONE:
            return
        if throw not in best.account.turn.throws or (best.complete and best.misfit < costs.HELD):
            habits.learn_reach(on_left=reach.on_left, after_whole_play=True)
        else:
            if not best.untouched and habits.has_clock(on_left=reach.on_left):
                self._pressed = throw, moved_at
            if best.explained:  # An illegal play says nothing of the players' habits.
                habits.learn_reach(on_left=reach.on_left, after_whole_play=False)

    def ended_unfinished(self, turns: TurnTracker) -> bool:
        """Whether the board is still as it was when the mover pressed the clock on what is no whole, legal play."""
        throws = turns.best.account.turn.throws
        return bool(throws) and self._pressed == (throws[0], self._trackers.snapshot.moved_at)
