"""The match state in the forms that leave the program: JSON, a match record and a situation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from controller import formats
from controller.match.conflicts import Conflict, result_conflict
from controller.match.events import MatchStarted, ScoreSet
from controller.match.state import Game, MatchState
from controller.match.turns import CubeCall, Entry, Illegal
from controller.rules import Position, Roll, Score, Side

Json = dict[str, Any]


def as_json(state: MatchState) -> Json:
    """What `transcribe --json` prints."""
    return {
        "length": state.match.terms.length,
        "names": {side.value: state.name(side) for side in Side},
        "score": state.match.capped_score._asdict(),
        "games": [_game_json(game) for game in state.played_games],
        "flags": [
            {"t": round(flag.t, 1), "breach": flag.breach, "player": flag.side, "why": flag.cube_fault}
            for flag in state.flags
        ],
    }


def ruled_scores(state: MatchState) -> set[Score]:
    """A game also has a score of its own where an imported file skipped to it, and that is no ruling."""
    return {change.event.score for change in state.history if isinstance(change.event, ScoreSet)}


def as_record(state: MatchState) -> formats.MatchRecord:
    """A score that was ruled gets its game even before anything is played, or the file would give the old one."""
    ruled = [state.game] * (state.game.score_ruled and not state.game.entries)
    scores_set = ruled_scores(state)
    games = tuple(
        formats.GameRecord(
            game.opening,
            tuple(_actions(game)),
            formats.Result(game.outcome.winner, game.outcome.points, game.outcome.ending) if game.outcome else None,
            game.start,
            score_ruled=game.score_ruled and game.opening.score in scores_set,
            result_ruled=result_conflict(game) is Conflict.OTHER_RESULT,
        )
        for game in (*state.played_games, *ruled)
    )
    undecided = state.unconfirmed_gammon is not None
    return formats.MatchRecord(state.match.terms, state.light, state.dark, games, undecided=undecided)


def as_situation(state: MatchState) -> formats.Situation:
    """The position, roll, score and cube as they stand. Before the opening roll, light is given as on roll."""
    return formats.Situation(state.position, state.on_roll or Side.LIGHT, state.roll, state.match, state.game.doubled)


def starting_from(situation: formats.Situation, t: float, light: str = "Light", dark: str = "Dark") -> MatchStarted:
    """The event that starts a match at a situation.

    In the opening position with no roll, the opening roll decides who begins.
    """
    fresh = situation.position == situation.match.terms.start and situation.roll is None and not situation.doubled
    on_roll = None if fresh else situation.turn
    return MatchStarted(t, situation.match, light, dark, situation.position, on_roll, situation.roll, situation.doubled)


def _actions(game: Game) -> Iterator[formats.Turn | formats.CubeTurn]:
    """A game's entries as a match file holds them.

    A file calls any play illegal that its roll does not allow, so an impossible play that is nobody's fault goes
    without its roll.
    """
    known = True
    for entry in game.entries:
        if isinstance(entry, CubeCall):
            yield formats.CubeTurn(entry.side, entry.action)
            continue
        if entry.placed:
            judged = entry.illegal in (Illegal.OPEN, Illegal.STOOD) or (known and entry.legal)
            yield formats.Turn(entry.side, entry.roll if judged else None, entry.after)
        else:
            yield formats.Turn(entry.side, entry.roll, None, entry.written)
        known = entry.placed
    if game.outcome and game.outcome.unplayed:
        yield formats.Turn(game.on_roll or game.outcome.winner.opponent, game.outcome.unplayed, None)


def _game_json(game: Game) -> Json:
    outcome = game.outcome
    return {
        "winner": outcome and outcome.winner,
        "points": outcome and outcome.points,
        "ending": outcome and outcome.ending,
        "unsure": bool(outcome and outcome.unsure),
        "turns": [_entry_json(entry) for entry in game.entries],
    }


def _entry_json(entry: Entry) -> Json:
    head = {"t": round(entry.t, 1), "player": entry.side}
    notes = {"unsure": entry.unsure, "doubts": list(entry.doubts), "inferred": list(entry.inferred)}
    if isinstance(entry, CubeCall):
        return {**head, "cube": entry.action, **notes}
    fault = entry.fault
    return {
        **head,
        "roll": roll_json(entry.roll),
        "play": entry.play,
        "after": position_json(entry.after) if entry.placed else None,
        "illegal": Illegal.STOOD if entry.illegal is Illegal.OPEN else entry.illegal,
        "reason": fault and fault.reason,
        "seen_roll": roll_json(entry.seen_roll or entry.roll),
        **notes,
    }


def roll_json(roll: Roll | None) -> list[int] | None:
    return [roll.high, roll.low] if roll else None


def position_json(position: Position) -> Json:
    return {"light": list(position.light), "dark": list(position.dark)}
