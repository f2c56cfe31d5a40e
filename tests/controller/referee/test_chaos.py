"""Whatever people do at the table, in whatever order, the record stays whole."""

from itertools import pairwise
from random import Random

import pytest

from controller import formats
from controller.match import orders
from controller.match.events import Ruling
from controller.match.state import fold
from controller.match.transcript import as_json, as_record
from controller.match.turns import Doubt, Illegal, Turn
from controller.referee.options import HOME, RECORDING, TOURNAMENT
from controller.rules import OPENING, ROLLS, Move, Score, Side, Win, legal_plays, moved
from tests.controller.referee.scenes import Club, position

ENDING = position({3: 2, 1: 2}, {24: 1, 6: 2, 2: 2})


def any_command(club, luck):
    side, index = luck.choice([*Side]), luck.randint(0, len(club.entries))
    return luck.choice(
        [
            orders.EndTurn(luck.choice([side, None])),
            orders.SetDice(luck.choice(ROLLS), luck.choice([side, None])),
            orders.Undo(),
            orders.AcceptBoard(),
            orders.SetPosition(luck.choice([club.board, OPENING])),
            orders.Double(luck.choice([side, None])),
            luck.choice([orders.Take(), orders.Drop(), orders.Beaver()]),
            luck.choice([orders.Resign(side, luck.choice([*Win])), orders.CorrectOutcome(0, side)]),
            orders.CorrectTurn(luck.randint(0, 1), index, luck.choice([None, *ROLLS]), luck.choice([None, club.board])),
            orders.Rule(luck.choice([*Ruling][:-1]), side=side, index=index, score=Score(1, 2)),
        ]
    )


def do_something(club, luck):
    side, what = club.progress.side or luck.choice([*Side]), luck.random()
    if what < 0.35:
        roll = luck.choice(ROLLS)
        club.throw(side, roll.high, roll.low, flat=luck.choice([1, 1, 1, 0.1]))
        if plays := legal_plays(club.board, side, roll):
            club.board = luck.choice(plays).after
        club.wait(luck.choice([0.2, 1]))
    elif what < 0.55:
        club.lift(luck.choice([0.2, 1, 3.2]))
    elif what < 0.65:
        side = luck.choice([*Side])
        start = luck.choice([point for point in range(26) if club.board.at(side, point) > 0])
        club.board = moved(club.board, side, [Move(start, luck.randint(0, 25))])
        club.wait(luck.choice([0.2, 3.4]))
    elif what < 0.7:
        club.hidden = set(luck.sample(range(25), luck.choice([0, 0, 3, 25])))
    elif what < 0.76:
        luck.choice([club.offer, club.drop, lambda: club.take(side, luck.choice([2, 4]))])()
    elif what < 0.8:
        club.set_up(luck.choice([OPENING, club.state.position]))
    elif what < 0.82:
        club.resumed()
    else:
        state = club.state
        try:
            club.obey(any_command(club, luck))
        except orders.Refused:
            assert club.state is state


@pytest.mark.parametrize("seed", range(4))
def test_the_record_stays_whole(seed):
    luck = Random(seed)
    options = luck.choice([HOME, TOURNAMENT, RECORDING])
    club = Club(options, ENDING, Side.LIGHT) if seed % 3 == 0 else Club(options)
    for _ in range(60):
        do_something(club, luck)
    state = club.finish().state
    assert fold(club.events) == state
    for game in state.games:
        turns = [entry for entry in game.entries if isinstance(entry, Turn)]
        assert all(a.after == b.before and a.side is not b.side for a, b in pairwise(turns))
        assert all(turn.illegal is not Illegal.OPEN for turn in turns[:-1])
        for turn in turns:
            assert (
                turn.legal
                or turn.illegal in (Illegal.OPEN, Illegal.STOOD)
                or turn.by_hand
                or {Doubt.MISSED, Doubt.MISFIT} & set(turn.doubts)
            )
    assert len(as_json(state)["games"]) == len(as_record(state).games)
    formats.write_mat(as_record(state))
