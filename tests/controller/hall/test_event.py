"""A whole event through a real broker: from a pairings file to the published pages."""

import csv
import io
import zipfile
from pathlib import Path
from random import Random

import pytest

from controller.feedback.view import Role
from controller.formats.files import replay_text
from controller.hall.store import Store, event_stem
from controller.simulation.competitors import Competitors
from controller.web.hall.publishing import published_folder
from tests.rigs.waiting import wait_until

PAIRINGS = """\
Spring Open;;;;
Round;Table;Player 1;Player 2;Length
1;1;Ann;Bo;1
1;2;Čeněk;<b>Di</b>;1
1;3;Eva;Fin;1
;;;;
2;1;Ann;Eva;1
2;2;Bo;Čeněk;1
2;3;<b>Di</b>;Fin;1
""".replace("\n", "\r\n").encode("utf-8-sig")


class RehearsedTable:
    """A table with the players of a rehearsal, and its director's browser."""

    def __init__(self, venue, number):
        self.table = table = venue.table(f"Table {number}", "silent")
        self.director = table.visitor(Role.DIRECTOR)
        self.players = Competitors(table.hands, lambda: table.view(Role.DIRECTOR), self.press, Random(number))

    @property
    def state(self):
        return self.table.view(Role.DIRECTOR).state

    def press(self, command):
        self.table.loop.submit(command, Role.DIRECTOR).result(30)

    def play_until(self, done, errors=0.0):
        for _ in range(200):
            if done(self.state):
                return
            self.table.film(self.players.act(errors))
        pytest.fail(self.table.says)

    def order(self, **form):
        return self.director.post("/orders", json=form)


def start_round(director, tables, number):
    rows = [row for row in director.post("/pairings", content=PAIRINGS).json() if row["round"] == number]
    director.post("/round", json={"assignments": [row["form"] for row in rows]}).raise_for_status()
    wait_until(lambda: all(each.state.details.round == number for each in tables))


def results(visitor, path="/results.csv"):
    rows = csv.DictReader(io.StringIO(visitor.get(path).content.decode("utf-8-sig")))
    return {(row["round"], row["table"]): row["winner"] for row in rows}


