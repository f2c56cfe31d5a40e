"""Random matches with everything that a file must be able to hold."""

import random

from controller.formats import CubeTurn, GameRecord, MatchRecord, Result, Turn
from controller.rules import (
    BAR,
    OPENING,
    ROLLS,
    CubeAction,
    Ending,
    Match,
    Move,
    Side,
    Win,
    legal_plays,
    moved,
    win_kind,
)


def random_record(seed, terms, *, games=6, errors=0.02, names=("Ann", "Bob")):
    chance, match, played = random.Random(seed), Match.starting(terms), []
    while not match.winner and len(played) < games:
        played.append(_game(chance, match, errors))
        match = match.after_game(played[-1].result.winner, played[-1].result.points)
    return MatchRecord(terms, *names, tuple(played))


def _game(chance, opening, errors):
    match, position, side, actions = opening, OPENING, chance.choice(list(Side)), []

    def ended(winner, win, ending):
        return GameRecord(opening, tuple(actions), Result(winner, match.points(win), ending))

    while not position.winner:
        if actions and not match.double_fault(side) and chance.random() < 0.02:
            answers = [CubeAction.TAKE, CubeAction.DROP] + [CubeAction.BEAVER] * 3 * (not match.beaver_fault())
            calls = [CubeTurn(side, CubeAction.DOUBLE), CubeTurn(side.opponent, chance.choice(answers))]
            if calls[1].action is CubeAction.BEAVER and chance.random() < 0.5:
                calls.append(CubeTurn(side, CubeAction.RACCOON))
            actions += calls
            for call in calls:
                match = match.after_cube(call.side, call.action)
            if calls[1].action is CubeAction.DROP:
                return ended(side, Win.SINGLE, Ending.DROP)
        roll = chance.choice([roll for roll in ROLLS if actions or not roll.is_double])
        plays = [play.after for play in legal_plays(position, side, roll)]
        if len(plays) > 1 and len(actions) > 4 and chance.random() < 0.005:
            actions.append(Turn(side, roll, None))
            return ended(side.opponent, Win.SINGLE, Ending.RESIGNATION)
        after = min(plays or [position], key=lambda after: after.of(side).count(1) + chance.random())
        if len(actions) > 1 and chance.random() < errors:
            after = _misplayed(chance, position, side)
        actions.append(Turn(side, roll, after))
        position, side = after, side.opponent
    return ended(position.winner, win_kind(position, position.winner), Ending.BEAR_OFF)


def _misplayed(chance, position, side):
    start = chance.choice([point for point in range(1, BAR + 1) if position.at(side, point)])
    end = chance.choice([point for point in range(1, BAR) if not position.at(side.opponent, BAR - point)])
    return moved(position, side, [Move(start, end)])
