"""The match clock: a bank of time for each player, and a delay on every turn that is never banked."""

from __future__ import annotations

from dataclasses import dataclass, replace

from controller.rules.match import Match
from controller.rules.position import Side

SECONDS_PER_POINT = 120.0
DELAY_S = 12.0


@dataclass(frozen=True, slots=True)
class Clock:
    """Time is passed in as `t`, in seconds from any origin.

    A paused clock holds no time of day, so `pause(t)` is the value to store across a restart.
    """

    light: float
    dark: float
    """The banks, as they stood at `since`."""
    delay: float = DELAY_S
    turn: Side | None = None
    """Whose time is being used, also while paused."""
    since: float | None = None
    """When the clock last started to run; None while it stands."""
    delay_used: float = 0.0
    """The seconds of this turn's delay that were used before `since`."""

    @classmethod
    def for_match(cls, match: Match, seconds_per_point: float = SECONDS_PER_POINT, delay: float = DELAY_S) -> Clock:
        """A match's clock.

        Each point already scored takes half a point's time from both. Money play gets one point's.
        """
        points = 1.0 if match.terms.money else match.terms.length - sum(match.capped_score) / 2
        return cls(points * seconds_per_point, points * seconds_per_point, delay)

    @property
    def running(self) -> bool:
        return self.since is not None

    def bank(self, side: Side, t: float) -> float:
        stored = self.light if side is Side.LIGHT else self.dark
        overtime = max(0.0, self._used(t) - self.delay) if side is self.turn else 0.0
        return max(0.0, stored - overtime)

    def delay_left(self, t: float) -> float:
        return max(0.0, self.delay - self._used(t))

    def flagged(self, t: float) -> Side | None:
        """The side whose time has run out."""
        return next((side for side in Side if self.bank(side, t) <= 0), None)

    def start(self, side: Side, t: float) -> Clock:
        """Begins the side's turn with a fresh delay. A fallen flag stops the clock until time is added."""
        if self.flagged(t):
            return self.pause(t)
        return replace(self.pause(t), turn=side, since=t, delay_used=0.0)

    def press(self, side: Side, t: float) -> Clock:
        """The side ends its turn. A press out of turn or during a pause does nothing."""
        if self.turn is None or (self.turn is side and self.running):
            return self.start(side.opponent, t)
        return self

    def pause(self, t: float) -> Clock:
        light, dark = (self.bank(side, t) for side in Side)
        return replace(self, light=light, dark=dark, since=None, delay_used=min(self._used(t), self.delay))

    def resume(self, t: float) -> Clock:
        return self if self.running or self.turn is None or self.flagged(t) else replace(self, since=t)

    def stop(self, t: float) -> Clock:
        """The clock between games, when it is nobody's turn."""
        return replace(self.pause(t), turn=None, delay_used=0.0)

    def adjust(self, side: Side, seconds: float, t: float) -> Clock:
        """Adds to a bank, or takes from it."""
        light, dark = (max(0.0, self.bank(each, t) + (seconds if each is side else 0.0)) for each in Side)
        return replace(self.pause(t), light=light, dark=dark, since=t if self.running else None)

    def _used(self, t: float) -> float:
        return self.delay_used + (0.0 if self.since is None else max(0.0, t - self.since))
