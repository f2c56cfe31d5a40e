import json
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from controller.library.journal import Journal, JournalError, Origin, WriteTrouble
from controller.library.match_lock import MatchLock
from controller.match.events import MatchClosed, MatchStarted, Remark, Rewrite, Rewritten
from controller.rules import Match, Terms

START = MatchStarted(0.0, Match(Terms(5)), "Ann'); DROP TABLE events; --", "Žofie")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table" / "journal.sqlite3"


def run_script(name, path):
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name(name), path], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_matches_come_back_after_a_restart_and_can_be_added_to(path):
    with Journal(path) as journal:
        assert (journal.begin([START]), journal.begin([MatchStarted(1.0)])) == (1, 2)
    with Journal(path) as journal:
        journal.append(1, [MatchClosed(9.0)])
    with Journal(path) as journal:
        second, first = journal.matches()
        assert (first.events, first.state.over, second.state.over) == ((START, MatchClosed(9.0)), True, False)
        assert journal.last_played() == first
        assert first.uid != second.uid and journal.matches(1) == [second]
        assert journal.match(3) is journal.match(10**30) is None


def test_correcting_an_old_match_does_not_make_it_the_last_played(path):
    with Journal(path) as journal:
        for started in (START, MatchStarted(0.0), MatchStarted(0.0, recording="film.mp4")):
            journal.begin([started])
        journal.append(1, [Rewritten(0.0, Rewrite.EDIT, names=("Cy", "Di"))])
        assert [match.number for match in journal.by_last_play(*Origin)] == [3, 2, 1]
        assert [match.number for match in journal.by_last_play(Origin.TABLE)] == [2, 1]


@pytest.mark.parametrize("date", ["'last Tuesday'", "x'ff00'", "'0001-01-01T00:00:00+14:00'"])
def test_a_garbled_date_loses_only_the_date(path, date):
    with Journal(path) as journal:
        journal.begin([START, MatchClosed(2.0)])
    sql(path, f"UPDATE matches SET started = {date}")
    with Journal(path) as journal:
        (match,) = journal.matches()
    assert (match.dated, match.damaged, match.events) == (False, False, (START, MatchClosed(2.0)))


def test_a_deleted_match_is_gone_and_its_number_is_not_used_again(path):
    with Journal(path) as journal, Journal(path) as other:
        journal.begin([MatchStarted(0.0)])
        journal.begin([START, MatchClosed(2.0)])
        table = MatchLock(path, 2)
        table.acquire()
        with pytest.raises(JournalError, match="on a table"):
            other.delete(2)
        table.release()
        assert other.delete(2) and not other.delete(2)
        assert journal.match(2) is None and journal.last_played().number == 1
        assert other.begin([START]) == 3
        assert [match.number for match in journal.matches(2)] == [3, 1]


def test_looking_creates_no_file(path):
    with Journal(path) as journal:
        assert journal.matches() == []
    assert not path.parent.exists()


def test_events_wait_in_memory_until_the_folder_can_be_written(path):
    path.parent.write_text("a file where the folder should be")
    with Journal(path) as journal:
        number = journal.begin([START])
        assert journal.trouble is WriteTrouble.UNWRITABLE and journal.match(number).events == (START,)
        path.parent.unlink()
        with Journal(path) as other:
            other.begin([MatchStarted(5.0)])
        journal.append(number, [MatchClosed(1.0)])
        assert journal.trouble is None
    with Journal(path) as journal:
        assert [match.events for match in journal.matches()] == [(START, MatchClosed(1.0)), (MatchStarted(5.0),)]


def test_a_full_disk_is_announced_and_loses_nothing(path):
    assert run_script("fill_the_disk.py", path) == {"while full": ["disk-full", 201], "afterwards": None}
    with Journal(path) as journal:
        assert [event.t for event in journal.match(1).events] == list(range(201))


def test_a_hundred_kills_lose_no_event_that_was_shown(path):
    rounds = run_script("kill_the_writer.py", path)
    assert len(rounds) == 100 and rounds[-1]["stored"] > 300
    for shown, stored, whole in (round.values() for round in rounds):
        assert whole and stored - shown in (0, 3)


def test_a_damaged_event_keeps_those_before_it(path):
    with Journal(path) as journal:
        journal.begin([START, Remark(1.0, "pause"), MatchClosed(2.0)])
    sql(path, "UPDATE events SET event = '{' WHERE serial = 3")
    with Journal(path) as journal:
        assert (journal.match(1).damaged, len(journal.match(1).events)) == (True, 2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(random.Random(0).randbytes(9000)), "Move it aside"),
        (lambda path: sql(path, "PRAGMA user_version = 2"), "later release"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "another program"),
    ],
)
def test_a_file_that_is_not_our_journal_is_refused_and_left_alone(path, spoil, cause):
    with Journal(path) as journal:
        journal.begin([START])
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(JournalError, match=cause):
        Journal(path)
    assert path.read_bytes() == before
