"""Every .zip here, as `gammoneye export ID -o FILE.zip` writes it, must referee to the match that it holds.

Add one only with its maker's consent: it has names and pictures.
"""

from pathlib import Path

import pytest

from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.record.bug_report import write_bug_report
from controller.record.observations import MATCHES_KEPT, stored_observations
from tests.bug_reports.replay import read_bug_report
from tests.controller.table.players import DARK, LIGHT, Players


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_the_observations_lead_to_the_corrected_match(path):
    report = read_bug_report(path)
    assert as_record(report.refereed_again()).games == as_record(fold(report.events)).games


def test_a_live_match_is_reported_while_it_is_played_and_across_a_power_cut(tmp_path):
    players = Players({"tournament": {"enabled": True}}, archive=Archive(Paths(tmp_path))).open()
    players.wait(20)
    players.switch_on({"tournament": {"enabled": True}}, archive=Archive(Paths(tmp_path)))
    players.turn(LIGHT, (6, 5), (24, 18), (18, 13))
    players.turn(DARK, (2, 1), (13, 11), (6, 5))
    table = players.table
    (tmp_path / "live.zip").write_bytes(write_bug_report(table.events, table.archive.evidence, 1))
    report = read_bug_report(tmp_path / "live.zip")
    times = [observation.t for observation in report.observations]
    assert times == sorted(set(times)) and report.options.right_half_only
    assert as_record(report.refereed_again()) == as_record(table.state) and len(table.state.game.entries) == 4


def test_only_the_newest_matches_keep_their_observations(tmp_path):
    archive = Archive(Paths(tmp_path))
    Players(archive=archive).open()
    for number, kept in ((MATCHES_KEPT, True), (MATCHES_KEPT + 1, False)):
        archive.observations.turn_to(None)
        archive.observations.stored_as(number)
        assert any(stored_observations(archive.evidence.folder_of(1))) == kept
    assert any(archive.evidence.folder_of(1).glob("*.jpg"))
