import json
import re
from dataclasses import replace

from controller.feedback.language import language
from controller.formats import replay_text
from controller.match import events as ev
from controller.match import orders
from controller.match.codec import decode, encode
from controller.match.state import fold
from controller.match.turns import Doubt, Illegal
from controller.record.export import render
from controller.record.story import findings, tell
from controller.rules import OPENING, Roll, Side, Win
from controller.web.matches.frozen import frozen_page
from tests.controller.record.happenings import eventful_match
from tests.controller.record.typed import PLAYS, edited, played, with_turn

ENGLISH = language()
SHORT = [*PLAYS[:4], "double", "drop"]


def counts(events):
    return {label: count for label, _, count in findings(fold(events), ENGLISH) if count}


def asides(events):
    """For each game, the rows that are not turns."""
    chapters = tell(events, ENGLISH)[1]
    return [[" ".join([m.text, *m.notes]) for m in chapter.moments if m.action is None] for chapter in chapters]


def verdicts(events):
    """The turns that the report, and then the .mat, call illegal."""
    stood = re.findall(r"Illegal play, which stood", frozen_page(events, None, ENGLISH).partition("<noscript>")[2])
    return len(stood), len(replay_text(render(".mat", events)).illegal)


def doubtful_and_impossible():
    return with_turn(played(PLAYS[:2]), 1, roll=Roll(4, 3), doubts=(Doubt.LEGALITY,))


def test_an_impossible_turn_that_a_person_confirms_is_illegal_in_report_and_match_file():
    assert verdicts(edited(doubtful_and_impossible(), orders.CorrectTurn(0, 1))) == (1, 1)


def test_so_is_one_that_was_confirmed_with_the_first_release():
    events = doubtful_and_impossible()
    confirmed = replace(events[-1].turn, doubts=(), by_hand=True)
    turn = json.loads(encode(ev.Played(events[-1].t, confirmed)))["turn"]
    stored = {"version": 1, "event": "Revised", "t": events[-1].t, "game": 0, "start": 1, "stop": 2, "entries": [turn]}
    assert verdicts([*events, decode(json.dumps(stored))]) == (1, 1)


def test_a_turn_that_is_only_doubtful_or_no_longer_fits_is_illegal_in_neither():
    assert verdicts(doubtful_and_impossible()) == (0, 0)
    assert verdicts(edited(played(PLAYS), orders.ReplaceEntries(0, 2, 4))) == (0, 0)


def test_a_confirmed_turn_with_no_roll_is_not_called_legal():
    events = edited(with_turn(played(PLAYS[:2]), 1, roll=None, doubts=(Doubt.MISSED,)), orders.CorrectTurn(0, 1))
    assert tell(events, ENGLISH)[1][0].moments[1].verdict == "The roll of this turn is not known."
    assert verdicts(events) == (0, 0)


def test_slips_that_were_mended_count_neither_as_illegal_nor_as_unsure():
    tried = ev.Flagged(15, ev.Breach.MISPLAY, Side.DARK, position=OPENING)
    assert counts([*eventful_match(), tried]) == {
        "Turns": 7,
        "Slips put right": 1,
        "Other faults": 1,
        "Unsure": 2,
        "Rulings": 2,
    }


def test_a_misread_roll_that_was_corrected_leaves_no_fault():
    events = with_turn(played(PLAYS[:2]), 1, roll=Roll(4, 3), illegal=Illegal.STOOD)
    assert counts(edited(events, orders.CorrectTurn(0, 1, Roll(4, 2)))) == {"Turns": 2}


def test_a_dismissed_flag_is_told_but_not_counted():
    events = edited([*played(PLAYS[:2]), ev.Flagged(60, ev.Breach.PREMATURE_ROLL)], orders.DismissFlag(0))
    assert counts(events) == {"Turns": 2}
    assert asides(events)[0][0].endswith("A person dismissed this as a false alarm.")


def test_a_flag_that_the_referee_withdrew_is_not_told():
    events = [*played(PLAYS[:2]), ev.Flagged(60, ev.Breach.PREMATURE_ROLL), ev.FlagWithdrawn(61, 0)]
    assert (counts(events), asides(events)) == ({"Turns": 2}, [[]])


def test_corrections_are_filed_under_the_game_that_they_correct():
    change = orders.CorrectTurn(0, 3, Roll(5, 1))
    events = edited(played(SHORT, SHORT, SHORT), change, orders.CorrectOutcome(1, Side.DARK, Win.SINGLE))
    expected = [
        ["A person corrected the record. It had said: Bob 32: 24/21 13/11"],
        ["The result of game 2 is corrected. Bob wins 1 point by resignation."],
        [],
    ]
    assert asides(events) == expected
    assert asides(edited(events, orders.UndoEdit())) == [expected[0], [], []]
    assert asides(edited(events, orders.UndoEdit(), orders.Redo())) == expected
    assert asides(edited(events, orders.MergeGames(0))) == [expected[0] + expected[1], []]
