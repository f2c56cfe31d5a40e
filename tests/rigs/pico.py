"""The unmodified firmware under real MicroPython behind a pty, and a model of its panel.

with Pico(program("micropython"), tmp_path) as pico:
    settings = DisplaySettings(port=pico.port)
    ...
    pico.wait_for(screen)
"""

import os
import subprocess
import tty
from pathlib import Path

import cv2
import numpy as np

import firmware
from controller.feedback.palette import PALETTE
from controller.feedback.screen import screen_picture
from tests.rigs.waiting import wait_until

HEAP = "128K"
"""A Pico has about 200 kB, and its pointers are half the size of this machine's."""
RGB565_BITS = np.array([0xF8, 0xFC, 0xF8], np.uint8)


class St7789:
    """Replays commands into the controller's memory of 320 rows of 240 pixels, after its datasheet."""

    def __init__(self):
        self.memory = np.full((320, 240), 0x5555, np.uint16)
        self.command = None
        self.registers = {0x36: b"\0", 0x3A: b"\x66"}
        self.awake = self.on = self.inverted = self.backlight = False

    def take(self, kind, data):
        if kind == 2:
            self.backlight = bool(data[0])
        elif kind == 0:
            (self.command,) = data
            self.awake |= self.command == 0x11
            self.on |= self.command == 0x29
            self.inverted = {0x20: False, 0x21: True}.get(self.command, self.inverted)
        elif self.command == 0x2C:
            assert self.registers[0x3A] == b"\x55", "the panel was not told to expect 16 bits a pixel"
            self.write(np.frombuffer(data, ">u2"))
        else:
            self.registers[self.command] = data

    def write(self, pixels):
        (access,) = self.registers[0x36]
        (left, right), (top, bottom) = (np.frombuffer(self.registers[code], ">u2") for code in (0x2A, 0x2B))
        view = self.memory[:: -1 if access & 0x80 else 1, :: -1 if access & 0x40 else 1]
        view = view.T if access & 0x20 else view
        view[top : bottom + 1, left : right + 1] = pixels.reshape(bottom + 1 - top, right + 1 - left)

    def picture(self):
        """Blue, green and red, as the glass shows it lying on its side. Like most IPS glass, it needs inversion."""
        words = np.rot90(self.memory if self.inverted else ~self.memory)
        picture = np.dstack([words << 3, words >> 3, words >> 8]).astype(np.uint8) & RGB565_BITS
        picture = picture[..., ::-1] if self.registers[0x36][0] & 0x08 else picture
        return picture if self.awake and self.on and self.backlight else np.zeros_like(picture)


class Pico:
    def __init__(self, micropython, folder):
        self.port = str(Path(folder) / "ttyACM0")
        """Stays the same when the Pico is plugged in again."""
        self._micropython = micropython
        self._log = Path(folder) / "panel.log"
        self._process = None
        self.plug()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug(self):
        self._panel, self._replayed = St7789(), 0
        self._log.write_bytes(b"")
        device_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        launcher, main = Path(__file__).with_name("pico_launcher.py"), Path(firmware.__file__).with_name("main.py")
        command = [self._micropython, "-X", f"heapsize={HEAP}", launcher, main, self._log]
        self._process = subprocess.Popen(command, stdin=device_end, stdout=device_end)
        os.close(device_end)
        Path(self.port).symlink_to(os.ttyname(self._host_end))

    def unplug(self):
        if self._process:
            Path(self.port).unlink()
            self._process.kill()
            self._process.wait()
            self._process = None
            os.close(self._host_end)

    def picture(self):
        """What the panel shows now: 240 rows of 320 pixels in blue, green and red."""
        with self._log.open("rb") as log:
            log.seek(self._replayed)
            while len(head := log.read(5)) == 5:
                size = int.from_bytes(head[1:])
                if len(data := log.read(size)) < size:
                    break
                self._panel.take(head[0], data)
                self._replayed = log.tell()
        return self._panel.picture()

    def screen(self):
        """What the panel shows now as indices into the palette, with 255 for any other colour."""
        picture, screen = self.picture(), np.full((240, 320), 255, np.uint8)
        for index, colour in enumerate(PALETTE):
            screen[(picture == np.array(colour[::-1], np.uint8) & RGB565_BITS).all(axis=2)] = index
        return screen

    def shows(self, screen):
        return np.array_equal(self.picture(), screen_picture(screen) & RGB565_BITS)

    def wait_for(self, screen):
        wait_until(lambda: self.shows(screen), instead=lambda: self._difference(screen))

    def _difference(self, screen):
        shown, wanted = self.picture(), screen_picture(screen) & RGB565_BITS
        wrong = (shown != wanted).any(axis=2)
        cv2.imwrite(both := str(self._log.with_name("shown-and-wanted.png")), np.hstack([shown, wanted]))
        return (
            f"{wrong.sum()} pixels differ in the box (x, y, width, height) {cv2.boundingRect(wrong.astype(np.uint8))}. "
            f"The panel got {self._replayed} bytes and MicroPython's exit status is {self._process.poll()}. See {both}"
        )
