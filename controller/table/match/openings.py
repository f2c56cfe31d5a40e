"""The events that open a match, and what they say about it afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from controller.engine.strength import Strength
from controller.feedback.language import language
from controller.formats import Situation
from controller.formats.writing import one_line
from controller.match.details import MatchDetails
from controller.match.events import Event, MatchStarted
from controller.match.fields import LONGEST_NAME
from controller.match.orders import Objection, Refused
from controller.match.table_events import ClockRead, ComputerJoined
from controller.match.transcript import starting_from
from controller.rules import Clock, Match, Score, Side
from controller.table.match.timekeeping import clock_reading
from controller.table.orders import Computer, NewMatch
from controller.table.settings import Settings

COMPUTER_NAME = "gnubg"


def opening_events(order: NewMatch, settings: Settings) -> list[Event]:
    _ = language(settings.language).gettext
    usual = {Side.LIGHT: settings.match.light or _("Light"), Side.DARK: settings.match.dark or _("Dark")}
    if order.computer:
        usual[order.computer.side] = COMPUTER_NAME
    given = {Side.LIGHT: order.light, Side.DARK: order.dark}
    light, dark = ((one_line(given[side]) or one_line(usual[side]))[:LONGEST_NAME] for side in Side)
    terms, start = order.terms or settings.terms, order.start
    if order.position and not start:
        start = Situation(order.position, order.on_roll, None, Match.starting(terms, order.score))
    if start:
        if start.position.fault or start.position.winner:
            raise Refused(Objection.IMPOSSIBLE_POSITION)
        started = starting_from(start, 0.0, light, dark)
    else:
        score = settings.starting_score if order.score is None else order.score
        started = MatchStarted(0.0, Match.starting(terms, score), light, dark)
    if started.match.winner or min(started.match.score) < 0:
        raise Refused(Objection.IMPOSSIBLE_SCORE)
    details = order.details or MatchDetails(event=settings.hall.title if settings.tournament.enabled else "")
    started = replace(started, details=details)
    if order.computer:
        # The computer cannot press a clock's button.
        return [started, ComputerJoined(0.0, order.computer.side, order.computer.strength.value, order.computer.throws)]
    if settings.clock.enabled if order.clock is None else order.clock:
        clock = Clock.for_match(started.match, settings.clock.seconds_per_point, settings.clock.delay_s)
        return [started, clock_reading(clock, 0.0)]
    return [started]


def computer_of(events: Sequence[Event]) -> Computer | None:
    joined = next((event for event in events if isinstance(event, ComputerJoined)), None)
    return Computer(joined.side, Strength(joined.strength), joined.throws) if joined else None


def rematch(events: Sequence[Event]) -> NewMatch:
    """The same players on the same terms."""
    started = next(event for event in events if isinstance(event, MatchStarted))
    timed = any(isinstance(event, ClockRead) for event in events)
    return NewMatch(started.match.terms, started.light, started.dark, Score(), None, timed, computer_of(events))
