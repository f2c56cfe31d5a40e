"""The little that progress needs to know of a stored match, so that it need not be replayed for every page."""

import hashlib
import unicodedata
from dataclasses import dataclass
from datetime import date

from controller.formats import CubeTurn, GameRecord, Situation, write_xgid
from controller.library.journal import StoredMatch
from controller.match.state import Game, MatchState
from controller.match.transcript import as_record
from controller.match.turns import Turn
from controller.rules import Position, Score, Side

TELLING_PLAYS = 6
"""Two matches that were given up sooner than this can have the same plays by chance."""


@dataclass(frozen=True, slots=True)
class MatchSummary:
    day: date
    """On which it was played, or if that is not known, stored."""
    light: str
    dark: str
    length: int
    score: Score
    winner: Side | None
    fingerprint: str
    game_keys: tuple[str, ...]
    """One for each game: what its analysis is stored under. Empty for a match in which nothing was played."""

    def name(self, side: Side) -> str:
        return self.light if side is Side.LIGHT else self.dark


@dataclass(frozen=True, slots=True)
class GameToAnalyse:
    game: GameRecord
    doubtful: frozenset[Position]
    """Positions around the turns of which the referee was unsure. Nobody is blamed for a decision in one."""

    @property
    def key(self) -> str:
        """It changes with every correction that could change the analysis, and with nothing else."""
        game, terms = self.game, self.game.match.terms
        start = write_xgid(Situation(game.start, Side.LIGHT, None, game.match))
        sides = [str(action.side) for action in game.actions[:1]]
        return _digest([start, terms.cube, terms.crawford, sides, _plays(game), sorted(map(tuple, self.doubtful))])


def player_key(name: str) -> str:
    """Names that differ only in letter case, spacing or how an accent was typed belong to one player."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def summarise(match: StoredMatch) -> MatchSummary:
    state = match.state
    return MatchSummary(
        _day(match),
        state.light,
        state.dark,
        state.match.terms.length,
        state.match.capped_score,
        state.winner,
        fingerprint(state),
        tuple(game.key for game in games_to_analyse(state)),
    )


def games_to_analyse(state: MatchState) -> list[GameToAnalyse]:
    played = [game for game in state.games if game.entries or game.outcome]
    return [GameToAnalyse(record, _doubtful(game)) for record, game in zip(as_record(state).games, played, strict=True)]


def fingerprint(state: MatchState) -> str:
    """Equal for the same rolls and plays, whatever the file's format and whoever has which colour."""
    plays = [play for game in as_record(state).games for play in _plays(game)]
    if len(plays) >= TELLING_PLAYS:
        return _digest(plays)
    players = sorted((player_key(state.name(side)), state.match.capped_score.of(side)) for side in Side)
    return _digest([plays, players, state.match.terms.length, state.details.date])


def _day(match: StoredMatch) -> date:
    try:
        return date.fromisoformat(match.state.details.date)
    except ValueError:
        return match.started.date()


def _doubtful(game: Game) -> frozenset[Position]:
    doubtful: set[Position] = set()
    position = game.start
    for entry in game.entries:
        before, position = position, entry.after if isinstance(entry, Turn) else position
        if entry.unsure:
            doubtful |= {before, position}
    return frozenset(doubtful)


def _plays(game: GameRecord) -> list[object]:
    """Seen from each mover's side. A turn that moved nothing is left out, as some programs leave it out."""
    plays: list[object] = []
    position = game.start
    for action in game.actions:
        if isinstance(action, CubeTurn):
            plays.append(str(action.action))
        elif action.after and action.after != position:
            position = action.after
            plays.append((str(action.roll), position.of(action.side), position.of(action.side.opponent)))
    return plays


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
