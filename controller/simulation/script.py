"""A match to be acted out. It is also the truth against which the referee's record is marked."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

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

    def joined_at(self, index: int) -> Script:
        """The same match from a turn of its first game on: the last one up to that entry that follows another."""
        game = self.games[0]
        pairs = enumerate(pairwise(game.entries[: index + 1]), 1)
        index = max(
            (at for at, pair in pairs if all(isinstance(each, Turn) and not each.illegal for each in pair)), default=0
        )
        so_far = replace(game, entries=game.entries[:index], outcome=None)
        rest = Game(so_far.match, so_far.position, so_far.on_roll, game.entries[index:], game.outcome, begun=True)
        return replace(self, games=(rest, *self.games[1:]))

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
    """The game as far as its positions are known."""
    entries: list[Entry] = []
    position, result = record.start, record.result
    for action in record.actions:
        if isinstance(action, formats.CubeTurn):
            entries.append(CubeCall(0.0, action.side, action.action))
        elif action.after is None:
            result = None
            break
        else:
            turn = Turn(0.0, action.side, action.roll, position, action.after)
            entries.append(turn.judged())
            position = action.after
    outcome = Outcome(result.winner, result.points, result.ending) if result else None
    first = entries[0].side if entries and record.start != OPENING else None
    return Game(record.match, record.start, first, tuple(entries), outcome, begun=True)