def test_two_rounds_on_three_tables_from_the_pairings_to_the_published_pages(venue, monkeypatch):
    monkeypatch.setattr("controller.simulation.competitors.HOPELESS", 1.0)
    tables = first, second, third = [RehearsedTable(venue, number) for number in (1, 2, 3)]
    director, public = venue.visitor(director=True), venue.visitor()
    wait_until(lambda: len(venue.floor.cards()) == 3)
    start_round(director, tables, "1")

    # The director opens an alert, play goes on, and the ruling is stale. Going back to that turn still works.
    first.play_until(lambda state: state.open_illegal, errors=1)
    seen = first.table.shown(first.director, Role.DIRECTOR)["alerts"]
    turn = {"game": 0, "index": len(first.state.game.entries) - 1}
    first.play_until(lambda state: len(state.game.entries) > turn["index"] + 1)
    before = first.state
    stale = first.order(do="rule", ruling="replay", revision=seen["in_view"]["revision"], **turn)
    assert (stale.status_code, first.state) == (409, before)
    first.order(do="rule", ruling="rewind", note="A private note", **turn).raise_for_status()
    second.play_until(lambda state: state.open_illegal, errors=1)
    for each in tables:
        each.play_until(lambda state: state.over)
    winners = {("1", f"Table {at}"): each.state.name(each.state.winner) for at, each in enumerate(tables, 1)}
    wait_until(lambda: results(public) == winners)
    third_match, third_loser = third.table.loop.snapshot.match_id, third.state.winner.opponent
    winners["1", "Table 3"] = third.state.name(third_loser)

    # The second round is played while the broker is away, and a result of the first is corrected meanwhile.
    start_round(director, tables, "2")
    venue.mosquitto.stop()
    correction = {"do": "correct-outcome", "game": 0, "winner": third_loser, "win": 1}
    third.director.post(f"/matches/{third_match}/corrections", json=correction).raise_for_status()
    for at, each in enumerate(tables, 1):
        each.play_until(lambda state: state.over)
        winners["2", f"Table {at}"] = each.state.name(each.state.winner)
    venue.mosquitto.start()
    wait_until(lambda: results(public) == winners, instead=lambda: str(results(public)))
    assert [len(venue.card(f"Table {at}").earlier) for at in (1, 2, 3)] == [0, 1, 0]
    assert {row["words"] for row in director.post("/pairings", content=PAIRINGS).json()} == {"It has been played."}

    numbers = {(kept.result.round, kept.table): kept.number for kept in venue.floor.results}
    with zipfile.ZipFile(io.BytesIO(director.get("/matches.zip").content)) as packed:
        files = {name: packed.read(name).decode() for name in packed.namelist()}
    corrected = files[f"{numbers['1', 'Table 3']}-1-Eva-Fin.mat"]
    assert len(files) == 7 and '[Event "Spring/Open #1"]' in corrected and '[Round "1"]' in corrected
    assert replay_text(corrected).record.games[0].result.winner is third_loser

    shown = dict.fromkeys(numbers.values(), "replay")
    director.post("/publish", json={"shown": shown}).raise_for_status()
    hidden, result_only = numbers["2", "Table 1"], numbers["2", "Table 2"]
    chosen = {"shown": shown | {hidden: "nothing", result_only: "result"}, "verdicts": True}
    folder = Path(director.post("/publish", json=chosen).json()["folder"])
    pages = {path.name: path.read_text() for path in folder.iterdir()}
    replays = {f"{number}.{kind}" for number in shown.keys() - {hidden, result_only} for kind in ("html", "mat")}
    assert pages.keys() == {"index.html", "results.csv", "replay.css", "replay.js", *replays}
    assert results(public, "/published/results.csv") == {
        at: name for at, name in winners.items() if at != ("2", "Table 1")
    }
    assert pages[f"{numbers['1', 'Table 3']}.mat"] == corrected
    assert "Ruling: play goes back" in pages[f"{numbers['1', 'Table 1']}.html"]
    assert not any("private" in text for text in pages.values()) and "&lt;b&gt;Di" in pages["index.html"]

    assert not venue.shown("director")["health"]["outdated"]
    third.order(**correction | {"winner": third.state.winner.opponent}).raise_for_status()
    wait_until(lambda: venue.shown("director")["health"]["outdated"])


def test_pairings_name_a_match_that_began_before_them_and_names_can_be_mended(venue):
    table, director = venue.table("Table 1").open(), venue.visitor(director=True)
    venue.card("Table 1", lambda card: card.so_far.state.game.entries)
    (row,) = director.post("/pairings", content="1,Ann,Bo,7,Final").json()
    for light in ("Ann", "Anne"):
        director.post("/assignments", json=row["form"] | {"light": light}).raise_for_status()
        state = venue.card("Table 1", lambda card, name=light: card.so_far.state.light == name).so_far.state
    assert (state.dark, state.details.round, len(state.game.entries)) == ("Bo", "Final", 2)
    assert table.view().state.light == "Anne"
    (row,) = director.post("/pairings", content="1,Cy,Di,7,Final").json()
    assert (row["form"], row["words"]) == (None, "Anne and Bo are still playing there.")


def test_long_event_names_get_files_of_their_own_and_short_ones_keep_theirs(tmp_path):
    for event in ("日" * 100, "日" * 99 + "本", "日" * 26):
        Store(tmp_path / f"{event_stem(event)}.sqlite3").close()
    assert len(list(tmp_path.iterdir())) == 3 and event_stem("Spring Open") == "Spring%20Open"


def test_the_published_folder_is_called_as_the_event_is_and_an_earlier_one_is_moved_there(tmp_path):
    (tmp_path / "Spring%20Open-public").mkdir()
    assert published_folder(tmp_path, "Spring Open") == tmp_path / "Spring Open-public"
    for event in ("Pohár města", "../a/b", "..\\a:b", "日" * 100, "日" * 99 + "本"):
        published_folder(tmp_path, event).mkdir()
    names = {path.name for path in tmp_path.iterdir()}
    assert len(names) == 6 and {"Spring Open-public", "Pohár města-public"} < names
