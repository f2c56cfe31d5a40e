"""The hall's side alone, with messages lost, repeated and damaged at will."""

import csv
import io
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from controller.feedback.view import View
from controller.hall import outbox
from controller.hall.floor import SILENT_S, Floor
from controller.hall.messages import Events, Extent, Status, TableView, parse
from controller.hall.records import Records
from controller.hall.results import MatchResult, as_csv
from controller.hall.store import Store, StoreError
from controller.library.journal import Journal
from controller.match.codec import encode
from controller.match.events import GameEnded, MatchClosed, MatchStarted, Remark, Rewritten
from controller.match.state import fold
from controller.match.table_events import DirectorCalled, FlagFell
from controller.match.turns import Outcome
from controller.referee.progress import Phase, Progress
from controller.rules import Ending, Match, Side, Terms

NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)
STARTED = MatchStarted(0.0)
TABLE_VIEW = TableView.of(View(fold([STARTED]), Progress(Phase.SET_UP)))
STATUS = Status(run="a", public=TABLE_VIEW, true=TABLE_VIEW)


class Deaf:
    def send(self, topic, message):
        pass


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "hall.sqlite3")) as store:
        yield store


def batch(*events):
    return Events(match="ab", started=NOON, after=Extent(), lines=tuple(map(encode, events)))


@given(st.lists(st.tuples(st.integers(1, 5), st.sampled_from(["lost", "once", "twice", "late"])), max_size=8))
def test_whatever_happens_to_messages_one_request_makes_the_copy_whole(fates):
    with TemporaryDirectory() as name, Journal(Path(name, "j")) as journal, closing(Store(Path(name, "h"))) as store:
        events, late = [STARTED], []
        number, table, hall = journal.begin(events), outbox.Outbox(journal, "e", Path(name, "m")), Records(store)
        table.follow(number, events)
        for news in table.missing(table.playing, Extent()):
            hall.take("1", news)
        for count, fate in fates:
            events = [*events, *(Remark(float(len(events) + step), "note") for step in range(count))]
            (news,) = table.follow(number, events)
            late += [news] * (fate == "late")
            for _ in range({"once": 1, "twice": 2}.get(fate, 0)):
                hall.take("1", news)
        for news in reversed(late):
            hall.take("1", news)
        for uid, extent in hall.differing("1", table.has).items():
            for news in table.missing(uid, extent):
                hall.take("1", news)
        assert store.lines(1) == list(map(encode, events)) and not hall.differing("1", table.has)


def test_a_table_that_just_goes_quiet_is_marked(store):
    now = 0.0
    floor = Floor(store, Deaf(), "e", lambda: now)
    floor.hear("from/1", STATUS)
    (card,) = floor.cards()
    now = SILENT_S - 1
    floor.hear("from/1", parse(STATUS.model_dump_json().encode()))
    assert floor.cards()[0] is card and not card.silent
    now += SILENT_S + 1
    assert floor.cards()[0].silent


@pytest.mark.parametrize(
    "message",
    [
        parse(b"\xff{"),
        parse(STATUS.model_dump_json().replace('"version":1', '"version":2').encode()),
        parse(STATUS.model_dump_json().replace('"url":""', '"url":"javascript:alert(1)//"').encode()),
        batch(STARTED, Rewritten.rewinding(1.0, 5, 0)),
        batch(STARTED).model_copy(update={"lines": ("{}",)}),
    ],
)
def test_what_cannot_be_read_is_told_and_not_kept(store, message):
    floor = Floor(store, Deaf(), "e")
    floor.hear("from/1", STATUS)
    floor.hear("from/1", message)
    assert floor.cards()[0].unreadable and not store.matches()


def test_a_renamed_tables_result_is_listed_once(store):
    records = Records(store)
    for table in ("1", "One"):
        records.take(table, batch(STARTED, MatchClosed(1.0, Side.DARK)))
    assert len(records.results) == len(Records(store).results) == 1


def test_names_stay_text_in_the_csv():
    state = fold([MatchStarted(0.0, light="=1+1", dark='Åse "Bo", Jr'), MatchClosed(1.0, Side.DARK)])
    (row,) = csv.DictReader(io.StringIO(as_csv([MatchResult.of("@1", NOON, state)]).decode("utf-8-sig")))
    assert (row["table"], row["light"], row["winner"], row["ending"]) == ("'@1", "'=1+1", 'Åse "Bo", Jr', "forfeit")


def test_a_damaged_store_says_what_to_do(tmp_path):
    (tmp_path / "hall.sqlite3").write_text("not a database " * 99)
    with pytest.raises(StoreError, match="Move it aside"):
        Store(tmp_path / "hall.sqlite3")


def test_a_renamed_tables_corrected_result_replaces_the_old_one_but_a_clones_match_is_another(store):
    records = Records(store)
    records.take("1", batch(STARTED, MatchClosed(1.0, Side.DARK)))
    records.take(
        "One", batch(STARTED, MatchClosed(1.0, Side.DARK), Rewritten.rewinding(2.0, 0, 0), MatchClosed(3.0, Side.LIGHT))
    )
    records.take("Clone", batch(STARTED, MatchClosed(5.0, Side.DARK)))
    assert [(kept.table, kept.result.winner) for kept in records.results] == [("One", Side.LIGHT), ("Clone", Side.DARK)]


def test_unseen_alerts_outlast_a_restart_of_the_hall_until_they_are_marked(store):
    Records(store).take("1", batch(STARTED, DirectorCalled(1.0), FlagFell(2.0, Side.DARK)))
    for left in (2, 1):
        (unseen,) = Records(store).unseen("1", but="cd")
        assert len(unseen.alerts) == left
        Records(store).mark_seen("1", unseen.number, unseen.alerts[0].key)
    assert not Records(store).unseen("1", but="cd")


def test_large_events_go_in_batches_that_the_hall_accepts(tmp_path, store):
    events = [STARTED, *(Remark(1.0, "note", {"text": "x" * 60_000}) for _ in range(40))]
    with Journal(tmp_path / "journal") as journal:
        table, hall = outbox.Outbox(journal, "e", tmp_path / "memory"), Records(store)
        table.follow(journal.begin(events), events)
        for news in table.missing(table.playing, Extent()):
            hall.take("1", parse(news.model_dump_json().encode()))
    assert not hall.differing("1", table.has)


@pytest.mark.parametrize("name", ["A;=2+2", 'A;"=2+2', "A; @x;-1", "=2+2"])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_name_is_a_formula_whichever_separator_a_spreadsheet_splits_at(name, delimiter):
    result = MatchResult.of("1", NOON, fold([MatchStarted(0.0, light=name), MatchClosed(1.0, Side.LIGHT)]))
    lines = as_csv([result]).decode("utf-8-sig").splitlines()
    cells = [cell.lstrip(' "') for row in csv.reader(lines, delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert next(csv.DictReader(lines))["winner"].replace("'", "") == name


def test_a_forfeit_that_an_earlier_release_stored_is_worked_out_anew(store):
    won = GameEnded(1.0, 0, Outcome(Side.DARK, 3, Ending.RESIGNATION))
    Records(store).take("1", batch(MatchStarted(0.0, Match(Terms(3))), MatchClosed(1.0, Side.LIGHT), won))
    (kept,) = store.matches()
    false = kept.result.model_copy(update={"winner": Side.LIGHT, "ending": "forfeit"})
    store.keep_match(replace(kept, result=false), (), alerted=False)
    assert [(each.result.winner, each.result.ending) for each in Records(store).results] == [(Side.DARK, "played")]
