"""Somebody gives an order, and the players go on as if nobody had."""

from controller.match import orders
from controller.match.state import fold
from controller.referee.options import HOME
from tests.controller.referee.scenes import DARK, LIGHT, Club

PLAYS = (("61", "13/7 8/7"), ("52", "13/8 13/11"), ("43", "24/20 13/10"), ("63", "24/15"), ("21", "13/10"))


def played(club, turns):
    for index in turns:
        club.turn(DARK if index % 2 else LIGHT, *PLAYS[index])
    return club


def record(club):
    assert fold(club.events) == club.state
    return [(turn.side, turn.roll, turn.after, turn.illegal) for turn in club.entries], club.breaches


def undisturbed():
    return record(played(Club(HOME).opened(), range(5)))


def test_letting_the_board_stand_after_an_undo_that_nobody_heeded_keeps_both_plays_legal():
    club = played(played(Club(HOME).opened(), range(2)).obey(orders.Undo()), [2]).obey(orders.AcceptBoard())
    assert record(played(club, (3, 4))) == undisturbed()


def test_turns_that_were_undone_and_never_taken_back_return_when_play_goes_on():
    club = played(Club(HOME).opened(), range(2)).obey(orders.Undo()).obey(orders.Undo())
    assert record(played(club, (2, 3, 4))) == undisturbed()


def test_a_position_that_is_saved_unchanged_a_turn_later_changes_nothing():
    club = played(Club(HOME).opened(), range(2))
    opened_with = club.state.position
    played(club, [2]).throw(DARK, 6, 3).obey(orders.SetPosition(opened_with)).move(DARK, "24/15").lift()
    assert record(played(club, [4])) == undisturbed()


def test_a_play_that_is_undone_and_put_back_may_be_made_again():
    club = played(Club(HOME).opened(), range(2)).obey(orders.Undo()).move(DARK, "8/13 11/13", wait=1)
    assert club.move(DARK, "13/8 13/11", wait=4).progress.stage.complete
