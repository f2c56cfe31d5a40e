"""The unmodified firmware, under real MicroPython, driven by the real host code through a pty."""

import base64
import random
import zlib
from contextlib import closing

import numpy as np
import pytest

from controller.devices import protocol
from controller.devices.display import Display, Link
from controller.devices.serial_port import SerialPort
from controller.devices.settings import DisplaySettings
from controller.feedback.palette import Ink
from controller.feedback.screen import screen_picture
from tests.rigs.pico import RGB565_BITS, Pico
from tests.rigs.waiting import wait_until


@pytest.fixture
def pico(program, tmp_path):
    with Pico(program("micropython"), tmp_path) as pico:
        wait_until(lambda: shows_notice(pico))
        yield pico


@pytest.fixture
def port(pico):
    with closing(SerialPort(DisplaySettings(port=pico.port))) as port:
        yield port


def noise(seed=0):
    return np.random.default_rng(seed).integers(0, 16, (240, 320), np.uint8)


def shows_notice(pico):
    screen = pico.screen()
    return (screen[112:128] == Ink.WHITE).sum() > 500 and not screen[:112].any() and not screen[128:].any()


def ask(port, line):
    port.write(line)
    return protocol.unseal(wait_until(port.readline))


def band(data, index=0):
    return f"BAND {index} {base64.b64encode(zlib.compress(data, 9, 10)).decode()}"


def test_a_screen_that_does_not_compress_arrives_pixel_for_pixel(pico, port):
    Link(port, DisplaySettings()).draw(noise())
    assert np.array_equal(pico.screen(), noise())


@pytest.mark.parametrize(
    ("change", "effect"),
    [
        ({"upside_down": True}, lambda picture: picture[::-1, ::-1]),
        ({"mirrored": True}, lambda picture: picture[:, ::-1]),
        ({"swap_red_blue": True}, lambda picture: picture[..., ::-1]),
        ({"invert": False}, lambda picture: ~picture),
    ],
)
def test_the_panel_settings_turn_and_recolour_the_picture(pico, port, change, effect):
    Link(port, DisplaySettings(**change)).draw(noise())
    assert np.array_equal(pico.picture(), effect(screen_picture(noise())) & RGB565_BITS)


def test_bad_requests_are_refused_and_leave_the_picture_alone(pico, port):
    Link(port, DisplaySettings()).draw(noise())
    requests = [
        "",
        "DANCE",
        "PAL 00ff",
        "PAL " + "zz" * 48,
        "PANEL 999 1",
        "BAND",
        "BAND 0 bm90IHpsaWI=",
        band(bytes(2560), 15),
        band(bytes(2560), -1),
        band(bytes(2559)),
        band(bytes(1_000_000)),
    ]
    for sequence, request in enumerate(requests, 1):
        number, reply = ask(port, protocol.seal(sequence, request))
        assert (number, reply[:3]) == (sequence, "ERR"), request
    assert ask(port, protocol.seal(1, band(bytes(2560))).replace(b"BAND 0", b"BAND 1")) == (0, "ERR checksum")
    assert ask(port, b"x" * 5000 + b"\n") == (0, "ERR length")
    assert pico.shows(noise())


def test_a_new_host_gets_through_after_garbage_and_half_a_line(pico, port):
    port.write(random.Random(1).randbytes(3000) + protocol.seal(7, band(bytes(2560)))[:30])
    wait_until(port.readline)
    Link(port, DisplaySettings()).draw(noise())
    assert pico.shows(noise())


def test_a_silent_host_is_announced_and_must_greet_again(pico, port):
    Link(port, DisplaySettings()).draw(noise())
    wait_until(lambda: shows_notice(pico))
    assert ask(port, protocol.seal(1, "PING")) == (1, "ERR hello")


def test_the_display_comes_back_with_the_newest_screen_after_unplugging(pico):
    settings = DisplaySettings(port=pico.port)
    with closing(Display(settings, lambda: SerialPort(settings))) as display:
        display.show(noise(1))
        pico.wait_for(noise(1))
        pico.unplug()
        display.show(noise(2))
        display.show(noise(3))
        wait_until(lambda: display.fault)
        pico.plug()
        pico.wait_for(noise(3))
        assert display.fault is None
