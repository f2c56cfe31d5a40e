"""The match clock as the turn buttons work it and as the journal keeps it."""

import math

from controller.feedback.view import ClockFace
from controller.match.table_events import ClockRead
from controller.rules import Clock, Side


def pressed(clock: Clock, side: Side, t: float) -> Clock:
    """A button starts the opponent's time, also on a clock that stands. If it was theirs already, no delay is added."""
    return clock.resume(t) if clock.turn is side.opponent else clock.start(side.opponent, t)


def clock_face(clock: Clock, t: float) -> ClockFace:
    light, dark = (math.ceil(clock.bank(side, t)) for side in Side)
    return ClockFace(light, dark, math.ceil(clock.delay_left(t)), clock.turn, clock.running)


def clock_reading(clock: Clock, t: float) -> ClockRead:
    held = clock.pause(t)
    return ClockRead(t, held.turn, held.light, held.dark, held.delay, held.delay_used)


def clock_as_read(read: ClockRead) -> Clock:
    """The clock of a reading. It stands until a button is pressed, so that nobody pays for a power cut."""
    return Clock(read.light, read.dark, read.delay, read.turn, delay_used=read.delay_used)
