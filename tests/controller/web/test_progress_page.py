"""Progress and practice as a visitor meets them."""

import json
import re
from contextlib import contextmanager
from urllib.parse import quote

import httpx
from playwright.sync_api import expect

from controller.feedback.view import Role
from controller.match.events import MatchStarted
from tests.controller.progress.stored import BLUNDERS
from tests.controller.record.typed import PLAYS, played
from tests.controller.web.gestures import drag, press
from tests.controller.web.served import tournament
from tests.controller.web.test_simulator_page import running, says

ONE_BLUNDER = """
 5 point match
 Game 1
 Bob : 0                        Ann : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
  2) 65: 24/13                   61: 8/2 8/7
"""


def test_a_match_is_imported_and_its_worst_play_set_up_and_played_right(visit, program, tmp_path):
    program("gnubg")
    (tmp_path / "last night.mat").write_text(ONE_BLUNDER)
    with running(tmp_path / "home") as simulator:
        page = visit(simulator.site.control_url, (1440, 900))
        says(page, "Opening roll")
        page.get_by_role("link", name="Home").click()
        page.locator("#files").set_input_files(tmp_path / "last night.mat")
        notices = ["last night.mat is imported.", "Warning, line 6: the game is unfinished."]
        expect(page.locator("#arrivals li > :is(span, p)")).to_have_text(notices)
        page.get_by_role("link", name="Ann").click()
        worst = page.locator("#blunders article").first
        expect(worst).to_contain_text("How do you play 6-1?")
        expect(page.locator("#ratings .chart circle").first).to_be_visible()

        worst.get_by_role("button", name="On the table").click()
        says(page, "Set up the position shown.")
        expect(page.locator("#leds i.top[data-colour]").first).to_be_attached()
        press(page, "Set it up for me")
        says(page, "Ann to play")
        drag(page.locator("#board"), 13, 7)
        drag(page.locator("#board"), 8, 7)
        press(page, "That is my play")
        expect(page.locator("#headline")).to_have_text("Right")

        page.goto(f"{simulator.site.watch_url}progress?player=ann")
        expect(worst).to_contain_text("solved")


@contextmanager
def simulated(home, library):
    with running(home, library=library) as simulator, httpx.Client(base_url=simulator.site.watch_url) as client:
        client.get(simulator.site.control_url)
        yield simulator, client


def test_the_simulator_shares_the_library_and_its_own_games_stay_out(gammoneye, tmp_path):
    library = tmp_path / "home"
    with simulated(tmp_path / "first", library) as (simulator, client):
        own = simulator.journal.begin(played(PLAYS))
        assert client.post("/drop?name=a.mat", content=ONE_BLUNDER).json()["link"] == "/matches/1"
        gammoneye("import", BLUNDERS)
        page = client.get("/progress?player=Ann").text
        assert "2 matches" in page and 'href="/matches/2"' in page
        listing = client.get("/matches").text
        assert re.findall(r'href="/matches/(\d+)"', listing) == [str(own), "2", "1"]
        assert listing.count("simulated, and not kept") == 1
        for number in (1, own):
            client.post(f"/matches/{number}/corrections", json={"do": "set-details", "dark": "Cy"}).raise_for_status()
    with simulated(tmp_path / "second", library) as (_, client):
        assert "1 match" in client.get("/progress?player=Cy").text
    assert [match["id"] for match in json.loads(gammoneye("matches", "--json")[1])] == [1, 2]


def test_the_list_of_matches_has_pages_and_is_searched(serve, visit):
    table = serve()
    for number in range(1, 71):
        table.archive.journal.begin([MatchStarted(0.0, light=f"Jiří <{number}>" if number % 2 else "Ann")])
    page = visit(table.site.control_url, (390, 800))
    page.goto(f"{table.site.watch_url}matches")
    page.get_by_role("searchbox").fill("jiri")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("article .name").first).to_have_text("Jiří <69>")
    page.get_by_role("link", name="Show older matches").click()
    expect(page.locator("article")).to_have_count(5)
    expect(page.locator("main nav")).to_contain_text("2 / 2 · 35 matches")


def test_an_upload_is_stored_once_and_names_stay_text(serve, tmp_path):
    client, name = serve().visitor(), "<b>A&n/n"
    text = BLUNDERS.read_text().replace("Ann", name) + "; a long comment\n" * 2000
    answers = [client.post("/drop?name=a.mat", content=text).json()["words"] for _ in range(2)]
    assert answers == ["a.mat is imported.", "a.mat was already stored."]
    for address in ("/home", "/progress", f"/progress?player={quote(name, safe='')}"):
        page = client.get(address).raise_for_status().text
        assert "&lt;b&gt;A&amp;n/n" in page and name not in page
    refused = client.post("/drop?name=notes.txt", content="shopping list")
    assert (refused.status_code, refused.json()["detail"].startswith("notes.txt: it is not a match")) == (422, True)
    assert client.get("/progress?player=Cy").status_code == 404


def test_study_needs_the_token_and_is_off_in_a_tournament(serve):
    visitors = {403: serve().visitor(Role.SPECTATOR), 409: serve(tournament()).visitor(Role.DIRECTOR)}
    for status, client in visitors.items():
        answers = [
            client.get("/progress"),
            client.get("/progress/analysis?player=Ann"),
            client.post("/drop?name=a.mat", content=BLUNDERS.read_bytes()),
            client.get("/videos"),
            client.post("/home/phone?letting_in=true"),
            client.get("/position"),
            client.get("/position/setting"),
            client.get("/matches/current/analysis"),
            client.post("/practise/card", json={"player": "Ann"}),
            client.post("/practice", json={"do": "start", "player": "Ann"}),
        ]
        assert [answer.status_code for answer in answers] == [status] * len(answers)


def test_a_page_whose_script_is_late_shows_no_dead_control_and_loses_no_file(visit, serve):
    page, held = visit((site := serve().site).control_url), []
    page.route("**/home/page.js", lambda route: held.append(route))
    with page.expect_request("**/home/page.js"):
        page.goto(f"{site.watch_url}home", wait_until="commit")
    expect(page.get_by_role("heading", name="Drop a video")).to_be_visible()
    expect(page.locator("#files")).to_be_hidden()
    page.locator("#files").set_input_files(BLUNDERS)
    held[0].continue_()
    expect(page.locator("#arrivals")).to_contain_text("blunders.mat is imported.")
    expect(page.locator("#files")).to_be_visible()
