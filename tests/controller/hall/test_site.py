import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

from controller.feedback.view import Role
from controller.hall.messages import Assignment
from controller.match import orders
from controller.match.events import Ruling
from controller.table.visibility import BEAT_S
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.conftest import QUIET
from tests.controller.web.served import CREDENTIAL
from tests.rigs.waiting import wait_until


def forfeit(table):
    table.loop.submit(orders.Rule(Ruling.FORFEIT, "A private note", DARK), Role.DIRECTOR).result(30)


def test_in_silent_mode_the_public_cannot_tell_an_illegal_play_from_a_legal_one(venue):
    venue.table("legal", "silent").open()
    venue.table("illegal", "silent").misplay()
    for table in venue.tables:
        table.throw(LIGHT, 2, 1)
        table.wait(2 * BEAT_S)
    for name in ("legal", "illegal"):
        venue.card(name, lambda card: card.status.true.dice and card.status.public.turn is DARK)
    legal, illegal = sorted(venue.shown()["tables"], key=lambda table: table.pop("name"), reverse=True)
    assert legal == illegal and legal["board"]["light"][4] == 2
    told = {table["name"]: table for table in venue.shown("director")["tables"]}
    assert told["legal"]["alerts"] == [] and told["legal"]["board"] != told["illegal"]["board"]
    assert [alert["tone"] for alert in told["illegal"]["alerts"]] == ["bad"]


def test_verdicts_records_and_assignments_are_the_directors_alone(venue):
    table = venue.table("1").misplay()
    forfeit(table)
    wait_until(lambda: venue.floor.results)
    public, director = venue.visitor(), venue.visitor(director=True)
    for path in ("/director", "/events/director", "/events/player", "/matches/1/match.mat"):
        assert public.get(path).status_code == 403
    assert {public.get(path).status_code for path in ("/matches.zip", "/publish", "/published.zip")} == {403}
    assert {public.post(path, json={}).status_code for path in ("/pairings", "/round", "/publish", "/seen")} == {403}
    wanted = {"table": "1", "light": "Ann", "dark": "Bo", "length": 5}
    assert public.post("/assignments", json=wanted).status_code == 403
    assert public.post("/forget", json={"table": "1"}).status_code == 403
    assert director.post("/assignments", json=wanted, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    refused = director.post("/assignments", json=wanted | {"length": 100})
    assert (refused.status_code, refused.json()) == (422, {"detail": "Match length: Give at most 99."})
    assert director.post("/assignments", json=wanted | {"table": "2"}).status_code == 404
    assert venue.card("1").assignment is None
    assert "forfeit" in public.get("/results.csv").text
    assert "42: Illegal play" in director.get("/matches/1/match.mat").text
    assert "A private note" in director.get("/matches/1/match.html").text
    assert table.site.token not in json.dumps(venue.shown("director"))


def test_a_pass_from_the_hall_opens_its_own_table_once(venue):
    first, second = venue.table("1"), venue.table("2")
    director = venue.visitor(director=True)
    for name in "12":
        venue.card(name, lambda card: card.status.url)
    assert venue.visitor().get("/open?table=1").status_code == 403 and director.get("/open?table=3").status_code == 404
    link = director.get("/open?table=1").headers["location"]
    path = link.removeprefix(first.site.watch_url)
    statuses = [
        each.visitor(Role.SPECTATOR).get(path, follow_redirects=True).status_code for each in (second, first, first)
    ]
    assert CREDENTIAL not in link and statuses == [403, 200, 403]


def test_a_match_that_was_interrupted_in_its_first_game_is_in_the_downloads(venue):
    venue.table("1", "silent").open()
    public, director = venue.visitor(), venue.visitor(director=True)
    playing = venue.card("1", lambda card: len(card.so_far.state.game.entries) == 2).status.playing
    with zipfile.ZipFile(io.BytesIO(director.get("/matches.zip").content)) as packed:
        assert b"42: 8/4 6/4" in packed.read("1-Light-Dark.mat")
    assert "unfinished" not in public.get("/results.csv").text
    venue.floor.assign("1", Assignment(light="Cy", dark="Di", length=3, replaces=playing))
    wait_until(lambda: "Light,Dark,7,0,0,,unfinished" in public.get("/results.csv").text)
    assert [result["number"] for result in venue.shown("director")["results"]] == [1]


def direct(venue, chromium):
    from playwright.sync_api import expect, sync_playwright

    table, faults = venue.table("Table 1", "silent"), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(reduced_motion="reduce")
        page.on("pageerror", faults.append)
        page.goto(f"{venue.url}director")
        page.get_by_label("The director's credential").fill(CREDENTIAL)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("button", name="Assign players").click()
        page.get_by_label("Light").fill("<b>Ann</b>")
        page.get_by_label("Dark").fill("Bo")
        page.get_by_label("Match length").fill("3")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".station")).to_contain_text("Match to 3", timeout=30_000)
        expect(page.locator(".station")).to_contain_text("<b>Ann</b>")
        table.wait(3)
        table.misplay()
        expect(page.locator("#attention")).to_contain_text("Bo", timeout=30_000)
        expect(page.locator("#attention time")).to_be_visible()
        with page.expect_popup() as opened:
            page.locator("#attention a").click()
        expect(opened.value.locator("#alerts")).to_contain_text("Bo", timeout=30_000)
        assert opened.value.url == f"{table.site.watch_url}director"
        opened.value.close()
        forfeit(table)
        expect(page.locator("#results")).to_contain_text("forfeit", timeout=30_000)
        venue.floor.assign("Table 1", Assignment(light="Cy", dark="Di", length=3))
        expect(page.locator("#attention")).to_contain_text("Earlier match, <b>Ann</b> against Bo", timeout=30_000)
        page.get_by_role("button", name="Mark as seen").click()
        expect(page.locator("#attention")).to_be_hidden(timeout=30_000)
        table.close()
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("#nobody")).to_be_visible(timeout=30_000)
        browser.close()
    assert not faults


def test_a_director_assigns_players_sees_the_alert_and_the_result(venue, program):
    # Playwright allows one instance to a thread, and the table's pages may be holding this thread's.
    with ThreadPoolExecutor() as thread:
        thread.submit(direct, venue, program("chromium")).result()
