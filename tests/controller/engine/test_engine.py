import os
import signal
from dataclasses import replace

import pytest

from controller.engine import engine as engine_module
from controller.engine.engine import Engine
from controller.engine.errors import EngineFailed, EngineMissing
from controller.engine.strength import Strength
from controller.feedback.advice import BLUNDER
from controller.formats import Situation
from controller.rules import (
    BAR,
    OPENING,
    ROLLS,
    Cube,
    Match,
    Roll,
    Score,
    Side,
    Terms,
    Win,
    find_play,
    legal_plays,
    moved,
    notation,
)
from tests.controller.rules.positions import hops, make_position

LIGHT, DARK = Side
WAIT_S = 120
FIRST = Situation(OPENING, LIGHT, Roll(3, 1), Match(Terms(7)))
sides = pytest.mark.parametrize("side", Side)


@pytest.fixture(scope="module")
def engine(program):
    with Engine(program("gnubg"), WAIT_S) as engine:
        yield engine


def on_roll(side, own, opposing, match=None, roll=None):
    position = make_position(own, opposing)
    return Situation(position if side is LIGHT else position.swapped(), side, roll, match or Match())


def stand_in(folder, body):
    (folder / "gnubg").write_text(f"#!/bin/sh\n{body}\n")
    (folder / "gnubg").chmod(0o755)
    return str(folder / "gnubg")


@sides
def test_every_legal_play_is_ranked_and_the_best_is_first(engine, side):
    ranked = engine.plays(replace(FIRST, turn=side)).result(WAIT_S)
    assert notation(ranked[0].play.moves) == "8/5 6/5"
    assert {each.play for each in ranked} == set(legal_plays(OPENING, side, Roll(3, 1)))


def test_a_dance_has_no_plays(engine):
    assert engine.plays(on_roll(LIGHT, {BAR: 1}, {6: 2}, roll=Roll(6, 6))).result(WAIT_S) == ()


def test_a_beginner_gives_away_equity_and_does_not_spoil_the_next_hint(engine):
    lost = 0
    for roll in ROLLS[:10]:
        situation = replace(FIRST, roll=roll)
        before = engine.plays(situation, Strength.EXPERT).result(WAIT_S)
        chosen = engine.plays(situation, Strength.BEGINNER).result(WAIT_S)[0].play
        assert engine.plays(situation, Strength.EXPERT).result(WAIT_S) == before
        lost += before[0].equity - next(each.equity for each in before if each.play == chosen)
    assert lost > 0.2


def test_the_loss_of_a_play(engine):
    plays = [find_play(OPENING, LIGHT, FIRST.roll, moved(OPENING, LIGHT, hops(play))) for play in ("8/5 6/5", "6/2")]
    best, poor = (engine.advice(FIRST, play.after).result(WAIT_S).solution(play) for play in plays)
    assert (best.loss, best.right, poor.right) == (0, True, False) and poor.loss > BLUNDER and poor.best == best.best


@sides
def test_a_last_roll_position_has_its_exact_cube_equities(engine, side):
    advice = engine.cube(on_roll(side, {2: 2}, {1: 1})).result(WAIT_S)
    assert (advice.no_double, advice.take, advice.drop) == pytest.approx((16 / 36, 32 / 36, 1), abs=1e-3)
    assert advice.should_double and advice.should_take


@sides
def test_score_and_cube_owner_count_for_either_side(engine, side):
    def advice(own, opposing, cube):
        match = Match(Terms(5), Score().plus(side, own).plus(side.opponent, opposing), cube)
        return engine.cube(replace(FIRST, turn=side, match=match)).result(WAIT_S)

    assert advice(1, 4, Cube()).should_double
    assert not advice(4, 1, Cube()).should_double
    assert not advice(1, 4, Cube(2, side.opponent)).should_double
    assert advice(1, 3, Cube(2, side)).should_double


