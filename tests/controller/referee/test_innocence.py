"""Legal play never draws an accusation, however people think with their hands and whatever befalls the table."""

from dataclasses import replace
from random import Random

import pytest

from controller.match import orders
from controller.match.events import Breach, Played
from controller.match.state import fold
from controller.match.turns import Doubt, Illegal
from controller.referee.options import HOME, RECORDING, TOURNAMENT
from controller.referee.progress import Phase
from controller.rules import Cube, CubeAction, Roll
from controller.simulation.generator import Mishaps, Trial
from controller.simulation.manners import Manners
from controller.simulation.marking import false_accusations, mark
from controller.simulation.players import play_match
from controller.simulation.sighting import Eyesight
from controller.simulation.thinking import Fidgets
from tests.controller.referee.scenes import DARK, LIGHT, Club, die, position, short_of
from vision.observation import CubeSighting

CLOCKED = replace(TOURNAMENT, clocked=True)
TURNS = 16
UNMARKED = {
    6: "an opening play that goes unseen is missing, and its mark goes when the next turn is confirmed",
    22: "a last roll that goes unseen and cannot be played is missing and not marked",
}


def part_of_a_game(seed):
    """From the opening, the middle or the bear-off."""
    script = play_match(seed, 1, errors=0.0)
    entries = script.games[0].entries
    script = script.joined_at(start) if (start := seed % 3 * max(len(entries) - TURNS, 0) // 2) else script
    game = script.games[0]
    return replace(script, games=(replace(game, entries=game.entries[:TURNS], outcome=None),))


def accusations(events):
    return false_accusations(fold(events[:1]), (), events)


@pytest.mark.parametrize("seed", range(60))
def test_legal_play_never_draws_a_sure_accusation_whatever_is_ordered_meanwhile(seed, request):
    luck = Random(seed)
    manners = replace(Manners.thoughtful(seed), fidgets=Fidgets(*(luck.choice([0.0, 0.1, 0.5]) for _ in range(9))))
    mishaps = Mishaps(luck.choice([0.0, 0.0, 0.5]), luck.choice([0.0, 0.5, 2.0]), luck.choice([0.5, 3.0]))
    options, rate = luck.choice([HOME, TOURNAMENT, CLOCKED, RECORDING]), luck.choice([5, 5, 8, 30])
    trial = Trial(seed, part_of_a_game(seed), manners, Eyesight(0.002, 0.002, faint=0.03), options, mishaps, rate=rate)
    referee, events = trial.refereed()
    assert list(accusations(events)) == []
    assert fold(events) == referee.state
    if seed in UNMARKED:
        request.applymarker(short_of(UNMARKED[seed]))
    marks = mark(trial.script.truth, referee.state)
    assert (marks.silent_wrong, marks.right > 0) == (0, True)


def test_the_frame_rate_does_not_change_the_record():
    for rate in 5, 30:
        trial = Trial(3, part_of_a_game(3), Manners.thoughtful(3, 0.1), rate=rate)
        assert mark(trial.script.truth, trial.refereed()[0].state).right == TURNS


def test_the_check_would_notice_an_accusation():
    assert list(accusations(Club(TOURNAMENT).opened().turn(LIGHT, "52", "13/8 13/10").events))


HIT = position({13: 5, 8: 5, 6: 5}, {18: 1, 13: 5, 6: 9})
BEAR_OFF = position({6: 3, 5: 4, 2: 3}, {6: 5, 5: 5})


@pytest.mark.parametrize("options", [HOME, TOURNAMENT])
@pytest.mark.parametrize(
    ("start", "pause", "rest", "play"),
    [
        (HIT, (DARK, "18/bar"), (LIGHT, "13/7 8/7"), "13/7* 8/7"),
        (HIT, (LIGHT, "13/7 8/7"), (DARK, "18/bar"), "13/7* 8/7"),
        (HIT, (LIGHT, "13/off 6/off"), (LIGHT, "off/7* off/5"), "13/7* 6/5"),
        (BEAR_OFF, (LIGHT, "6/off 5/off 2/off"), (LIGHT, "off/4 off/2"), "6/off 5/4"),
    ],
    ids=["blot first", "hitter first", "two in the hand", "three in the hand in the bear-off"],
)
def test_work_in_progress_may_stand_for_a_minute(options, start, pause, rest, play):
    club = Club(options, start, LIGHT).throw(LIGHT, 6, 1).move(*pause).wait(60)
    assert (club.progress.phase, club.progress.fault) == (Phase.MOVE, None)
    last = club.move(*rest).lift().last
    assert (last.play, last.illegal, last.unsure, club.breaches) == (play, None, False, [])


@pytest.mark.parametrize("restarts", [1, 2])
def test_after_a_restart_the_mover_may_still_change_a_whole_play(restarts):
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7 8/7")
    for _ in range(restarts):
        club.resumed().wait(2)
    assert (club.progress.phase, club.progress.side, len(club.entries)) == (Phase.MOVE, LIGHT, 2)
    club.move(LIGHT, "7/13 7/8").move(LIGHT, "24/18 6/5").lift()
    assert [(turn.play, turn.illegal, turn.unsure) for turn in club.entries[2:]] == [("24/18 6/5", None, False)]
    assert club.breaches == []


@pytest.mark.parametrize("undos", [1, 2])
@pytest.mark.parametrize("bring_back", ["let it stand", "redo"])
def test_undone_plays_that_are_still_on_the_board_come_back(undos, bring_back):
    club = Club(HOME).opened()
    before = club.state
    for _ in range(undos):
        club.obey(orders.Undo()).wait(1)
    for command in [orders.Redo()] * undos if bring_back == "redo" else [orders.AcceptBoard()]:
        club.obey(command).wait(1)
    assert (club.state, club.progress.phase, club.progress.side) == (before, Phase.ROLL, LIGHT)


@pytest.mark.parametrize("again", ["button", "cube"])
def test_a_take_that_was_undone_can_be_made_again(again):
    club = Club(HOME).opened().offer().take(DARK).obey(orders.Undo()).wait(1)
    assert club.progress.phase is Phase.DOUBLED
    club.obey(orders.Take()) if again == "button" else club.offer().take(DARK)
    assert club.state.match.cube == Cube(2, DARK)


def test_a_blackout_leaves_doubts_and_blames_nobody():
    club = Club().opened().settled_in().throw(LIGHT, 6, 1)
    club.t, club.dice = club.t + 12, ()
    club.move(LIGHT, "13/7 8/7", wait=0).move(DARK, "13/2", wait=0).turn(LIGHT, "43", "13/6")
    club.turn(DARK, "21", "6/4 6/5")
    assert [turn.play for turn in club.entries[8:]] == ["13/7 8/7", "13/2", "13/6", "6/5 6/4"]
    assert [club.entries[index].unsure for index in (8, 9, 11)] == [False, True, False]
    assert club.breaches == []


@pytest.mark.parametrize("played", ["13/7", "13/7 8/7"])
def test_dice_that_are_unread_for_a_moment_do_not_end_the_turn(played):
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1).move(LIGHT, played).wait(3)
    dice, club.dice = club.dice, ()
    club.wait(0.6).dice = dice
    assert (club.wait(3).progress.phase, len(club.told(Played))) == (Phase.MOVE, 2)


