import json
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from controller.feedback.view import Role, Trouble
from controller.library.archive import Archive
from controller.library.journal import Journal
from controller.library.paths import Paths
from controller.match.events import MatchStarted
from controller.match.orders import Abandon
from controller.referee.progress import Phase
from controller.rules import Terms
from controller.table import orders
from tests.controller.table.players import DARK, LIGHT, Players


@pytest.fixture
def archive(tmp_path):
    """Opens the archive afresh and never closes the last one, as after a power cut."""
    return lambda: Archive(Paths(tmp_path))


def test_whatever_a_snapshot_holds_is_already_in_the_journal(archive, tmp_path):
    class Checked(list):
        def append(self, snapshot):
            if snapshot.match_id and snapshot not in self:
                with Journal(Paths(tmp_path).journal) as journal:
                    assert journal.match(snapshot.match_id).events == snapshot.events
                super().append(snapshot)

    players = Players(archive=archive())
    players.history = Checked()
    assert len(players.open().history) > 5


def test_a_table_that_sees_no_game_stores_nothing(archive):
    players = Players(position=Players().open().hands.position, archive=archive())
    assert not players.table.archive.journal.matches()


def test_after_a_power_cut_the_match_goes_on_and_a_changed_board_is_put_right(archive):
    players = Players(archive=archive()).open()
    state = players.table.state
    players.hands.lay_out(state.game.entries[0].after)
    players.switch_on(archive=archive())
    assert players.table.state == state and players.view().progress.phase is Phase.RESTORE
    players.carry(*players.view().progress.put_back)
    players.turn(LIGHT, (6, 5), (24, 13))
    times = [event.t for event in players.table.events]
    assert players.table.state.game.last_turn.play == "24/13" and times == sorted(times)


def test_the_clock_and_a_call_survive_a_restart(archive):
    settings = {"tournament": {"enabled": True}, "clock": {"enabled": True}}
    players = Players(settings, archive=archive())
    players.press(DARK)
    players.wait(100)
    before = players.view().clock
    players.switch_on(settings, archive=archive())
    after = players.view().clock
    assert (after.turn, after.running, after.delay, after.dark) == (LIGHT, False, 0, 840)
    assert before.light <= after.light <= before.light + 5
    players.table.obey(orders.CallDirector())
    players.switch_on(settings, archive=archive())
    assert players.view().paused and players.view().director_called


def test_the_menu_resumes_an_earlier_match_and_a_restart_keeps_to_it(archive):
    players = Players({"match": {"light": "Ann"}}, archive=archive()).open()
    players.table.obey(orders.NewMatch(Terms(3), "Eva", "Jan"))
    players.choose("Resume a match", "Ann 0:0 Dark")
    players.switch_on(archive=archive())
    assert (players.table.state.light, len(players.table.state.game.entries)) == ("Ann", 2)


def test_a_transcription_neither_is_resumed_nor_hides_the_live_match(archive):
    players = Players(archive=archive()).open()
    archive().journal.begin([MatchStarted(0, recording="final.mp4")])
    players.switch_on(archive=archive())
    assert players.table.snapshot.match_id == 1


def test_a_finished_match_is_not_resumed(archive):
    players = Players(archive=archive()).open()
    players.table.obey(Abandon(), Role.DIRECTOR)
    players.switch_on(archive=archive())
    assert not players.table.state.over and players.table.snapshot.match_id is None


def test_each_throw_and_play_has_a_picture(archive):
    players = Players(archive=archive()).open()
    times = [t for turn in players.table.state.game.entries for t in turn.pictures]
    assert len(times) >= 4 and all(players.table.archive.evidence.picture(1, t) for t in times)


def test_a_match_comes_through_a_hundred_kills_whole(tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.controller.table.kill_the_table", tmp_path, "100"]
    result = json.loads(subprocess.check_output(command, cwd=pytestconfig.rootpath, timeout=600))
    assert (result["killed"], result["lost"], result["match"], result["games_wrong"]) == (100, 0, 1, 0)
    assert result["right"] == result["turns"] > 30


@contextmanager
def full_disk():
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_is_announced_and_nothing_is_lost_when_there_is_room_again(archive):
    players = Players(archive=archive())
    with full_disk():
        players.open()
    assert players.view().troubles == (Trouble.DISK_FULL,) and players.says.startswith("Light to roll")
    players.wait(6)
    assert not players.view().troubles
    assert archive().interrupted().events == players.table.events


def test_stopping_on_a_full_disk_says_what_was_lost_and_prints_the_match(archive, caplog):
    players = Players(archive=archive())
    with full_disk():
        players.open()
        players.table.close()
    assert "lacks the end of match 1. Turns lost: 2." in caplog.text and "42: 8/4 6/4" in caplog.text
