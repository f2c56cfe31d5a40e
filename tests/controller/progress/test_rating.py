import os
import re
import subprocess
import threading
from dataclasses import replace

import pytest

from controller.formats import read_match, write_mat
from controller.library.conversion import events_of
from controller.library.storing import import_match
from controller.match.events import Played, Revised
from controller.match.turns import Doubt
from controller.progress import analyst
from controller.progress.analyst import Analyst, background_analysis
from controller.progress.players import fresh_progress, player_progress
from controller.rules import CubeAction, Side, Terms, notation
from tests.controller.formats.records import random_record
from tests.controller.progress.stored import BLUNDERS, analysed, store_in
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
    Analyst(store, 0).catch_up()
    unsure = player_progress(store, "Ann")
    assert [each.game for each in unsure.blunders] == [1, 1]

    store.journal.append(number, [Revised(0.0, 1, 0, 1, (turn,))])
    fresh_progress(store, "Ann")
    assert len(list(Analyst(store, 0).analyse(store.matches()))) == 1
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
    idle, running, analyse = threading.Event(), [], analyst.analyse_with

    def play_begins_during_the_first(gnubg, record, plies):
        running.append(gnubg)
        if len(running) == 1:
            idle.clear()
            wait_until(lambda: not gnubg.alive)
        return analyse(gnubg, record, plies)

    monkeypatch.setattr(analyst, "analyse_with", play_begins_during_the_first)
    import_match(store.catalogue, read_match(BLUNDERS).record, "match.mat")
    idle.set()
    with background_analysis(store, idle.is_set, plies=0):
        wait_until(lambda: running and not running[0].alive)
        assert (store.analysed_games(), store.failures) == (set(), {})
        idle.set()
        wait_until(lambda: len(store.analysed_games()) == 2)
    assert [each.blunder.side for each in player_progress(store, "Ann").blunders] == [Side.LIGHT] * 3
