import os
import re
import subprocess

import pytest

from controller.engine import analysis as analysis_module
from controller.engine.analysis import analyse
from controller.engine.errors import EngineFailed
from controller.formats import MatchRecord, write_mat
from controller.rules import Play, Side, Terms
from tests.controller.formats.records import random_record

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
    analysis = analyse(record, 0, program("gnubg"))
    ours = [rate for each in (analysis.light, analysis.dark) for rate in (each.checker, each.cube, each.overall)]
    assert ours == pytest.approx(gnubgs_own_rates(program("gnubg"), write_mat(record), tmp_path), abs=0.06)


@pytest.mark.parametrize("terms", [Terms(7), Terms()])
def test_the_mistakes_add_up_to_the_totals_and_the_chances_end_with_the_winner(program, monkeypatch, terms):
    monkeypatch.setattr(analysis_module, "SMALLEST_MISTAKE", 0)
    record = random_record(5, terms, games=30 if terms.length else 3)
    analysis = analyse(record, 0, program("gnubg"))
    for side, rates in zip(Side, (analysis.light, analysis.dark), strict=True):
        own = [mistake for mistake in analysis.mistakes if mistake.side is side]
        assert all(record.games[mistake.game].actions[mistake.action].side is side for mistake in own)
        assert sum(m.loss for m in own if isinstance(m.best, Play)) == pytest.approx(rates.checker_loss, rel=1e-3)
        assert sum(m.loss for m in own if not isinstance(m.best, Play)) == pytest.approx(rates.cube_loss, rel=0.02)
    assert analysis.mistakes[0].loss == max(mistake.loss for mistake in analysis.mistakes)
    assert 0.4 < analysis.standings[0].light < 0.6
    assert round(analysis.standings[-1].light) == (record.games[-1].result.winner is Side.LIGHT)


def test_an_empty_match_has_no_analysis():
    with pytest.raises(EngineFailed, match="nothing to analyse"):
        analyse(MatchRecord(Terms(), "Ann", "Bob"))
