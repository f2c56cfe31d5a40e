"""Chromium as a phone over the board.

Chromium's fake camera reads its file again for every frame. A file of one frame, overwritten in place, is therefore a
camera that films whatever it is shown, and does not begin again when the page is reloaded.
"""

from contextlib import contextmanager
from pathlib import Path

import cv2

from tests.rigs.waiting import PATIENCE_S

NAME = "table.test"
"""Mapped to loopback. Browsers trust `localhost` without HTTPS, so that name would prove nothing."""
COUNTING = """
window.sent = [];
const send = fetch;
window.fetch = (address, request) => {
  if (request?.body instanceof Blob) sent.push([performance.now() / 1000, request.body.size]);
  return send(address, request);
};
"""
"""Notes the time and the bytes of each picture in `sent`."""


def as_video_frame(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes()


class Phone:
    def __init__(self, page, film, offset):
        self.page, self._film, self._offset = page, film, offset
        self.faults = []
        page.add_init_script(COUNTING)
        page.set_default_timeout(PATIENCE_S * 1000)
        page.on("pageerror", lambda error: self.faults.append(error))

    def open(self, link):
        self.page.goto(link.replace("127.0.0.1", NAME))

    def show(self, video_frame):
        with self._film.open("r+b") as file:
            file.seek(self._offset)
            file.write(video_frame)

    def deliver(self, frames):
        """Waits until the table has taken that many more."""
        for _ in range(frames):
            self.page.wait_for_event("response", lambda response: "/frames?" in response.url and response.ok)


@contextmanager
def phone_over(picture, chromium, folder, fps=8):
    from playwright.sync_api import sync_playwright

    film, (height, width) = Path(folder) / "camera.y4m", picture.shape[:2]
    header = f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
    film.write_bytes(header + as_video_frame(picture))
    flags = [
        *("--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
        *("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"),
        f"--use-file-for-fake-video-capture={film}",
        f"--host-resolver-rules=MAP {NAME} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        context = browser.new_context(ignore_https_errors=True, viewport={"width": 390, "height": 760})
        yield Phone(context.new_page(), film, len(header))
        browser.close()
