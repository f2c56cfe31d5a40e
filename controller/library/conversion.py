"""Turns the match in a file into events, as if it had been refereed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import reduce

from controller import formats
from controller.formats import GameRecord, MatchRecord
from controller.formats.writing import one_line
from controller.match import events as ev
from controller.match.details import MatchDetails
from controller.match.state import Game, MatchState, apply, fold
from controller.match.turns import CubeCall, Illegal, Outcome, Turn
from controller.match.written import placed_after
from controller.rules import Side
from vision.profile import Seating

_SEATING = Seating(light_on_top=False, home_on_left=False)
"""A file does not say who sat where."""


def events_of(record: MatchRecord, file_name: str) -> list[ev.Event]:
    """The events that fold to the match. A file has no times, so they all happen at 0."""
    light, dark = (one_line(record.name(side)) or side.title() for side in Side)
    source = one_line(file_name) or "import"
    started = ev.MatchStarted(0.0, record.games[0].match, light, dark, recording=source, details=_details(record))
    events: list[ev.Event] = [started]
    state = fold(events)
    for game in record.games:
        events += (added := list(_game_events(game, state)))
        # The next game needs only to know that this one was played, and how it ended.
        state = reduce(apply, [*added[:4], *added[4:][-1:]], state)
    return events


def _game_events(game: GameRecord, state: MatchState) -> Iterator[ev.Event]:
    opening, number = game.match, len(state.past) + bool(state.game.entries)
    if state.game.entries or replace(state.match, cube=opening.cube) != opening:
        yield ev.SkippedTo(0.0, opening)
    if game.score_ruled:
        yield ev.ScoreSet(0.0, opening.score)
    opens = (game.start == opening.terms.start and not opening.cube.owner) or not game.actions
    yield ev.GameStarted(0.0, _SEATING, game.start, None if opens else game.actions[0].side, opening.cube)
    last = game.actions[-1] if game.actions and game.result else None
    unplayed = last.roll if isinstance(last, formats.Turn) and last.after is None and last.hops is None else None
    so_far = Game(opening, game.start)
    for action in game.actions[:-1] if unplayed else game.actions:
        if isinstance(action, formats.CubeTurn):
            yield ev.Cubed(0.0, CubeCall(0.0, action.side, action.action))
        else:
            turn = _turn(so_far, action)
            so_far = Game(opening, game.start, entries=(turn,))
            yield ev.Played(0.0, turn)
    if result := game.result:
        yield ev.GameEnded(0.0, number, Outcome(result.winner, result.points, result.ending, unplayed=unplayed))


def _turn(so_far: Game, action: formats.Turn) -> Turn:
    before = so_far.position
    turn = Turn(0.0, action.side, action.roll, before, action.after or before)
    if action.after is None:
        return placed_after(so_far, replace(turn, written=action.hops))
    if action.roll and not so_far.position_known:
        # Only for an illegal play does a file give the board again. What was wrong with it cannot be told.
        return replace(turn, illegal=Illegal.STOOD)
    return turn.judged()


def _details(record: MatchRecord) -> MatchDetails:
    tags = {tag: one_line(value) for tag, value in record.tags}
    day = ""
    if written := re.match(r"(\d{4})\D(\d\d?)\D(\d\d?)", tags.get("EventDate", "")):
        with suppress(ValueError):
            day = date(*map(int, written.groups())).isoformat()
    event, stage, site, transcriber = (tags.get(tag, "") for tag in ("Event", "Round", "Site", "Transcriber"))
    return MatchDetails(event, stage, site, day, transcriber)
