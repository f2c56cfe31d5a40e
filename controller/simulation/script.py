"""A match to be acted out. It is also the truth against which the referee's record is marked."""

from __future__ import annotations

from dataclasses import dataclass

from controller import formats
from controller.match.events import MatchStarted
from controller.match.state import Game, MatchState
from controller.match.turns import CubeCall, Entry, Outcome, Turn
from controller.rules import OPENING


@dataclass(frozen=True, slots=True)
class Script:
    """A turn that is `Illegal.CORRECTED` is acted with its `attempt` first. Times are not used."""

    games: tuple[Game, ...]
    light: str = "Light"
    dark: str = "Dark"

    @property
    def started(self) -> MatchStarted:
        """All that the table is told."""
        first = self.games[0]
        return MatchStarted(0.0, first.opening, self.light, self.dark, first.start, first.first)

    @property
    def truth(self) -> MatchState:
        last = self.games[-1]
        if last.outcome is None:
            return MatchState(self.light, self.dark, self.games[:-1], last)
        final = last.opening.after_game(last.outcome.winner, last.outcome.points)
        return MatchState(self.light, self.dark, self.games, Game(final))


def script_of(record: formats.MatchRecord) -> Script:
    """Games without a play, such as forfeits, leave nothing to see. Raises ValueError if no game has one."""
    games = tuple(game for game in map(_game, record.games) if game.last_turn)
    if not games:
        raise ValueError("the match has no plays")
    return Script(games, record.light, record.dark)


def _game(record: formats.GameRecord) -> Game:
    entries: list[Entry] = []
    position = record.start
    for action in record.actions:
        if isinstance(action, formats.CubeTurn):
            entries.append(CubeCall(0.0, action.side, action.action))
        elif action.after is not None:
            turn = Turn(0.0, action.side, action.roll, position, action.after)
            entries.append(turn.judged())
            position = action.after
    result = record.result
    outcome = Outcome(result.winner, result.points, result.ending) if result else None
    first = entries[0].side if entries and record.start != OPENING else None
    return Game(record.match, record.start, first, tuple(entries), outcome, begun=True)
