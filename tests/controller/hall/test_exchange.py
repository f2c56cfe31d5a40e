"""Real tables and a real hall, through a real Mosquitto."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from controller.feedback.view import Role
from controller.hall.broker import Broker, BrokerError
from controller.hall.messages import Assignment, Topics
from controller.match.events import Ruling
from controller.match.orders import Abandon, Rule
from controller.table import orders
from controller.table.hall_settings import HallSettings
from tests.controller.table.players import LIGHT
from tests.controller.web.served import Served
from tests.rigs.mosquitto import Mosquitto
from tests.rigs.waiting import wait_until


def journal_of(table):
    return {match.uid: match.events for match in table.archive.journal.matches()}


def order(table, command):
    table.loop.submit(command, Role.DIRECTOR).result(30)


def test_a_table_plays_through_an_outage_and_a_restart_and_the_hall_gets_each_event_once(venue):
    table = venue.table("Table 1")
    table.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    wait_until(lambda: venue.journal() == journal_of(table))
    venue.mosquitto.stop()
    order(table, Rule(Ruling.FORFEIT, "late", LIGHT))
    order(table, orders.NewMatch(light="Ann", dark="Bo"))
    table.sweep()
    table.open()
    wait_until(lambda: "cannot be reached" in table.said[-1] and not venue.floor.connected)
    table.close()
    table.switch_on(venue.settings("Table 1"))
    assert venue.journal() != journal_of(table)
    venue.mosquitto.start()
    wait_until(lambda: venue.journal() == journal_of(table))
    assert len(venue.journal()) == 2
    assert [(kept.result.ending, kept.result.table) for kept in venue.floor.results] == [("forfeit", "Table 1")]


def test_a_hall_that_starts_late_gets_the_events_matches_and_none_from_home(venue):
    at_home = Served(venue.folder / "pi")
    at_home.open()
    order(at_home, Abandon())
    at_home.close()
    table = venue.table("1", home="pi").open()
    venue.hall.close()
    venue.open_hall("another laptop")
    newest = table.archive.journal.matches()[0]
    wait_until(lambda: venue.journal() == {newest.uid: newest.events})
    assert len(journal_of(table)) == 2


def test_a_table_that_lost_its_last_writes_replaces_the_halls_copy(venue):
    table = venue.table("1").open()
    wait_until(lambda: venue.journal() == journal_of(table))
    before = venue.journal()
    table.close()
    with closing(sqlite3.connect(table.paths.journal)) as journal, journal:
        journal.execute("DELETE FROM events WHERE serial > (SELECT max(serial) - 2 FROM events)")
    table.switch_on(venue.settings("1"))
    wait_until(lambda: venue.journal() == journal_of(table) != before)


def test_a_table_that_stops_is_marked_even_after_the_hall_restarts_and_namesakes_are_told(venue):
    first = venue.table("1")
    venue.card("1", lambda card: not card.silent)
    first.close()
    venue.card("1", lambda card: card.silent)
    venue.hall.close()
    venue.open_hall()
    assert venue.card("1").silent
    first.switch_on(venue.settings("1"))
    assert not venue.card("1", lambda card: not card.silent).namesake
    venue.table("1").open()
    first.open()
    venue.card("1", lambda card: card.namesake)


def test_an_assignment_waits_for_its_table_and_starts_one_match(venue):
    table = venue.table("Stůl 7/+")
    venue.card("Stůl 7/+")
    table.close()
    venue.card("Stůl 7/+", lambda card: card.silent)
    venue.floor.assign("Stůl 7/+", Assignment(light="Ann", dark="Bo", length=11))
    sent = venue.card("Stůl 7/+").assignment
    venue.hall.close()
    venue.open_hall()
    table.switch_on(venue.settings("Stůl 7/+"))
    view = venue.card("Stůl 7/+", lambda card: not card.assignment).status.public
    assert (view.light, view.dark, view.match.terms.length) == ("Ann", "Bo", 11)
    matches, run = len(journal_of(table)), venue.card("Stůl 7/+").status.run
    # Repeated after a restart, and followed by one that is new, to show that it has arrived.
    table.close()
    table.switch_on(venue.settings("Stůl 7/+"))
    venue.card("Stůl 7/+", lambda card: not card.silent and card.status.run != run)
    topic = Topics(venue.broker["event"]).to_table("Stůl 7/+")
    for assignment in (sent, Assignment(id="1", light="Cy", dark="Di", length=3)):
        venue.floor._broker.send(topic, assignment)
    wait_until(lambda: table.view().state.light == "Cy")
    assert len(journal_of(table)) == matches + 1


def test_a_match_in_play_is_interrupted_only_when_the_director_meant_that_one(venue):
    table = venue.table("1").open()
    playing = venue.card("1", lambda card: card.status.playing).status.playing
    venue.floor.assign("1", Assignment(light="Ann", dark="Bo", length=5))
    venue.card("1", lambda card: card.refused)
    assert table.view().state.light == "Light"
    venue.floor.assign("1", Assignment(light="Ann", dark="Bo", length=5, replaces=playing))
    venue.card("1", lambda card: card.status.public.light == "Ann" and not card.assignment)


@pytest.fixture
def guarded(program, tmp_path):
    """A broker set up as docs/director/hall.md says."""
    key, certificate, passwords = (tmp_path / name for name in ("broker.key", "broker.crt", "passwords"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hall"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([program("openssl"), *request.split(), *names], check=True, capture_output=True)
    subprocess.run([program("mosquitto_passwd"), "-b", "-c", passwords, "table", "open sesame"], check=True)
    lines = (f"password_file {passwords}", f"certfile {certificate}", f"keyfile {key}")
    with Mosquitto(program("mosquitto"), tmp_path, *lines) as mosquitto:
        yield mosquitto


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "is connected"),
        ({"password": "wrong"}, "Check `username` and `password`"),
        ({"ca_file": ""}, "is not trusted"),
        ({"ca_file": "", "tls": False}, "`tls`"),
    ],
)
def test_credentials_and_tls_work_and_each_mistake_is_named(guarded, tmp_path, change, words):
    right = {"username": "table", "password": "open sesame", "tls": True, "ca_file": "broker.crt"}
    said = []
    settings = HallSettings(broker="127.0.0.1", port=guarded.port, **right | change)
    with closing(Broker(settings, tmp_path, said.append)) as broker:
        broker.open(["gammoneye/test"], lambda: None, print)
        assert words in wait_until(lambda: said)[0]
        assert broker.connected == (not change)


def test_a_missing_certificate_is_refused_at_the_start(tmp_path):
    with pytest.raises(BrokerError, match=r"gone\.crt: hall\.ca_file"):
        Broker(HallSettings(broker="127.0.0.1", tls=True, ca_file="gone.crt"), tmp_path, print)
