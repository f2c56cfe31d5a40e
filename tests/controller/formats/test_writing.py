from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.formats import CubeTurn, GameRecord, MatchRecord, Result, Turn, replay_text, write_mat, write_sgf
from controller.rules import BAR, OPENING, Cube, CubeAction, Ending, Match, Reason, Roll, Score, Side, Terms, moved
from tests.controller.formats.records import forgotten_hit, random_record
from tests.controller.rules.positions import hops, make_position

LIGHT, DARK = Side
writers = pytest.mark.parametrize("write", [write_mat, write_sgf])
FIRST = Turn(LIGHT, Roll(3, 1), moved(OPENING, LIGHT, hops("8/5 6/5")))


def record_of(game):
    return MatchRecord(game.match.terms, "Ann", "Bob", (game,))


@writers
@settings(max_examples=12)
@given(st.integers(), st.sampled_from([Terms(7), Terms(3, cube=False), Terms(5, crawford=False), Terms(beavers=True)]))
def test_a_match_reads_back_as_written(write, seed, terms):
    record = replace(random_record(seed, terms, games=3), tags=(("Event", "Club night"),))
    replay = replay_text(write(record))
    assert replay.record == record
    assert all("marks" in found.what for found in replay.illegal)


@writers
def test_a_closed_out_turn_without_a_throw_needs_no_invented_roll(write):
    start = make_position({BAR: 1, 6: 14}, {**dict.fromkeys(range(1, 7), 2), 13: 3})
    middle = moved(start, DARK, hops("13/10"))
    turns = (
        Turn(DARK, Roll(2, 1), middle),
        Turn(LIGHT, None, middle),
        Turn(DARK, Roll(2, 1), moved(middle, DARK, hops("13/10"))),
    )
    record = record_of(GameRecord(Match(Terms(7), cube=Cube(2, DARK)), turns, start=start))
    replay = replay_text(write(record))
    assert (replay.record, replay.illegal) == (record, ())
    assert [warning.split(": ")[1] for warning in replay.warnings] == ["the game is unfinished"]


@writers
def test_a_forgotten_hit_is_the_only_fault_while_the_blot_stays_on_its_point(write):
    record = record_of(forgotten_hit())
    replay = replay_text(write(record))
    assert (replay.record, [found.fault.reason for found in replay.illegal]) == (record, [Reason.BLOT_NOT_ON_BAR])


@writers
def test_an_automatic_double_keeps_its_stake(write):
    match = Match(Terms(beavers=True, automatic_doubles=2), cube=Cube(4))
    actions = (FIRST, CubeTurn(DARK, CubeAction.DOUBLE), CubeTurn(LIGHT, CubeAction.DROP))
    replay = replay_text(write(record_of(GameRecord(match, actions, Result(DARK, 4, Ending.DROP)))))
    assert (replay.score, replay.illegal, replay.warnings) == ((0, 4), (), ())


@writers
def test_a_record_that_begins_after_the_crawford_game_may_double(write):
    game = GameRecord(Match(Terms(5), Score(4, 2)), (FIRST, CubeTurn(DARK, CubeAction.DOUBLE)))
    assert not replay_text(write(record_of(game))).illegal


def test_only_the_game_that_decides_the_match_is_said_to():
    won, after = Match(Terms(3), Score(2, 0)), Match(Terms(3), Score(3, 0))
    results = [(won, LIGHT), (after, DARK), (after.after_game(DARK, 1), LIGHT)]
    games = tuple(GameRecord(match, (FIRST,), Result(side, 1, Ending.RESIGNATION)) for match, side in results)
    blocks = write_mat(MatchRecord(Terms(3), "Ann", "Bob", games)).split("Game ")[1:]
    assert ["and the match" in block for block in blocks] == [True, False, False]


def test_a_game_resigned_before_any_play_keeps_its_winner_beside_the_longest_name():
    game = GameRecord(Match(), result=Result(Side.LIGHT, 2, Ending.RESIGNATION))
    assert replay_text(write_mat(MatchRecord(Terms(), "A" * 40, "Bob", (game,)))).score == (2, 0)
