"""A match's page as a student uses it, served and as a report."""

import base64
import json
import re
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from controller.engine import finding
from controller.feedback.language import language
from controller.match.events import MatchStarted
from controller.record.evidence import jpeg
from controller.web.matches.frozen import frozen_page
from tests.controller.progress.stored import BLUNDERS
from tests.controller.record.happenings import eventful_match
from tests.controller.record.typed import PLAYS, played
from tests.controller.web.editor.conftest import Review
from tests.controller.web.editor.test_editor_page import keys
from tests.controller.web.gestures import press
from tests.rigs.playing import free_port
from vision.frame import Frame

PICTURE = jpeg(np.zeros((720, 1280, 3), np.uint8), 1280, 80)
SHORT = [*PLAYS[:4], "double", "drop"]


@pytest.fixture
def analysed(site, visit, program):
    program("gnubg")
    site.client.post("/drop?name=a.mat", content=BLUNDERS.read_bytes()).raise_for_status()
    page = visit(site.link(), permissions=["clipboard-read"])
    expect(page.locator("#light-player")).to_contain_text("3 blunders")
    return page


def offline(visit, html, folder):
    (folder / "report.html").write_text(html, encoding="utf-8")
    page = visit((folder / "report.html").as_uri(), offline=True)
    keys(page)
    return page


def test_a_match_is_studied_from_the_keyboard_and_has_the_rating_that_progress_has(analysed, site):
    page = analysed
    keys(page, "l", "c")
    expect(page.locator("#verdict")).to_contain_text("Blunder −0.5")  # noqa: RUF001
    xgid = "XGID=-b---BD-B---eE---b-d-b--B-:0:0:1:61:0:0:0:5:10"
    assert page.evaluate("navigator.clipboard.readText()") == xgid
    candidates = page.locator(".candidate .equity").all_inner_texts()
    keys(page, "kkkkk", "a")
    expect(page.locator(".candidate[aria-pressed=true]")).to_contain_text("13/7 8/7")

    page.get_by_role("button", name=re.compile(r"^Cube \d")).click()
    expect(page.locator("#advice .action")).to_have_text("No double, take")
    keys(page, "ArrowDown", "ArrowDown")
    expect(page.locator("#place")).to_have_text("Game 1, turn 5: Ann")
    page.locator("#chart .blunder").last.click(force=True)
    expect(page.locator("#place")).to_have_text("Game 2, turn 1: Ann")

    rating = page.locator("#light-player .pr b").inner_text()
    assert f'class="rating">{rating}<' in site.client.get("/progress?player=Ann").text
    keys(page, "Home", "l")
    page.keyboard.press("o")
    expect(page.locator("#xgid")).to_have_value(xgid)
    expect(page.locator(".candidate .equity")).to_have_text(candidates[:5])


def test_a_mended_play_is_analysed_and_the_report_is_the_page_offline(analysed, site, visit, tmp_path):
    page = analysed
    keys(page, "PageDown", "31 8/5 6/5", "Enter")
    expect(page.locator("#light-player")).to_contain_text("2 blunders")
    expect(page.locator("#analysing")).to_be_hidden()
    report = offline(visit, site.client.get("/matches/1/match.html").text, tmp_path)
    for each in (page, report):
        keys(each, "Home", "l")
    for part in ("#summary", "#games", "#advice", "#place"):
        expect(report.locator(part)).to_have_text(page.locator(part).text_content())
    keys(report, "x", "62", "ArrowRight")
    expect(report.locator("#place")).to_have_text("Game 1, turn 4: Bob")
    expect(report.locator("#typed, #mend, #actions button").locator("visible=true")).to_have_count(0)