def test_the_cube_can_be_switched_off_and_on_again(engine):
    without = replace(FIRST, match=Match(Terms(cube=False)))
    assert notation(engine.plays(without).result(WAIT_S)[0].play.moves) == "8/5 6/5"
    assert not engine.cube(on_roll(LIGHT, {2: 2}, {1: 1}, without.match)).result(WAIT_S).should_double
    assert engine.cube(on_roll(LIGHT, {2: 2}, {1: 1}, Match(cube=Cube(2, LIGHT)))).result(WAIT_S).should_double


@pytest.mark.parametrize(
    ("own", "resigns"),
    [({6: 5}, Win.SINGLE), ({12: 15}, Win.GAMMON), ({22: 15}, Win.BACKGAMMON), ({1: 4}, None), ({6: 15}, None)],
)
def test_it_resigns_only_what_is_certain(engine, own, resigns):
    assert engine.resignation(on_roll(DARK, own, {1: 2})).result(WAIT_S) is resigns


def test_an_impossible_position_is_declined(engine):
    with pytest.raises(EngineFailed, match="cannot judge"):
        engine.cube(on_roll(LIGHT, {6: 1}, {19: 1})).result(WAIT_S)


def test_a_missing_gnubg_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(engine_module, "find_gnubg", lambda: None)
    with Engine() as engine, pytest.raises(EngineMissing, match="apt install gnubg"):
        assert not engine.available
        engine.plays(FIRST).result(WAIT_S)


@pytest.mark.parametrize(("body", "cause"), [("exec sleep 600", "no answer in 0.2 s"), ("exit 1", "stopped")])
def test_a_slow_or_crashing_gnubg_fails_the_question(tmp_path, body, cause):
    timeout_s = 0.2 if "sleep" in body else WAIT_S
    with Engine(stand_in(tmp_path, body), timeout_s) as engine, pytest.raises(EngineFailed, match=f"{cause}.*apt"):
        engine.plays(FIRST).result(WAIT_S)


def test_asking_and_closing_do_not_wait_for_a_hung_gnubg(tmp_path):
    with Engine(stand_in(tmp_path, "exec sleep 600"), 600) as engine:
        question = engine.plays(FIRST)
        assert not question.done()
    assert isinstance(question.exception(0), EngineFailed) and isinstance(engine.cube(FIRST).exception(0), EngineFailed)


def test_gnubg_is_started_again_after_a_crash(tmp_path, program):
    with Engine(stand_in(tmp_path, f'echo $$ > {tmp_path}/pid; exec {program("gnubg")} "$@"'), WAIT_S) as engine:
        advice = engine.cube(FIRST).result(WAIT_S)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        engine.cube(FIRST).exception(WAIT_S)
        assert engine.cube(FIRST).result(WAIT_S) == advice and 0 < advice.no_double < 0.2


@pytest.mark.parametrize("nonsense", ["{", "null", '"four"', "[1]", '{"hint": [{"move": 7}]}', '[0, "a", [], 1, 1]'])
def test_nonsense_from_gnubg_fails_the_question_and_nothing_else(tmp_path, nonsense):
    with Engine(stand_in(tmp_path, f"while read _; do echo 'answer {nonsense}'; done"), WAIT_S) as engine:
        for question in (engine.plays(FIRST), engine.cube(FIRST), engine.chances(FIRST)):
            assert isinstance(question.exception(WAIT_S), EngineFailed)


def test_a_gnubg_that_hangs_behind_a_wrapper_script_ends_with_its_question(tmp_path):
    os.mkfifo(held := tmp_path / "held")
    with Engine(stand_in(tmp_path, f"sleep 600 3> {held}; exit"), 1) as engine:
        question = engine.plays(FIRST)
        assert held.read_bytes() == b""  # Which returns only when the script's child is gone.
        assert "no answer in 1 s" in str(question.exception(WAIT_S))


def test_a_gnubg_without_python_is_told_to_quit(tmp_path):
    body = 'while read line; do [ "$line" != quit ] || exit; done'
    with Engine(stand_in(tmp_path, body), WAIT_S) as engine, pytest.raises(EngineFailed, match="without Python"):
        engine.plays(FIRST).result(WAIT_S)
