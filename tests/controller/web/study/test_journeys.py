"""What a club player does, in Chromium, against `gammoneye open` and the real GNU Backgammon."""

import json
import re
import shutil

import cv2
import pytest
from playwright.sync_api import expect

from controller.formats import read_match
from tests.controller.formats.xg_files import records_of, xg_file
from tests.controller.progress.stored import BLUNDERS
from tests.controller.web.gestures import choose_dice, drag, press, spot
from tests.rigs.opening import opened
from tests.rigs.playing import free_port
from tests.vision.drawn import scene
from vision.synthetic.scene import Hand
from vision.synthetic.studio import Studio

PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}


@pytest.fixture(autouse=True)
def gnubg(program):
    program("gnubg")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_video_to_its_blunder_over_a_closed_tab_and_a_restart(visit, film, tmp_path):
    port = free_port()
    with opened(tmp_path, port=port) as site:
        page = visit(site.link)
        page.locator("#files").set_input_files(film)
        expect(page.locator(".video polygon")).to_be_visible()
        page.get_by_label("Light checkers").fill("Ann")
        page.get_by_label("Dark checkers").fill("Bob")
        page.get_by_label("Match length").fill("5")
        press(page, "Transcribe")
        expect(page.locator(".video progress")).to_be_visible()
        page.close()
    with opened(tmp_path, port=port) as site:
        page = visit(site.link)
        page.get_by_role("link", name="Study the match").click()
        expect(page.locator("#title")).to_have_text("Ann 0 – 0 Bob")  # noqa: RUF001
        expect(page.locator("#light-player")).to_contain_text("1 blunder")
        press(page, "1 blunder")
        expect(page.locator("#turn")).to_contain_text("8/7 8/2")
        expect(page.locator("#verdict")).to_contain_text("Blunder")
        expect(page.locator("#games .turn:visible")).to_have_count(1)
        page.get_by_role("button", name="13/7 8/7 best").click()
        expect(page.locator("#board .arrow.best")).to_have_count(2)
        expect(page.locator("#video")).to_be_visible()

        page.get_by_role("link", name="Home").click()
        expect(page.locator("#room")).to_contain_text(re.compile(r"They take [\d.]+ MB"))
        press(page, "Delete the video")
        press(page.locator("dialog"), "Delete the video")
        expect(page.locator("#videos")).to_be_hidden()
        page.get_by_role("link", name="Open").click()
        expect(page.locator("#no-video")).to_contain_text("has been deleted")
        expect(page.locator("#games")).to_contain_text("8/7 8/2")
    assert not list(tmp_path.rglob("*.mp4"))


def test_from_a_photograph_to_the_best_play_on_a_phone(visit, photograph, tmp_path):
    with opened(tmp_path) as site:
        page = visit(site.link, **PHONE)
        page.locator("#files").set_input_files(photograph)
        best = page.locator(".candidate").first
        expect(best).to_contain_text("8/3 6/3")
        expect(page.locator("#picture")).to_be_visible()
        assert fits_the_screen(page)

        xgid = page.locator("#xgid").input_value()
        press(page, "Try another way round")
        expect(page.locator("#xgid")).not_to_have_value(xgid)
        page.reload()
        for _ in range(3):
            press(page, "Try another way round")
        expect(page.locator("#xgid")).to_have_value(xgid)

        choose_dice(page, 6, 1)
        expect(best).to_contain_text("13/7 8/7")
        for point in (24, 23):
            page.touchscreen.tap(*spot(page.locator("#board"), point))
        page.get_by_label("Length").fill("7")
        page.get_by_label("Dark has").fill("6")
        expect(page.get_by_label("Crawford game")).to_be_checked()
        expect(page.locator("#xgid")).to_have_value("XGID=-b----E-C---eE---c-e---AA-:0:0:1:61:0:6:1:7:10")
        page.get_by_label("Dark has").fill("7")
        expect(page.locator("#advice")).to_contain_text("a score of 7 has already won a match to 7")
        page.get_by_label("Dark has").fill("2")
        press(page, "No dice: the cube")
        expect(page.locator("#advice .action")).to_have_text("No double, take")

        page.locator("#xgid").fill("XGID=nonsense")
        page.keyboard.press("Enter")
        expect(page.locator("#id-error")).to_contain_text("is not a usable XGID")
        page.locator("#xgid").fill("XGID=-A----------------------a-:0:0:1:00:0:0:0:0:10")
        page.keyboard.press("Enter")
        expect(page.locator("#advice .action")).to_have_text("Double, drop")
        expect(page.locator("#photograph")).to_be_hidden()


