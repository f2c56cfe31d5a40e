import os
import re
import subprocess
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from controller.engine.analysis import Evaluator
from controller.formats import read_match, write_mat
from controller.library.conversion import events_of
from controller.library.storing import import_match
from controller.match.events import Played, Rewritten
from controller.match.orders import CorrectTurn, SetDetails
from controller.match.state import fold
from controller.match.turns import Doubt
from controller.progress import analyst
from controller.progress.analyst import Analyst, background_analysis
from controller.progress.players import fresh_progress, player_progress
from controller.progress.rating import GamePhase
from controller.progress.study import finished_study, study_of
from controller.rules import CubeAction, Side, Terms, notation
from tests.controller.formats.records import random_record
from tests.controller.progress.stored import BLUNDERS, analysed, store_in
from tests.controller.record.typed import PLAYS, edited, played
from tests.rigs.waiting import wait_until

ROUNDING = 500 * 0.0006
"""gnubg prints its totals to three places."""


@pytest.fixture
def store(tmp_path, program):
    program("gnubg")
    return store_in(tmp_path)


def gnubgs_totals(gnubg, mat, folder):
    """For each player: equity lost in checker play, unforced plays, equity lost on the cube, and cube decisions."""
    (folder / "whole.mat").write_text(mat)
    commands = ["set jacoby off", "import mat whole.mat"]
    commands += [f"set analysis {decision} evaluation plies 0" for decision in ("chequerplay", "cubedecision")]
    said = subprocess.run(
        [gnubg, "-t", "-q", "-r"],
        input="\n".join([*commands, "analyse match", "show statistics match", ""]),
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "HOME": str(folder), "LANGUAGE": "en"},
    ).stdout
    checker, cube, _ = re.findall(r"Error total EMG \(\w+\) +(\S+) +\(.*?\) +(\S+)", said)
    plays, cubes = (
        re.search(rf"{row} +(\d+) +(\d+)", said).groups() for row in ("Unforced moves", "Close or actual.*?")
    )
    return [[abs(float(total)) for total in column] for column in zip(checker, plays, cube, cubes, strict=True)]


@pytest.mark.parametrize(("seed", "terms"), [(25, Terms(3)), (3, Terms())])
def test_the_rating_is_500_times_gnubgs_own_error_totals_per_decision(store, program, tmp_path, seed, terms):
    record = random_record(seed, terms, games=30 if terms.length else 2, errors=0)
    if terms.length:
        crawford = [game.match.crawford for game in record.games]
        assert True in crawford[:-1], "the match must go on past the Crawford game"
    analysed(store, record)
    for name, totals in zip(("Ann", "Bob"), gnubgs_totals(program("gnubg"), write_mat(record), tmp_path), strict=True):
        checker, plays, cube, cubes = totals
        rating = player_progress(store, name).rating
        assert rating.decisions == plays + cubes
        assert rating.checker == pytest.approx(500 * checker / plays, abs=ROUNDING / plays)
        assert rating.cube == pytest.approx(500 * cube / cubes, abs=ROUNDING / cubes)
        assert rating.overall == pytest.approx(500 * (checker + cube) / (plays + cubes), abs=2 * ROUNDING / plays)


def test_the_blunders_are_the_players_own_and_the_worst_comes_first(store):
    ann = player_progress(analysed(store), " ANN ")
    first, second, third = (each.blunder for each in ann.blunders)
    assert (first.chosen, first.best) == (CubeAction.DROP, CubeAction.TAKE)
    assert [notation(play.moves) for play in (second.chosen, second.best)] == ["8/7 8/2", "13/7 8/7"]
    assert first.loss > second.loss > third.loss > 0.08
    assert (ann.name, ann.matches[0].score, ann.matches[0].won) == ("Ann", (1, 1), None)
    assert [each.blunder.chosen for each in player_progress(store, "bob").blunders] == [CubeAction.DOUBLE]


def test_nobody_is_blamed_for_an_unsure_turn_until_it_is_confirmed(store):
    events = events_of(read_match(BLUNDERS).record, "film.mp4")
    at = [at for at, event in enumerate(events) if isinstance(event, Played)][-2]
    turn = events[at].turn
    events[at] = Played(0.0, replace(turn, doubts=(Doubt.BOARD,)))
    number = store.journal.begin(events)
    with closing(Analyst(store, 0)) as first_look:
        first_look.catch_up()
    unsure = player_progress(store, "Ann")
    assert [each.game for each in unsure.blunders] == [1, 1]

    store.journal.append(number, [Rewritten.revising(0.0, 1, 0, 1, turn)])
    fresh_progress(store, "Ann")
    with closing(Analyst(store, 0)) as second_look:
        assert len(list(second_look.analyse(store.matches()))) == 1
    confirmed = player_progress(store, "Ann")
    assert [each.game for each in confirmed.blunders] == [1, 1, 2]
    assert confirmed.rating.decisions == unsure.rating.decisions + 1


