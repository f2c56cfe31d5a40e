"""A stored match's games as GNU Backgammon is given them, each with the key that its analysis is stored under."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from controller.engine.analysis import Episode, episodes
from controller.formats import CubeTurn, GameRecord, Situation, write_xgid
from controller.match.state import Game, MatchState
from controller.match.transcript import as_record
from controller.match.turns import Turn
from controller.rules import Position, Side


@dataclass(frozen=True)
class GameToAnalyse:
    game: GameRecord
    doubtful: frozenset[Position]
    """Positions around the turns of which the referee was unsure. Nobody is blamed for a decision in one."""

    @cached_property
    def episodes(self) -> tuple[tuple[str, Episode], ...]:
        """Each with the key of its evaluation."""
        return tuple((episode.key, episode) for episode in episodes(self.game))

    @cached_property
    def key(self) -> str:
        """A digest that changes with every correction that could change the analysis, and with nothing else."""
        game, terms = self.game, self.game.match.terms
        start = write_xgid(Situation(game.start, Side.LIGHT, None, game.match))
        sides = [str(action.side) for action in game.actions[:1]]
        facts = [start, terms.cube, terms.crawford, sides, _plays(game), sorted(map(tuple, self.doubtful))]
        return _digest([*facts, *_unrated_after(game)])


def games_to_analyse(state: MatchState) -> list[GameToAnalyse]:
    played = state.played_games
    return [GameToAnalyse(record, _doubtful(game)) for record, game in zip(as_record(state).games, played, strict=True)]


def _doubtful(game: Game) -> frozenset[Position]:
    doubtful: set[Position] = set()
    position = game.start
    for entry in game.entries:
        before, position = position, entry.after if isinstance(entry, Turn) else position
        if entry.unsure and (not isinstance(entry, Turn) or entry.placed):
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


def _unrated_after(game: GameRecord) -> list[int]:
    """The places of the turns that play goes on from although their board is not known, or is one that no game has."""
    turns = [(index, action) for index, action in enumerate(game.actions[:-1]) if not isinstance(action, CubeTurn)]
    return [index for index, turn in turns if turn.after is None or turn.after.fault]


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