@pytest.mark.parametrize("end", [Club.set_up, Club.finish])
def test_a_cube_that_is_unread_as_the_game_ends_is_no_sure_double(end):
    club = Club().opened()
    club.cube = None
    assert all(entry.unsure for entry in end(club.wait(2)).entries[2:])
    assert all(game.outcome.unsure for game in club.state.past)


def test_a_misplay_that_stays_is_flagged_once_even_across_a_restart():
    club = Club(HOME).opened().throw(LIGHT, 5, 2).move(LIGHT, "13/8 13/10").wait(10).resumed().wait(10)
    assert club.breaches == [Breach.MISPLAY]
    assert club.move(LIGHT, "10/11").lift().last.illegal is Illegal.CORRECTED


def test_a_checker_that_is_knocked_after_a_legal_play_convicts_nobody():
    club = Club(TOURNAMENT).opened().move(DARK, "6/7").wait(5).turn(LIGHT, "61", "13/7 8/7")
    assert list(accusations(club.events)) == []


def test_with_a_clock_only_the_button_ends_the_turn():
    club = Club(CLOCKED).opened().obey(orders.EndTurn(DARK)).throw(LIGHT, 6, 1).move(LIGHT, "13/7").lift(10)
    assert (club.move(LIGHT, "8/7").wait(5).progress.side, len(club.entries)) == (LIGHT, 2)
    assert (club.obey(orders.EndTurn(LIGHT)).last.play, club.last.illegal) == ("13/7 8/7", None)


def test_a_premature_double_stands_and_the_mover_may_finish():
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").offer().move(LIGHT, "8/7").lift(1.4)
    assert (club.progress.phase, club.progress.side) == (Phase.DOUBLED, LIGHT)
    assert (club.take(LIGHT).state.match.cube, club.entries[2].illegal) == (Cube(2, LIGHT), None)
    assert [(flag.breach, flag.side) for flag in club.state.flags] == [(Breach.PREMATURE_DOUBLE, DARK)]


@pytest.mark.parametrize("answer", [CubeAction.TAKE, CubeAction.DROP])
def test_a_doubler_who_rolls_before_the_answer_is_flagged_and_the_opponent_still_chooses(answer):
    club = Club(TOURNAMENT).opened().offer().throw(LIGHT, 6, 1).wait(3)
    assert (club.progress.phase, club.breaches) == (Phase.DOUBLED, [Breach.ROLL_BEFORE_ANSWER])
    club.take(DARK) if answer is CubeAction.TAKE else club.drop()
    assert (club.last.action, club.state.roll) == (answer, Roll(6, 1) if answer is CubeAction.TAKE else None)


def test_at_home_a_take_may_be_a_word():
    club = Club(HOME).opened().offer().turn(LIGHT, "61", "13/7 8/7")
    assert (club.state.match.cube, club.breaches) == (Cube(2, DARK), [])


def test_an_error_in_one_frame_leaves_a_doubt_and_the_game_goes_on(monkeypatch, caplog):
    club = Club().opened()
    with monkeypatch.context() as patch:
        patch.setattr("controller.referee.search.steps_from", lambda *_: 1 / 0)
        club.throw(LIGHT, 6, 1)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()
    club.wait(1).move(LIGHT, "13/7 8/7").lift()
    assert [(turn.play, turn.doubts) for turn in club.entries[1:]] == [("8/4 6/4", (Doubt.BOARD,)), ("13/7 8/7", ())]


def test_dice_that_are_slid_aside_in_mid_play_are_not_lifted_even_if_only_one_is_found_again():
    club = Club(TOURNAMENT).opened().throw(LIGHT, 6, 1).move(LIGHT, "13/7").lift(0)
    club.dice = (die(0.9, 0.9, 6),)
    assert list(accusations(club.wait(10).move(LIGHT, "8/7").lift().events)) == []


def test_a_cube_left_over_from_the_last_game_is_no_double_when_it_is_unread_for_a_while():
    club = Club(cube=CubeSighting(-0.07, 0.05, {2: 1.0})).opened()
    cube, club.cube = club.cube, None
    club.wait(3).cube = cube
    assert len(club.wait(2).turn(LIGHT, "61", "13/7 8/7").entries) == 3
