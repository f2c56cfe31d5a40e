"""Turns the match in a file into events, as if it had been refereed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from controller.formats import CubeTurn, GameRecord, MatchRecord
from controller.formats.writing import one_line
from controller.match import events as ev
from controller.match.details import MatchDetails
from controller.match.state import MatchState, apply, fold
from controller.match.turns import CubeCall, Illegal, Outcome, Turn
from controller.rules import Position, Roll, Side, diagnose
from vision.profile import Seating

_SEATING = Seating(light_on_top=False, home_on_left=False)
"""A file does not say who sat where."""


def events_of(record: MatchRecord, file_name: str) -> list[ev.Event]:
    """The events that fold to the match. A file has no times, so they all happen at 0.

    A game that was given up with no result, and followed by another, is left out: no record can hold one.
    """
    light, dark = (one_line(record.name(side)) or side.title() for side in Side)
    source = one_line(file_name) or "import"
    started = ev.MatchStarted(0.0, record.games[0].match, light, dark, recording=source, details=_details(record))
    events: list[ev.Event] = [started]
    state = fold(events)
    for game in (*(game for game in record.games[:-1] if game.result), record.games[-1]):
        for event in _game_events(game, state):
            events.append(event)
            state = apply(state, event)
    return events


def _game_events(game: GameRecord, state: MatchState) -> Iterator[ev.Event]:
    if game.match.score != state.match.score:
        yield ev.ScoreSet(0.0, game.match.score)
    opens = game.start == game.match.terms.start or not game.actions
    yield ev.GameStarted(0.0, _SEATING, game.start, None if opens else game.actions[0].side)
    for _ in range(game.match.cube.value.bit_length() - state.match.cube.value.bit_length()):
        yield ev.Voided(0.0, Roll(1, 1), ev.Void.TIE)  # An automatic double.
    position = game.start
    for action in game.actions:
        if isinstance(action, CubeTurn):
            yield ev.Cubed(0.0, CubeCall(0.0, action.side, action.action))
        elif action.after:
            yield ev.Played(0.0, _turn(action.side, action.roll, position, action.after))
            position = action.after
        elif action.roll:
            yield ev.Rolled(0.0, action.side, action.roll)
    if result := game.result:
        yield ev.GameEnded(0.0, len(state.past), Outcome(result.winner, result.points, result.ending))


def _turn(side: Side, roll: Roll | None, before: Position, after: Position) -> Turn:
    if roll and diagnose(before, side, roll, after):
        return Turn(0.0, side, roll, before, after, Illegal.STOOD, attempt=after)
    return Turn(0.0, side, roll, before, after)


def _details(record: MatchRecord) -> MatchDetails:
    tags = {tag: one_line(value) for tag, value in record.tags}
    day = ""
    if written := re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", tags.get("EventDate", "")):
        with suppress(ValueError):
            day = date(*map(int, written.groups())).isoformat()
    event, stage, site, transcriber = (tags.get(tag, "") for tag in ("Event", "Round", "Site", "Transcriber"))
    return MatchDetails(event, stage, site, day, transcriber)
