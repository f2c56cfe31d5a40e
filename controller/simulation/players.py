"""Virtual players: plausible rather than strong, and now and then mistaken."""

from dataclasses import replace
from random import Random

from controller.match.conflicts import played_out
from controller.match.resignation import conceded
from controller.match.state import Game
from controller.match.turns import CubeCall, Entry, Illegal, Outcome, Turn
from controller.rules import (
    BAR,
    OFF,
    OPENING,
    CubeAction,
    Ending,
    Match,
    Move,
    Position,
    Roll,
    Side,
    Terms,
    Win,
    legal_plays,
    moved,
)
from controller.simulation.mistakes import misplayed
from controller.simulation.script import Script

MONEY_GAMES = 3
LEFT_STANDING = 0.4
"""The share of illegal plays that the opponent overlooks."""
DOUBLING_LEAD = 0.15
DROPPING_LEAD = 0.3
"""The leads at which players double and drop, as shares of the leader's pip count."""
NOISE = 1.5
"""The noise on the worth of a play, in blots."""
MISPLACED = ([Move(6, 8)] * 2, [Move(8, 7)] * 3, [Move(13, 8)])
"""Wrong set-ups: the three and the five swapped, a row one point out, and a miscount."""


def play_match(seed: int, length: int, errors: float = 0.04, wrong_set_ups: float = 0.0, whims: float = 0.0) -> Script:
    """The shares are of the plays, of the games after the first, and of the choices that go against the pips.

    A money session has three games.
    """
    luck = Random(seed)
    match = Match.starting(Terms(length))
    games: list[Game] = []
    while match.winner is None and (length or len(games) < MONEY_GAMES):
        start = _set_up_wrongly(luck) if games and wrong_set_ups and luck.random() < wrong_set_ups else OPENING
        games.append(game := _play_game(Game(match, start, begun=True), errors, whims, luck))
        assert game.outcome is not None
        match = match.after_game(game.outcome.winner, game.outcome.points)
    return Script(tuple(games))


def short_game() -> Script:
    """An opening blitz with a miscount that is put right, then a double and a drop."""
    light, dark = Side
    plays = [
        (light, Roll(3, 1), [Move(8, 5), Move(6, 5)], None),
        (dark, Roll(6, 2), [Move(24, 18), Move(13, 11)], None),
        (light, Roll(6, 1), [Move(13, 7, hit=True), Move(8, 7)], None),
        (dark, Roll(4, 3), [Move(BAR, 21), Move(13, 10)], [Move(BAR, 21), Move(13, 8)]),
        (light, Roll(2, 2), [Move(6, 4, hit=True), Move(6, 4), Move(13, 11), Move(13, 11)], None),
        (dark, Roll(6, 5), [], None),
    ]
    game = Game(Match.starting(Terms(3)), begun=True)
    for side, roll, moves, slip in plays:
        before = game.position
        attempt = moved(before, side, slip) if slip else None
        turn = Turn(0.0, side, roll, before, moved(before, side, moves), Illegal.CORRECTED if slip else None, attempt)
        game = _then(game, turn)
    return Script((_dropped(game, light),))


def _then(game: Game, *entries: Entry) -> Game:
    return replace(game, entries=(*game.entries, *entries))


def _dropped(game: Game, doubler: Side) -> Game:
    game = _then(game, CubeCall(0.0, doubler, CubeAction.DOUBLE), CubeCall(0.0, doubler.opponent, CubeAction.DROP))
    return replace(game, outcome=Outcome(doubler, game.match.points(Win.SINGLE), Ending.DROP))


def _set_up_wrongly(luck: Random) -> Position:
    return moved(OPENING, luck.choice(list(Side)), luck.choice(MISPLACED))


def _play_game(game: Game, errors: float, whims: float, luck: Random) -> Game:
    while not game.position.winner:
        side, position = game.on_roll or luck.choice(list(Side)), game.position
        lead = position.pips(side.opponent) / position.pips(side) - 1
        may_double = game.entries and not game.match.double_fault(side) and not position.closed_out(side)
        whim = whims > 0 and luck.random() < whims
        if may_double and (whim or lead > DOUBLING_LEAD) and luck.random() < (0.02 if position.at(side, BAR) else 0.25):
            if lead > DROPPING_LEAD or (whim and luck.random() < 0.5):
                return _dropped(game, side)
            game = _then(game, CubeCall(0.0, side, CubeAction.DOUBLE), CubeCall(0.0, side.opponent, CubeAction.TAKE))
        elif not position.contact and position.at(side, OFF) and lead < -0.7 and luck.random() < 0.5:
            return replace(game, outcome=replace(conceded(game), unsure=False))
        game = _then(game, some_turn(position, side, not game.entries, errors, luck, whim=whim))
    return replace(game, outcome=played_out(game))


def some_turn(before: Position, side: Side, opening: bool, errors: float, luck: Random, *, whim: bool = False) -> Turn:
    """A roll and a fair play for it, on a whim any play, or with the chance `errors` an illegal one."""
    if before.closed_out(side):
        return Turn(0.0, side, None, before, before)
    roll = Roll(*luck.sample(range(1, 7), 2)) if opening else Roll(luck.randint(1, 6), luck.randint(1, 6))
    plays = legal_plays(before, side, roll)
    if not plays:
        return Turn(0.0, side, roll, before, before)
    play = max(plays, key=lambda play: _worth(play.after, side) * (not whim) + luck.uniform(0, NOISE))
    wrong = misplayed(before, side, roll, play, luck) if luck.random() < errors else None
    if wrong is None:
        return Turn(0.0, side, roll, before, play.after)
    if wrong.fault is None and luck.random() < LEFT_STANDING:
        return Turn(0.0, side, roll, before, wrong, Illegal.STOOD, wrong)
    return Turn(0.0, side, roll, before, play.after, Illegal.CORRECTED, wrong)


def _worth(position: Position, side: Side) -> float:
    own = position.of(side)
    outside = sum(count * (point - 6) for point, count in enumerate(own, 1) if point > 6)
    if not position.contact:
        return 3 * position.at(side, OFF) - outside
    points = sum(2 if 4 <= point <= 7 else 1 for point, count in enumerate(own, 1) if count > 1 and point > 2)
    rear = sum(count for count in own[18:])
    return points - own.count(1) - 0.4 * rear + 2 * position.at(side.opponent, BAR) + position.at(side, OFF)
