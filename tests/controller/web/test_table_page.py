"""A real table's pages in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect

from controller.feedback.buttons import Button
from controller.feedback.language import language
from controller.feedback.view import Role
from controller.formats import read_match
from controller.match.events import Played, Ruling
from controller.match.turns import Doubt
from controller.rules import Move, Roll, moved
from controller.table.orders import NewMatch
from controller.table.settings import Settings
from controller.web.site import open_records
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.gestures import choose_dice, drag, drag_between, press
from tests.controller.web.served import CREDENTIAL, LIMIT_S, tournament
from tests.rigs.waiting import wait_until
from vision.profile import Profile

PHONE = (390, 800)
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_phone_starts_a_match_corrects_it_and_shows_names_as_text(serve, visit):
    table = serve()
    page = visit(table.site.control_url, PHONE)
    assert "token" not in page.url
    press(page, "New match")
    page.get_by_label("Light checkers").fill(MARKUP)
    page.get_by_label("Match length").fill("5")
    press(page, "Start")
    expect(page.locator("#score")).to_contain_text(MARKUP)
    expect(page.locator("#score")).to_contain_text("Match to 5")

    table.wait(3)
    table.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    table.throw(DARK, 4, 2)
    expect(page.locator("#turns")).to_contain_text("8/5 6/5")
    press(page, "Correct the dice")
    choose_dice(page, 5, 2)
    press(page, "Save")
    wait_until(lambda: table.view().progress.roll == Roll(5, 2))
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]

    page.get_by_role("link", name="Matches").click()
    expect(page.locator("article").first).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


def test_a_refused_xgid_keeps_what_was_typed_and_a_position_can_be_entered_instead(serve, visit):
    table = serve()
    page = visit(table.site.control_url)
    press(page, "New match")
    page.get_by_label("Dark checkers").fill("Bob")
    page.get_by_label("Start from").select_option("xgid")
    page.get_by_placeholder("XGID=").fill("XGID=abc")
    press(page, "Start")
    expect(page.locator("dialog .error")).to_contain_text("XGID")
    page.get_by_label("Start from").select_option("board")
    wanted = moved(table.view().state.position, LIGHT, [Move(24, 20)])
    drag(page.locator("dialog .board"), 24, 20)
    press(page, "Start")
    wait_until(lambda: (table.view().state.position, table.view().state.dark) == (wanted, "Bob"))
    table.wait(2)
    expect(page.locator("#board .arrow")).to_have_count(1)


def test_a_page_says_when_the_table_is_gone_and_catches_up_when_it_is_back(serve, visit):
    table = serve()
    page = visit(table.site.watch_url + "watch")
    expect(page.locator("#headline")).to_have_text("Opening roll")
    assert page.locator("main").get_by_role("button").count() == 0
    port = int(table.site.watch_url.rstrip("/").rpartition(":")[2])
    table.close()
    expect(page.locator("#offline")).to_be_visible()
    table.switch_on({"web": {"port": port}})
    table.open()
    expect(page.locator("#turns li")).to_have_count(2)
    expect(page.locator("#offline")).to_be_hidden()


def test_the_overlay_is_transparent(serve, visit):
    page = visit(serve().site.watch_url + "overlay")
    expect(page.locator("#headline")).to_have_text("Opening roll")
    for part in ("html", "body"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_dragged_corners_reach_vision_in_pixels(serve, visit, monkeypatch):
    table, given = serve(), []
    table.tracker.profile = Profile((32, 18), ((8, 2), (24, 2), (24, 16), (8, 16)))
    monkeypatch.setattr("controller.web.table.camera.find_given", lambda _, corners: given.append(corners))
    page = visit(table.site.control_url)
    page.get_by_role("link", name="Camera").click()
    expect(page.locator("#finding")).to_have_text("The board has been found.")
    expect(page.locator("#camera")).to_have_js_property("naturalWidth", 32)
    picture, corner = page.locator("#camera").bounding_box(), page.get_by_label("Corner 1").bounding_box()
    start = (corner["x"] + 9, corner["y"] + 9)
    drag_between(page, start, (start[0] - picture["width"] / 8, start[1]))
    press(page, "Use these corners")
    assert [(round(x), round(y)) for x, y in wait_until(lambda: given)[0]] == [(4, 2), (24, 2), (24, 16), (8, 16)]


def test_the_director_sees_the_evidence_stops_the_clock_and_rules(serve, visit):
    table = serve(tournament("silent", clock={"enabled": True}))
    players, page = visit(table.site.control_url, PHONE), visit(table.site.watch_url + "director")
    page.get_by_label("credential").fill("a guess")
    press(page, "Sign in")
    expect(page.get_by_role("alert").first).to_have_text("That is not the director's credential.")
    page.get_by_label("credential").fill(CREDENTIAL)
    press(page, "Sign in")

    table.misplay().press(Button.TOP)
    table.wait(1)
    page.locator("#alerts button").click()
    expect(page.locator("dialog")).to_contain_text("Wrong distance")
    expect(page.locator("dialog img").first).to_have_js_property("naturalWidth", 32)
    expect(players.get_by_role("button")).to_have_text(["Speak", "Pause", "Call the director"])
    assert "llegal" not in players.inner_text("body")

    press(page, "Stop the clock")
    expect(players.locator("#headline")).to_have_text("Paused")
    press(page, "Make a ruling")
    page.locator("[name=ruling]").select_option("replay")
    page.get_by_label("Note for the record").fill(MARKUP)
    press(page, "Record the ruling")
    expect(page.locator("#rulings")).to_contain_text(MARKUP)
    assert [(r.ruling, r.note) for r in table.view(Role.DIRECTOR).state.rulings] == [(Ruling.REPLAY, MARKUP)]
    table.wait(2)
    expect(players.locator("#headline")).to_have_text("Restore the board")


def test_an_unsure_turn_of_a_recording_is_corrected_and_exported_again(serve, visit):
    table = serve().misplay()
    events = [
        replace(event, turn=replace(event.turn, doubts=(Doubt.LEGALITY,)))
        if isinstance(event, Played) and event.turn.illegal
        else event
        for event in table.loop.snapshot.events
    ]
    number = table.archive.journal.begin(events)
    with open_records(table.archive, Settings(web={"port": 0})) as site:
        page = visit(f"{site.watch_url}matches/{number}?token={site.token}")
        page.get_by_role("button", name="Move checkers").click()
        drag(page.locator("dialog .board.handled"), 3, 4, DARK)
        press(page.locator("dialog"), "This is what happened")
        expect(page.locator("#games")).to_contain_text("8/4 6/4")
        expect(page.locator("#unsure")).to_be_hidden()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download .mat").click()
        assert "42: 8/4 6/4" in download.value.path().read_text()
        assert not read_match(download.value.path()).illegal


def test_a_stored_match_is_downloaded_and_resumed_from_its_page(serve, visit):
    table = serve({"match": {"light": "Žofie"}}).open()
    table.loop.submit(NewMatch(light="Eva")).result(LIMIT_S)
    page = visit(table.site.control_url)
    page.get_by_role("link", name="Matches").click()
    page.locator("article", has_text="Žofie").get_by_role("link", name="Open").click()
    expect(page.locator("#title")).to_contain_text("Žofie")
    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    assert download.value.suggested_filename.endswith("-Žofie-Dark.html")
    assert "Žofie 31: 8/5 6/5" in download.value.path().read_text()
    press(page, "Resume on the table")
    expect(page.locator("#score")).to_contain_text("Žofie")
    expect(page.locator("#turns li")).to_have_count(2)


def test_a_visitor_plays_the_computer_gets_a_hint_and_reads_czech(serve, visit, program):
    program("gnubg")
    table = serve()
    page = visit(table.site.control_url)
    press(page, "New match")
    page.get_by_label("Opponent").select_option("dark")
    page.get_by_label("Start from").select_option("xgid")
    page.get_by_placeholder("XGID=").fill("XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10")
    press(page, "Start")
    wait_until(lambda: table.view().coaching.computer is DARK)
    table.wait(3)
    press(page, "Hint")
    expect(page.locator("#status")).to_contain_text("8/5 6/5")
    expect(page.locator("#board .arrow.hint")).to_have_count(2)
    hinted = page.locator("#hint .candidate").all_inner_texts()
    page.locator("#hint .candidate").last.click()
    expect(page.locator("#hint .arrow")).to_have_count(2)
    position = page.context.new_page()
    position.goto(f"{table.site.watch_url}position?xgid=XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10")
    expect(position.locator(".candidate")).to_have_text(hinted, use_inner_text=True)
    position.close()
    assert len(hinted) == 5
    page.get_by_label("Language").select_option("cs")
    expect(page.locator("#headline")).to_have_text(language("cs").gettext("Hint"))
    expect(page.locator("#controls")).to_contain_text(language("cs").gettext("New match"))
    assert table.view().language.code == "en"
