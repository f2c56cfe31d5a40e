"""Random matches with everything that a file must be able to hold."""

import random

from controller.formats import CubeTurn, GameRecord, MatchRecord, Result, Turn
from controller.rules import (
    BAR,
    OFF,
    OPENING,
    ROLLS,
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
    win_kind,
)
from tests.controller.rules.positions import hops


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


def forgotten_hit():
    """Light lands on a blot and leaves it. Two legal turns later the blot moves on, and play is normal again."""
    position = moved(OPENING, Side.DARK, hops("24/20 24/23"))
    turns = [Turn(Side.DARK, Roll(4, 1), position)]
    for roll, play in [(31, "8/5 6/5"), (61, "13/7 8/7"), (42, "8/4 6/4"), (65, "20/9"), (53, "13/8 13/10")]:
        side = turns[-1].side.opponent
        own = moved(position, side, hops(play)).of(side)
        position = Position.seen_by(side, own, position.of(side.opponent))
        turns.append(Turn(side, Roll(*divmod(roll, 10)), position))
    return GameRecord(Match(Terms(7)), tuple(turns), Result(Side.LIGHT, 1, Ending.RESIGNATION))


def unruly_record(seed, terms):
    """Short games full of trouble: every kind of illegal play, unseen turns, and plays that are not known."""
    chance, match, games = random.Random(seed), Match.starting(terms), []
    while not match.winner and len(games) < 3:
        games.append(_unruly_game(chance, match))
        if result := games[-1].result:
            match = match.after_game(result.winner, result.points)
    return MatchRecord(terms, "Ann", "Bob", tuple(games))


def _unruly_game(chance, opening):
    match, position, side, actions, known = opening, opening.terms.start, chance.choice(list(Side)), [], True
    for _ in range(chance.randint(5, 25)):
        if actions and not match.double_fault(side) and chance.random() < 0.1:
            actions += [CubeTurn(side, CubeAction.DOUBLE), CubeTurn(side.opponent, CubeAction.TAKE)]
            match = match.after_take(side.opponent)
        roll = chance.choice(ROLLS)
        play = chance.choice(legal_plays(position, side, roll) or [None])
        after, luck = play.after if play else position, chance.random()
        if luck < 0.25:
            after = chance.choice(_misplays(chance, position, side, after))
            turn = Turn(side, roll, after)
        elif luck < 0.31:
            after = chance.choice([position, after])
            turn = Turn(side, None, after)
        elif luck < 0.35 and play:
            turn = Turn(side, chance.choice([roll, roll, None]), None)
        else:
            plain = tuple(Move(move.start, move.end) for move in play.moves) if play else ()
            turn = Turn(side, roll, after) if known else Turn(side, roll, None, plain)
        actions.append(turn)
        position, side, known = after, side.opponent, turn.after is not None
    while isinstance(last := actions[-1], Turn) and not last.after and not last.hops and len(actions) > 1:
        actions.pop()  # A file cannot tell a blank in a game's last cells from a resignation.
    result = Result(chance.choice(list(Side)), match.points(Win.SINGLE), Ending.RESIGNATION)
    return GameRecord(opening, tuple(actions), result if chance.random() < 0.8 else None, opening.terms.start)


def _misplays(chance, position, side, legal):
    def anywhere(mover):
        start = chance.choice([point for point in range(1, BAR + 1) if position.at(mover, point)])
        own = list(position.of(mover))
        own[start - 1] -= 1
        if end := chance.randint(OFF, BAR):
            own[end - 1] += 1
        return Position.seen_by(mover, tuple(own), position.of(mover.opponent))

    unhit = Position.seen_by(side, legal.of(side), position.of(side.opponent))
    return [position, unhit, unhit, anywhere(side), anywhere(side), anywhere(side.opponent)]


def _misplayed(chance, position, side):
    start = chance.choice([point for point in range(1, BAR + 1) if position.at(side, point)])
    end = chance.choice([point for point in range(1, BAR) if not position.at(side.opponent, BAR - point)])
    return moved(position, side, [Move(start, end)])
