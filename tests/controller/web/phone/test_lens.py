"""The phone's page in Chromium, with a camera that does what the source of Chrome for Android says that it does."""

import base64
from contextlib import ExitStack, closing

import cv2
import pytest

from controller.devices.phone import PhoneCamera
from controller.library.paths import Paths
from controller.table.loop import Loop
from controller.table.settings import Settings
from controller.table.table import Table
from controller.web.phone.site import open_phone_site
from tests.rigs.phone import COUNTING
from tests.rigs.waiting import wait_until
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio

ANDROID = """
window.camera = { set: {}, applied: 0, hand: false, ...CAMERA };
navigator.mediaDevices.getUserMedia = async () => {
  const board = Object.assign(new Image(), { src: "data:image/jpeg;base64,BOARD" });
  await board.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: board.width, height: board.height });
  const pen = canvas.getContext("2d");
  setInterval(() => {
    const { focusMode, focusDistance = 1, exposureMode, iso = 100 } = camera.set;
    const blur = focusMode === "manual" ? 2 * Math.abs(1 / focusDistance - 1 / camera.metres) : 0;
    const light = exposureMode === "manual" ? (iso / camera.iso) ** (1 / 2.2) : 1;
    pen.filter = `blur(${0.6 + blur}px) brightness(${light})`;
    pen.drawImage(board, 0, 0);
    if (camera.hand) pen.fillRect((performance.now() / 5) % 500, 200, 80, 80);
  }, 100);
  const stream = canvas.captureStream();
  return Object.assign(stream.getVideoTracks()[0], {
    getCapabilities: () => ({
      focusMode: ["manual", "single-shot", "continuous"],
      focusDistance: { min: 0.1, max: 5 },
      exposureMode: ["continuous", "manual"],
      iso: { min: 50, max: 3200 },
    }),
    applyConstraints: async ({ advanced }) => void (Object.assign(camera.set, ...advanced), camera.applied++),
  }) && stream;
};
"""


@pytest.fixture
def android(visit, tmp_path):
    """Opens the page on a phone that many metres over the board, in a light that needs that sensitivity."""
    board = base64.b64encode(cv2.imencode(".jpg", Studio(size=(800, 600)).draw(Scene()))[1]).decode()
    with ExitStack() as stack:
        loop = Loop(stack.enter_context(closing(Table(Settings(web={"port": 0})))))
        link = stack.enter_context(open_phone_site(phone := PhoneCamera(), loop, Paths(tmp_path), "127.0.0.1")).url

        def hold(**camera):
            page = visit("about:blank", (390, 760), ignore_https_errors=True)
            page.add_init_script(COUNTING + ANDROID.replace("CAMERA", str(camera)).replace("BOARD", board))
            page.goto(link)
            stack.callback(page.close)
            return page, phone

        yield hold
        loop.stop()
        loop.run()


def settled(page):
    """What the camera is set to, once several pictures in a row have been sent with no change to it."""
    wait_until(lambda: page.evaluate("camera.set.exposureMode") == "manual")
    while True:
        applied, sent = page.evaluate("[camera.applied, sent.length]")
        wait_until(lambda sent=sent: page.evaluate("sent.length") > sent + 2)
        if applied == page.evaluate("camera.applied"):
            return page.evaluate("camera.set")


def test_focus_and_exposure_are_held_where_they_were_and_let_go_again(android):
    page, phone = android(metres=0.58, iso=640)
    phone.lock_wanted = True
    held = settled(page)
    assert (held["focusMode"], held["exposureMode"]) == ("manual", "manual")
    assert (held["focusDistance"], held["iso"]) == (pytest.approx(0.58, abs=0.04), pytest.approx(640, rel=0.25))
    phone.lock_wanted = False
    wait_until(lambda: page.evaluate("camera.set.focusMode + camera.set.exposureMode") == "continuous" * 2)


def test_a_focus_that_cannot_be_found_stays_automatic_and_the_exposure_is_held_all_the_same(android):
    page, phone = android(metres=0.2, iso=200)
    phone.lock_wanted = True
    held = settled(page)
    assert (held["focusMode"], held["exposureMode"]) == ("continuous", "manual")


def test_a_board_at_rest_is_sent_twice_a_second_and_nothing_is_locked_under_a_hand(android):
    page, phone = android(metres=0.6, iso=200, hand=1)
    phone.lock_wanted = True
    wait_until(lambda: page.evaluate("sent.length && sent.at(-1)[0] - sent[0][0] > 4"))
    assert page.evaluate("camera.applied") == 0
    phone.lock_wanted = False
    rested = page.evaluate("camera.hand = false, performance.now() / 1000 + 3")
    times = wait_until(lambda: len(late := [t for t, _ in page.evaluate("sent") if t > rested]) > 5 and late)
    assert (times[-1] - times[0]) / (len(times) - 1) > 0.35
