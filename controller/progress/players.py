"""One player's matches, ratings and blunders, gathered from the store."""

from collections.abc import Iterable
from dataclasses import dataclass

from controller.formats import write_xgid
from controller.formats.analysis import ErrorRates
from controller.library.names import player_key
from controller.library.summary import Summary
from controller.progress.rating import GamePhase, PastBlunder, Rating
from controller.progress.store import ProgressStore
from controller.rules import Side


@dataclass(frozen=True, slots=True)
class PlayerMatch:
    match: Summary
    side: Side
    games: tuple[ErrorRates, ...]
    """The player's errors in those that have been analysed."""
    unanalysed: tuple[str, ...]
    """The keys of the games that the rating does not cover yet."""

    @property
    def rating(self) -> Rating:
        return Rating.of(self.games)

    @property
    def opponent(self) -> str:
        return self.match.name(self.side.opponent)

    @property
    def score(self) -> tuple[int, int]:
        """The player's points first."""
        return self.match.score.of(self.side), self.match.score.of(self.side.opponent)

    @property
    def won(self) -> bool | None:
        """True if the player won. None for a match that nobody has won, and for single games."""
        winner = self.match.winner
        return winner is self.side if winner else None


@dataclass(frozen=True, slots=True)
class PlayerBlunder:
    blunder: PastBlunder
    match: PlayerMatch
    game: int
    """The number of the game in its match, counted from 1."""

    @property
    def xgid(self) -> str:
        return write_xgid(self.blunder.situation)


@dataclass(frozen=True, slots=True)
class PlayerProgress:
    name: str
    """The player's name as it was last written."""
    rating: Rating
    matches: tuple[PlayerMatch, ...]
    """The player's matches, oldest first."""
    blunders: tuple[PlayerBlunder, ...]
    """The player's blunders, worst first."""
    phases: dict[GamePhase, Rating]

    @property
    def wins(self) -> int:
        return sum(match.won is True for match in self.matches)

    @property
    def losses(self) -> int:
        return sum(match.won is False for match in self.matches)

    @property
    def weakest(self) -> tuple[GamePhase, float] | None:
        """The phase in which most equity was lost, and its share of all that was."""
        lost = {phase: (rating.overall or 0.0) * rating.decisions for phase, rating in self.phases.items()}
        phase = max(lost, key=lambda each: lost[each])
        return (phase, lost[phase] / sum(lost.values())) if lost[phase] else None

    @property
    def unanalysed(self) -> list[str]:
        return [key for match in self.matches for key in match.unanalysed]


def player_names(matches: Iterable[Summary]) -> dict[str, int]:
    """Each named player's number of matches, whoever played last first."""
    players: dict[str, tuple[str, int]] = {}
    for match in matches:
        for key, name in dict(zip(match.players, (match.light, match.dark), strict=True)).items():
            players[key] = name, players.pop(key, ("", 0))[1] + 1
    players.pop("", None)
    return dict(reversed(players.values()))


def matches_of(name: str, matches: Iterable[Summary]) -> list[tuple[Summary, Side]]:
    """A player's matches, each with the side that they had. Somebody who played both counts as light."""
    key = player_key(name)
    own = (match for match in matches if key and key in match.players)
    return [(match, Side.LIGHT if match.players[0] == key else Side.DARK) for match in own]


def fresh_progress(store: ProgressStore, name: str) -> PlayerProgress | None:
    """A player's progress, after replaying the matches that have changed. A table's loop cannot wait for that."""
    store.catalogue.refresh()
    store.find_keys([match for match, _ in matches_of(name, store.matches())])
    return player_progress(store, name)


def player_progress(store: ProgressStore, name: str) -> PlayerProgress | None:
    """A player's progress as far as it is stored, or None if no match has such a player."""
    own = matches_of(name, store.matches())
    if not own:
        return None
    game_keys = store.game_keys([match for match, _ in own])
    errors = store.errors([key for keys in game_keys.values() for key in keys])
    matches, blunders, all_rates, by_phase = [], [], [], []
    for match, side in own:
        keys = game_keys.get(match.number, ())
        games = {number: errors[key] for number, key in enumerate(keys, 1) if key in errors}
        rates = [game.of(side) for game in games.values()]
        played = PlayerMatch(match, side, tuple(rates), tuple(key for key in keys if key not in errors))
        matches.append(played)
        all_rates += rates
        by_phase += [game.phases.get(side, {}) for game in games.values()]
        for number, game in games.items():
            blunders += [PlayerBlunder(blunder, played, number) for blunder in game.blunders if blunder.side is side]
    blunders.sort(key=lambda each: -each.blunder.loss)
    newest, side = own[-1]
    phases = {phase: Rating.of(game[phase] for game in by_phase if phase in game) for phase in GamePhase}
    return PlayerProgress(newest.name(side), Rating.of(all_rates), tuple(matches), tuple(blunders), phases)