def test_the_reports_log_tells_all_that_happened_in_order(visit, tmp_path):
    name = '"></script><img src=x onerror=alert(1)>{dark}{{ 7*7 }}'
    page = offline(visit, frozen_page(eventful_match(name), None, language(), lambda t: PICTURE), tmp_path)
    expect(page.locator("#title")).to_contain_text(name)
    expect(page.locator("#remarks")).to_contain_text("Unsure of the dice. The dice looked like 64.")
    expect(page.locator("#pictures img").first).to_have_js_property("naturalWidth", 1280)
    press(page, "The referee's log")
    said = [
        "0:03 22: The opening roll is a tie.",
        "Bob 42: 8/4 6/4 Illegal play, corrected. Wrong distance",
        "First played as 8/4 6/3. The illegal play",
        f"0:40 Ruling: the turn is played again. Both players agree, says {name}.",
        "Unsure of the dice.",
        "Taken back. Bob 21: 13/9 - Illegal play.",
        "That double is not allowed.",
        "1:03:20 Ruling: the play stands. No appeal.",
    ]
    expect(page.locator("#log")).to_be_visible()
    story = " ".join(" ".join(page.locator("#log :is(p, figcaption)").all_inner_texts()).split())
    places = [story.find(words) for words in said]
    assert -1 not in places and places == sorted(places), dict(zip(said, places, strict=True))
    page.locator("#log a").nth(1).click()
    expect(page.locator("#place")).to_have_text("Game 1, turn 2: Bob")


def test_a_report_halves_the_pictures_of_undisputed_turns_and_needs_no_play():
    html = frozen_page(eventful_match(), None, language(), lambda t: PICTURE)
    pictures = json.loads(re.search('id="answers">(.*?)</script>', html)[1])["pictures"]
    widths = {t: Frame(0, base64.b64decode(url.partition(",")[2])).picture.shape[1] for t, url in pictures}
    assert (widths[10], widths[20], widths[70], widths[95]) == (640, 1280, 1280, 640)
    assert "Light against Dark" in frozen_page([MatchStarted(0)], None, language(), lambda t: b"broken")


def test_without_gnubg_each_page_works_and_says_how_to_get_it_until_it_is_there(site, visit, program, monkeypatch):
    program("gnubg")
    with monkeypatch.context() as lacking:
        lacking.setattr(finding, "_first_in", lambda _: None)
        site.journal.begin(played(SHORT))
        page = visit(site.site.control_url)
        for address, part in (("home", "main"), ("position", "#advice"), ("progress?player=Ann", "main")):
            page.goto(f"{site.site.watch_url}{address}")
            expect(page.locator(part)).to_contain_text("apt install gnubg")
        page.goto(site.link())
        expect(page.locator("#no-analysis")).to_have_text("Install GNU Backgammon first: sudo apt install gnubg")
        keys(page, "ArrowDown")
        expect(page.locator("#turn")).to_contain_text("8/4 6/4")
    expect(page.locator("#verdict")).to_have_text("Best play")


@pytest.mark.parametrize(("text", "why"), [("77", "A roll is two numbers"), ("62 24/99", "24/99 is no play of 62")])
def test_text_that_is_no_play_stays_in_the_box_with_the_reason(site, visit, text, why):
    site.journal.begin(played(SHORT))
    page = visit(site.link())
    keys(page)
    keys(page, text, "Enter")
    expect(page.locator("#remarks .bad")).to_contain_text(why)
    expect(page.locator("#typed")).to_have_value(text)


def test_a_tab_that_is_left_open_over_a_restart_still_saves(visit, tmp_path):
    port = free_port()
    with ExitStack() as stack:
        first = Review(stack, tmp_path, port)
        first.journal.begin(played(SHORT))
        page = visit(first.link())
        keys(page)
    with ExitStack() as stack:
        second = Review(stack, tmp_path, port)
        keys(page, "End", "31 8/5 6/5", "Enter")
        assert len(second.state().games) == 2
    second.paths.review_token.unlink()
    with ExitStack() as stack:
        Review(stack, tmp_path, port)
        keys(page, "u")
        expect(page.locator("#toast")).to_contain_text("This page's key is no longer valid")
