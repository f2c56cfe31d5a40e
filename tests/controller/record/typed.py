"""Matches written out as players would, for tests of editing."""

from dataclasses import replace
from functools import reduce

from controller.formats.mat_row import read_hops
from controller.library.conversion import events_of
from controller.match import events as ev
from controller.match.conflicts import next_to_act, played_out
from controller.match.edits import edit
from controller.match.orders import CorrectOutcome
from controller.match.state import apply, fold
from controller.match.turns import CubeCall, Turn
from controller.rules import CubeAction, Match, Roll, Side, Terms, Win, judge_hops
from tests.controller.formats.records import random_record
from vision.profile import Seating

PLAYS = [
    "31 8/5 6/5",
    "42 8/4 6/4",
    "61 13/7 8/7",
    "32 24/21 13/11",
    "53 8/3 6/3",
    "43 13/9 13/10",
    "21 13/11 6/5",
    "61 13/7 8/7",
    "52 13/8 13/11",
    "54 10/5 9/5",
]


def played(*games, length=5, **started):
    """Each game is a list such as `["31 8/5 6/5", "double", "drop"]`. Light begins, and a turn takes ten seconds."""
    events = [ev.MatchStarted(0.0, Match(Terms(length)), "Ann", "Bob", **started)]
    state, t = fold(events), 0.0

    def add(event):
        nonlocal state
        events.append(event)
        state = apply(state, event)

    for game in games:
        add(ev.GameStarted(t := t + 30, Seating(False, False)))
        for words in game:
            t, side, before = t + 10, next_to_act(state.game) or Side.LIGHT, state.position
            if words.isalpha():
                add(ev.Cubed(t, CubeCall(t, side, CubeAction(words), pictures=(t,))))
            else:
                roll = Roll(int(words[0]), int(words[1]))
                after = judge_hops(before, side, roll, read_hops(words[2:])).after
                add(ev.Played(t, Turn(t, side, roll, before, after, pictures=(t - 5, t)).judged()))
        if outcome := played_out(state.game):
            add(ev.GameEnded(t, len(state.past), outcome))
    return events


def with_turn(events, index, **changes):
    """The same events, with one turn of the first game recorded otherwise."""
    place = [at for at, event in enumerate(events) if isinstance(event, ev.Played)][index]
    return [*events[:place], replace(events[place], turn=replace(events[place].turn, **changes)), *events[place + 1 :]]


def edited(events, *commands):
    return reduce(lambda so_far, command: [*so_far, *edit(fold(so_far), command, so_far[-1].t)], commands, events)


def with_corrected_result(ending, *, other_winner):
    """A money session. A person has given a game that ended so to the loser, or made it a backgammon."""
    record = random_record(3, Terms(beavers=True), games=8, errors=0)
    index, game = next(each for each in enumerate(record.games) if each[1].result.ending is ending)
    winner = game.result.winner
    change = (winner.opponent, Win.SINGLE) if other_winner else (winner, Win.BACKGAMMON)
    return edited(events_of(record, "session"), CorrectOutcome(index, *change))