def test_a_point_that_a_hand_covers_is_marked_until_it_is_touched(visit, site, tmp_path):
    studio = Studio()
    cv2.imwrite(str(tmp_path / "hand.jpg"), studio.draw(scene(studio, hands=(Hand(-270, 60, (-270, 700)),))))
    page = visit(site.site.link("/position"))
    page.locator("#file").set_input_files(tmp_path / "hand.jpg")
    expect(page.locator("#doubts")).to_contain_text("Check the marked points")
    marked = page.locator("#board .doubt")
    before, place = marked.count(), marked.first.get_attribute("data-place")
    page.locator('[data-place="0"]').focus()
    page.keyboard.press("Enter")
    page.locator(f'[data-place="{place}"]').press("Enter")
    expect(marked).to_have_count(before - 1)


def test_from_an_xg_file_to_practice_with_no_table(visit, tmp_path):
    (xg := tmp_path / "final.xg").write_bytes(xg_file(records_of(read_match(BLUNDERS).record)))
    with opened(tmp_path / "home") as site:
        page = visit(site.link)
        page.locator("#files").set_input_files(xg)
        page.get_by_role("link", name="Practise 3 positions").click()
        expect(page.locator("#question")).to_have_text("You are doubled. Do you take?")
        press(page, "Take")
        expect(page.locator("#question")).to_have_text("Right")
        press(page, "Next position")

        expect(page.locator("#question")).to_have_text("How do you play 6-1?")
        board, submit = page.locator("#board"), page.get_by_role("button", name="That is my play")
        drag(board, 13, 8)  # No 5 was thrown.
        expect(page.get_by_role("button", name="Undo")).to_be_disabled()
        page.mouse.click(*spot(board, 13))
        expect(board.locator(".reachable")).to_have_count(2)
        page.mouse.click(*spot(board, 6))
        submit.click()
        expect(page.locator("#question")).to_contain_text("That loses 0.1")
        expect(page.locator("#answer")).to_contain_text("In the match: 8/7 8/2.")
        press(page, "Try again")
        page.mouse.click(*spot(board, 13), click_count=2, delay=20)
        expect(submit).to_be_disabled()
        board.locator('[data-place="16"]').focus()  # The 8-point, and from here on the keyboard.
        for key in ("Enter", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        submit.press("Enter")
        expect(page.locator("#question")).to_have_text("Right")
        expect(page.locator("#tally")).to_have_text("1 of 2 right")

        page.get_by_role("link", name="Stop practising").click()
        cards = page.locator("#blunders article")
        expect(cards.locator(".row .pill")).to_have_text(["solved", "missed"])
        assert not re.search("Drop|8/", " ".join(cards.all_inner_texts()))
        expect(page.locator("#phases .weakest")).to_contain_text("Opening")
        for card, place in ((0, "Game 1, turn 5: Ann"), (2, "Game 2, turn 1: Ann")):
            cards.nth(card).get_by_role("link", name="Go to that turn").click()
            expect(page.locator("#place")).to_have_text(place)
            page.go_back()


def test_tables_come_and_go_at_the_one_site(visit, film, tmp_path):
    """A video file, named in the settings, is the camera that has a preview."""
    (tmp_path / "settings.toml").write_text(f"[camera]\nsource = {json.dumps(str(film))}\n[display]\nenabled = false")
    with opened(tmp_path, shutil.copy(BLUNDERS, tmp_path)) as site:
        assert "/matches/1?token=" in site.link
        page = visit(site.link)
        page.get_by_role("link", name="Home").click()
        press(page, "Start the simulator")
        expect(page.locator("#status")).to_contain_text("Opening roll")
        page.get_by_role("link", name="Home").click()
        expect(page.locator("#library")).to_contain_text("blunders.mat")

        page.get_by_role("link", name="Choose a camera").click()
        press(page, "Show the QR code")
        expect(page.locator("#phone-link")).to_have_attribute(
            "href", re.compile(r"https://127\.0\.0\.1:\d+/phone-camera")
        )
        press(page, "Choose another camera")
        expect(page.get_by_alt_text("What the camera sees").first).to_have_js_property("naturalWidth", 640)
        page.get_by_role("button", name="Use this camera").first.click()
        expect(page.locator("#turns")).to_contain_text("8/5 6/5")
        page.get_by_role("link", name="Home").click()
        press(page, "Switch the camera off")
        expect(page.get_by_role("link", name="Choose a camera")).to_be_visible()
        expect(page.locator("#library .grid").first.locator("article")).to_have_count(2)
        assert site.client.post("/play", json={"table": "/etc/passwd"}).status_code == 422
