import os
import re
import subprocess
from dataclasses import astuple, replace

import pytest

from controller.engine.analysis import Evaluator, episodes
from controller.engine.process import Gnubg
from controller.formats import read_match, write_mat
from controller.formats.ids import read_id
from controller.rules import Play, Side, Terms, legal_plays
from tests.controller.formats.records import random_record
from tests.controller.progress.stored import BLUNDERS
from tests.rigs.engine import Analysed, PromptEngine

JACOBY_TAG = '[Jacoby "On"]'


def gnubgs_own_rates(gnubg, mat, folder, plies=0):
    """Checker, cube and overall, for each player, from the exported .mat file."""
    (folder / "m.mat").write_text(mat)
    commands = [
        f"set jacoby {'on' if JACOBY_TAG in mat else 'off'}",
        "import mat m.mat",
        *(f"set analysis {decision} evaluation plies {plies}" for decision in ("chequerplay", "cubedecision")),
        "analyse match",
        "show statistics match",
    ]
    said = subprocess.run(
        [gnubg, "-t", "-q", "-r"],
        input="\n".join(commands) + "\n",
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "HOME": str(folder), "LANGUAGE": "en"},
    ).stdout
    rows = re.findall(r"Error rate mEMG \(\w+\) +(\S+) +\(.*?\) +(\S+)", said)
    return [abs(float(rate)) for column in zip(*rows, strict=True) for rate in column]


@pytest.mark.parametrize(
    ("terms", "errors"), [(Terms(7), 0), (Terms(5), 0.03), (Terms(jacoby=True, beavers=True), 0.03)]
)
def test_error_rates_are_gnubgs_own(program, tmp_path, terms, errors):
    record = random_record(3, terms, games=4, errors=errors)
    ours = Analysed(record, program("gnubg")).rates
    assert ours == pytest.approx(gnubgs_own_rates(program("gnubg"), write_mat(record), tmp_path), abs=0.06)


@pytest.mark.parametrize("terms", [Terms(7), Terms()])
def test_the_losses_add_up_to_the_totals_and_the_chances_end_with_the_winner(program, terms):
    record = random_record(5, terms, games=30 if terms.length else 3)
    analysis = Analysed(record, program("gnubg"))
    for side, rates in zip(Side, (analysis.light, analysis.dark), strict=True):
        own = [decision.solution for decision in analysis.decisions if decision.side is side]
        assert sum(s.loss for s in own if isinstance(s.best, Play)) == pytest.approx(rates.checker_loss, rel=1e-3)
        assert sum(s.loss for s in own if not isinstance(s.best, Play)) == pytest.approx(rates.cube_loss, rel=0.02)
    standings = [each.standing for _, each in analysis.episodes if each.standing is not None]
    assert 0.4 < standings[0] < 0.6
    assert round(standings[-1]) == (record.games[-1].result.winner is Side.LIGHT)


def test_a_turn_has_the_same_numbers_in_its_match_and_as_a_position(program):
    """The worst play of the 61 is one that the engine first looks at only roughly."""
    *_, turn, double = episodes(read_match(BLUNDERS).record.games[0])
    situation = turn.situation
    after = next(
        play.after
        for play in legal_plays(situation.position, situation.turn, situation.roll)
        if play.after.at(situation.turn, 4)
    )
    turn = replace(turn, actions=(replace(turn.actions[0], after=after),))
    with Gnubg(program("gnubg")) as gnubg, PromptEngine(program("gnubg")) as engine:
        in_match, in_cube = (Evaluator(gnubg, 2).evaluate(episode).advice for episode in (turn, double))
        alone, cube = engine.advice(situation, after).result(), engine.advice(double.situation).result().cube
        assert any(each.rough and each.play.after == after for each in engine.plays(situation).result())

    def figures(advice):
        return [figure for each in advice.plays for figure in (each.equity, *astuple(each.chances))]

    assert [each.play for each in alone.plays] == [each.play for each in in_match.plays]
    assert len(alone.plays) == 6 and figures(alone) == pytest.approx(figures(in_match), abs=1e-3)
    assert astuple(cube)[:4] == pytest.approx(astuple(in_cube.cube)[:4], abs=1e-3)
    assert astuple(cube.chances) == pytest.approx(astuple(in_cube.cube.chances), abs=1e-3)


def test_a_bad_play_is_no_better_for_being_the_only_one_that_is_searched(program):
    """One play is so far ahead here that gnubg looks at no play deeply until it is asked to."""
    situation = read_id("XGID=-a---CCBaA--bC--ab-b-bbbBA:0:0:1:53:0:0:0:0:10")
    with PromptEngine(program("gnubg")) as engine:
        best, second, *_ = engine.plays(situation).result()
        solution = engine.advice(situation, second.play.after).result().solution(second.play)
    assert best.rough and (solution.best, solution.right) == (best.play, False)
