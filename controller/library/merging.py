"""What a second record of a match adds to the stored one: names, details, and play that came later."""

from collections.abc import Iterator
from dataclasses import astuple, replace

from controller.library.names import letters, mends, players_of
from controller.match import events as ev
from controller.match.details import MatchDetails
from controller.match.state import Game, MatchState
from controller.match.transcript import ruled_scores
from controller.match.turns import Entry, Turn
from controller.rules import Cube, Score, Side
from vision.profile import Seating


def colours_differ(one: MatchState, other: MatchState) -> bool:
    """True if the player who began has the light checkers in one record and the dark ones in the other."""
    first = {next((game.entries[0].side for game in state.games if game.entries), None) for state in (one, other)}
    return first == set(Side)


def best_names(kept: MatchState, other: MatchState, *, as_typed: bool = False) -> tuple[str, str]:
    """Light's and dark's names from `kept`, or from `other` where they are missing, garbled or stripped.

    With `as_typed`, a person gave the names in `kept`, so only missing ones are replaced.
    """
    own, theirs = (
        zip((state.light, state.dark), players_of(state.light, state.dark), strict=True) for state in (kept, other)
    )
    offered = list(theirs)[:: -1 if colours_differ(kept, other) else 1]
    light, dark = (
        new if named and (not was_named or (not as_typed and (mends(new, old) or _stripped(old, new)))) else old
        for (old, was_named), (new, named) in zip(own, offered, strict=True)
    )
    return light, dark


def _stripped(old: str, new: str) -> bool:
    """A .mat file cannot hold the brackets of "Ann (CZ)", and some other marks."""
    return letters(old) == letters(new) and set(old) - {" "} < set(new) - {" "}


def best_details(kept: MatchDetails, other: MatchDetails) -> MatchDetails:
    return MatchDetails(*(own or theirs for own, theirs in zip(astuple(kept), astuple(other), strict=True)))


def continuation(stored: MatchState, longer: MatchState, games_known: int, t: float) -> list[ev.Event] | None:
    """The events that add to a stored match what the longer record has after it. None if the two cannot be joined.

    `games_known` is how many of the longer record's games the stored one was made from. Nothing happens before `t`.
    """
    games = [game for game in longer.played_games if game.entries]
    ruled = ruled_scores(longer)
    if colours_differ(stored, longer):
        games, ruled = [_swapped(game) for game in games], {Score(*score[::-1]) for score in ruled}
    last, later, index = games[games_known - 1], games[games_known:], len(stored.past)
    events: list[ev.Event] = []
    if stored.game.entries:
        ends = [at + 1 for at, entry in enumerate(last.entries) if _same_action(entry, stored.game.entries[-1])]
        if not ends:
            return None
        end = min(ends, key=lambda end: abs(end - len(stored.game.entries)))
        events += _played(replace(last, entries=last.entries[end:]), index, t)
        index += 1
    for number, game in enumerate(later, index):
        begun = max(t, game.entries[0].t)
        events += [ev.SkippedTo(begun, game.opening)] * game.score_ruled
        events += [ev.ScoreSet(begun, game.opening.score)] * (game.score_ruled and game.opening.score in ruled)
        seating = stored.seating or Seating(light_on_top=False, home_on_left=False)
        events.append(ev.GameStarted(begun, seating, game.start, game.first, game.opening.cube))
        events += _played(game, number, t)
    return events


def _same_action(one: Entry, other: Entry) -> bool:
    if isinstance(one, Turn) and isinstance(other, Turn):
        return (one.side, one.after) == (other.side, other.after)
    return not (isinstance(one, Turn) or isinstance(other, Turn)) and (one.side, one.action) == (
        other.side,
        other.action,
    )


def _played(game: Game, number: int, t: float) -> Iterator[ev.Event]:
    for entry in game.entries:
        entry = replace(entry, t=(t := max(t, entry.t)))
        yield ev.Played(t, entry) if isinstance(entry, Turn) else ev.Cubed(t, entry)
    if game.outcome:
        yield ev.GameEnded(t, number, game.outcome)


def _swapped(game: Game) -> Game:
    cube, outcome = game.opening.cube, game.outcome
    opening = replace(
        game.opening, score=Score(*game.opening.score[::-1]), cube=Cube(cube.value, cube.owner and cube.owner.opponent)
    )
    return replace(
        game,
        opening=opening,
        start=game.start.swapped(),
        first=game.first and game.first.opponent,
        entries=tuple(map(_swapped_entry, game.entries)),
        outcome=outcome and replace(outcome, winner=outcome.winner.opponent),
    )


def _swapped_entry(entry: Entry) -> Entry:
    if isinstance(entry, Turn):
        attempt = entry.attempt and entry.attempt.swapped()
        entry = replace(entry, before=entry.before.swapped(), after=entry.after.swapped(), attempt=attempt)
    return replace(entry, side=entry.side.opponent)
