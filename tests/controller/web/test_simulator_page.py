"""The simulator in Chromium, through drawn frames, real vision, the real referee and the real drivers."""

import subprocess
import threading
from contextlib import ExitStack, closing, contextmanager
from random import Random

import httpx
import pytest
from playwright.sync_api import expect

from controller.devices.ledmap import standard_map
from controller.library.archive import Archive
from controller.library.paths import Paths
from controller.progress.store import ProgressStore
from controller.simulation.page.site import open_simulator
from controller.simulation.pieces import SEATING, Pieces
from controller.simulation.virtual_table import VirtualTable
from controller.table.settings import Settings
from controller.web.house import House
from controller.web.site import Server
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.gestures import choose_dice, drag, drag_between, press, spot

RED_DISPLAY = """() => {
    const context = new OffscreenCanvas(320, 240).getContext("2d");
    context.drawImage(document.getElementById("display"), 0, 0);
    const [red, green] = context.getImageData(4, 4, 1, 1).data;
    return red > 200 && green < 80;
}"""
SHINES_RED = """(index) => {
    const [red, green, blue] = (document.querySelectorAll("#leds i")[index].dataset.colour ?? "0").split(" ");
    return red > 200 && green < 60 && blue < 60;
}"""


@contextmanager
def running(home, settings=None, library=None, **more):
    virtual = VirtualTable(Pieces.set_up(), Random(4))
    settings = Settings(web={"port": 0}, **settings or {})
    with ExitStack() as stack:
        archive = stack.enter_context(closing(Archive(Paths(library or home / "library"))))
        server = Server(stack, House(settings, archive, ProgressStore(archive.paths.progress, archive.catalogue)))
        server.work_in_background()
        simulator = stack.enter_context(open_simulator(virtual, settings, Paths(home), server, **more))
        thread = threading.Thread(target=simulator.loop.run)
        thread.start()
        try:
            yield simulator
        finally:
            simulator.loop.stop()
            thread.join()


@pytest.fixture
def simulator(tmp_path):
    with running(tmp_path) as simulator:
        yield simulator


def says(page, words):
    expect(page.locator("#status")).to_contain_text(words)


def throw(page, first, second):
    press(page, "or choose the roll")
    choose_dice(page, first, second)
    page.locator("dialog").get_by_role("button", name="Throw the dice").click()
    says(page, "to play")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_visitor_plays_errs_mends_doubles_takes_and_downloads(simulator, visit, program, tmp_path):
    page = visit(simulator.site.control_url, (1440, 900))
    board, cube = page.locator("#board"), page.locator("#board .doubling-cube")
    says(page, "Opening roll")
    throw(page, 3, 1)
    drag(board, 8, 5)
    drag(board, 6, 5)
    says(page, "8/5 6/5")
    press(page, "Pick up the dice")
    says(page, "Dark to roll")

    throw(page, 4, 2)
    drag(board, 8, 4, DARK)
    drag(board, 6, 3, DARK)
    press(page, "Pick up the dice")
    says(page, "Wrong distance: the checker from the 6 point went 3.")
    page.wait_for_function(SHINES_RED, arg=standard_map()[SEATING.place(3, light=False)][0], polling=100)
    page.wait_for_function(RED_DISPLAY, polling=100)
    drag(board, 3, 4, DARK)
    says(page, "Light to roll")
    expect(page.locator("#turns li").last).to_contain_text("8/4 6/4corrected")

    rest = middle(cube)
    cube.click()
    expect(cube).to_have_text("2")
    drag_between(page, rest, (spot(board, 10)[0], rest[1]))
    says(page, "Light doubles to 2")
    drag_between(page, middle(cube), (rest[0], middle(board.locator(".numbers text").first)[1]))
    expect(page.locator("#turns li").last).to_contain_text("Dark takes.")

    throw(page, 6, 5)
    drag(board, 24, 13)
    page.locator("#board .die").first.click()
    says(page, "Dark to roll")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download .mat").click()
    download.value.save_as(tmp_path / "played.mat")
    orders = "import mat played.mat\nexport match mat again.mat\n"
    subprocess.run([program("gnubg"), "-t", "-q", "-r"], input=orders, text=True, cwd=tmp_path, check=True, timeout=120)
    again = (tmp_path / "again.mat").read_text()
    assert all(words in again for words in ("31: 8/5 6/5", "42: 8/4 6/4", "Doubles => 2", "Takes", "65: 24/18 18/13"))


def test_touch_and_keyboard_move_checkers_and_one_tap_makes_a_wrong_move(simulator, visit):
    page = visit(simulator.site.control_url, (390, 800), has_touch=True, is_mobile=True)
    board = page.locator("#board")
    says(page, "Opening roll")
    throw(page, 3, 1)
    for point in (8, 5):
        page.touchscreen.tap(*spot(board, point, LIGHT))
    says(page, "Still to play: 1")
    board.get_by_role("button", name="Point 6: 5 light").focus()
    for key in ("Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    says(page, "8/5 6/5")
    page.keyboard.press("t")
    says(page, "Dark to roll")
    page.get_by_role("button", name="Throw the dice").tap()
    says(page, "Dark to play")
    page.get_by_role("button", name="make a wrong move").tap()
    says(page, "Illegal play")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_virtual_table_needs_the_token_and_refuses_what_no_set_can_do(simulator):
    with httpx.Client(base_url=simulator.site.watch_url, timeout=60) as client:
        assert client.get("/simulator/events").status_code == 403
        assert client.post("/simulator/actions", json={"do": "bump"}).status_code == 403
        client.get(simulator.site.control_url)
        assert client.post("/simulator/actions", json={"do": "bump"}).json()["bump"] != [0, 0, 0]
        for wrong in ({"checker": 30, "to": 1}, {"checker": 0, "to": 29}, {"checker": 0, "to": [9, 9]}):
            assert client.post("/simulator/actions", json={"do": "move", **wrong}).status_code == 422


def test_the_computer_wins_the_opening_roll_and_its_play_is_shown(visit, program, tmp_path, monkeypatch):
    program("gnubg")
    monkeypatch.setattr("controller.table.table.random.SystemRandom", lambda: Random(0))
    with running(tmp_path, {"match": {"length": 5}}) as simulator:
        page = visit(simulator.site.control_url, (1440, 900))
        says(page, "Opening roll")
        press(page, "New match")
        expect(page.get_by_label("Match length")).to_have_value("5")
        page.locator("[name=computer]").select_option("dark")
        press(page, "Start")
        says(page, "gnubg begins")
        press(page, "Throw the dice")
        says(page, "gnubg plays")
        shown = simulator.loop.snapshot.view().coaching.suggestion
        press(page, "make the play shown")
        says(page, "Light to roll")
        assert [(turn.side, turn.after) for turn in simulator.loop.snapshot.view().state.game.entries] == [
            (DARK, shown.after)
        ]