def test_nackgammon_is_analysed_from_its_own_start(store, tmp_path):
    (tmp_path / "n.mat").write_text(
        '; [Variation "NackGammon"]\n 1 point match\n Game 1\n Ann : 0    Bob : 0\n'
        "  1) 21: 23/21 23/22     31: 8/5 6/5\n"
    )
    bob = player_progress(analysed(store, read_match(tmp_path / "n.mat").record), "Bob")
    assert (bob.rating.decisions, bob.unanalysed) == (1, [])


def test_a_match_that_gnubg_cannot_judge_holds_up_no_other(store):
    record = read_match(BLUNDERS).record
    long = random_record(1, Terms(99), games=1, names=("Ann", "Cy"))
    ann = player_progress(analysed(store, long, record), "Ann")
    assert (len(ann.matches), len(ann.blunders)) == (2, 3)
    assert ["up to 64 points" in str(store.failures[key]) for key in ann.unanalysed] == [True]


def test_background_analysis_stops_when_play_begins_and_goes_on_afterwards(store, monkeypatch):
    monkeypatch.setattr(analyst, "LOOK_S", 0.02)
    monkeypatch.setattr(analyst, "WATCH_S", 0.02)
    monkeypatch.setattr(analyst, "CORES", 1)
    idle, running, evaluate = threading.Event(), [], Evaluator.evaluate

    def play_begins_during_the_first(evaluator, episode):
        running.append(evaluator.gnubg)
        if len(running) == 1:
            idle.clear()
            wait_until(lambda: not evaluator.gnubg.alive)
        return evaluate(evaluator, episode)

    monkeypatch.setattr(Evaluator, "evaluate", play_begins_during_the_first)
    import_match(store.catalogue, read_match(BLUNDERS).record, "match.mat")
    idle.set()
    with background_analysis(store, idle.is_set, plies=0):
        wait_until(lambda: running and not running[0].alive)
        assert (store.analysed_games(), store.failures) == (set(), {})
        idle.set()
        wait_until(lambda: len(store.analysed_games()) == 2)
    assert [each.blunder.side for each in player_progress(store, "Ann").blunders] == [Side.LIGHT] * 3


@pytest.fixture
def evaluated(monkeypatch):
    """Each episode that gnubg is given, with the gnubg."""
    asked, evaluate = [], Evaluator.evaluate
    monkeypatch.setattr(Evaluator, "evaluate", lambda own, each: asked.append((each, own.gnubg)) or evaluate(own, each))
    return asked


def test_an_edit_has_only_the_turns_analysed_again_that_it_changed(store, evaluated):
    events = played(short := [*PLAYS[:4], "double", "drop"], PLAYS[:6])
    assert not finished_study(store, fold(events)).waiting
    evaluated.clear()
    study = finished_study(store, fold(edited(events, SetDetails(light="Cy"), CorrectTurn(1, 3))))
    assert (study.waiting, evaluated) == ((), [])

    other_play = played(short, [*PLAYS[:4], "21: 13/11 11/10"])
    assert not finished_study(store, fold(other_play)).waiting
    assert [(episode.first, str(episode.situation.roll)) for episode, _ in evaluated] == [(4, "21")]


def test_each_core_has_a_gnubg_and_the_first_game_is_done_first(store, evaluated):
    games = study_of(store, fold(events_of(random_record(3, Terms(), games=2), "m.mat"))).games
    store.want(games)
    with closing(Analyst(store, 0, cores=3)) as three:
        three.serve_wanted()
    assert len({gnubg for _, gnubg in evaluated}) == 3
    first = {key for key, _ in games[0].episodes}
    assert {episode.key for episode, _ in evaluated[: len(first)]} == first


def test_a_match_that_somebody_is_looking_at_is_analysed_even_during_play(store):
    state = fold(played(PLAYS[:2]))
    with background_analysis(store, lambda: False, plies=0):
        store.want(study_of(store, state).waiting)
        wait_until(lambda: not study_of(store, state).waiting)
    assert len(study_of(store, state).evaluations) == 2


def test_the_phases_add_up_to_the_rating(store):
    ann = player_progress(analysed(store, random_record(25, Terms(3), games=30, errors=0)), "Ann")
    assert all(ann.phases[phase].decisions for phase in GamePhase)
    assert sum(phase.decisions for phase in ann.phases.values()) == ann.rating.decisions
    lost = {name: phase.overall * phase.decisions for name, phase in ann.phases.items()}
    assert sum(lost.values()) == pytest.approx(ann.rating.overall * ann.rating.decisions)
    assert ann.weakest == (max(lost, key=lost.get), pytest.approx(max(lost.values()) / sum(lost.values())))


def test_a_deleted_match_takes_its_turns_with_it(store):
    (match,) = analysed(store).matches()
    state = store.journal.match(match.number).state
    assert study_of(store, state).evaluations
    store.journal.delete(match.number)
    store.forget(match)
    assert (study_of(store, state).evaluations, store.analysed_games()) == ({}, set())
