"""When a board that is set up again after a match begins the next one."""

from vision.observation import Observation

RESULT_SHOWN_S = 10.0
"""Where setting the board up again is what ended the match, its result must still be seen."""
SAME_MOMENT_S = 1.0
"""Nobody sets a board up this soon after a match has ended in any other way."""


class RematchPause:
    def __init__(self) -> None:
        self._over_since: float | None = None
        self._result_seen = self._dice_cleared = False

    def may_begin(self, observation: Observation, *, over: bool, set_up_again: bool) -> bool:
        """True once the next match may begin.

        Call it with every observation. Players who throw again are not kept waiting.
        """
        if not over:
            self._over_since, self._result_seen, self._dice_cleared = None, False, False
            return False
        if self._over_since is None:
            self._over_since = observation.t
        self._result_seen |= observation.t - self._over_since >= (RESULT_SHOWN_S if set_up_again else SAME_MOMENT_S)
        self._dice_cleared |= observation.clear and not observation.dice
        return set_up_again and (self._result_seen or (self._dice_cleared and bool(observation.dice)))
