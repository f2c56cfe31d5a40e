import numpy as np
import pytest

from controller.devices import protocol
from controller.devices.display import Link
from controller.devices.ledmap import standard_map
from controller.devices.settings import DisplaySettings, LedSettings
from controller.devices.strip import Strip
from controller.feedback.screen import HEIGHT, WIDTH, screen_picture
from controller.simulation.wires import VirtualPanel, strip_colours


def test_the_strip_drivers_bytes_light_the_lamps_leds_and_no_others():
    frames = []
    Strip(LedSettings(), standard_map(), frames.append).show({3: (255, 40, 0)})
    lit = {index: colour for index, colour in enumerate(strip_colours(frames[0], 90)) if any(colour)}
    assert lit == dict.fromkeys(standard_map()[3], (255, 40, 0))


def test_colours_are_on_the_wire_blue_first_and_no_brightness_is_dark():
    assert strip_colours(bytes.fromhex("00000000 e1010203 e0ffffff ff00"), 2) == ((3, 2, 1), (0, 0, 0))


@pytest.mark.parametrize("frame", ["e1010203 e1010203", "00000000 e1010203", "00000000 e1010203 01010203"])
def test_a_malformed_led_frame_is_not_shown(frame):
    with pytest.raises(ValueError):
        strip_colours(bytes.fromhex(frame), 2)


def test_the_display_drivers_lines_give_back_the_screen_pixel_for_pixel():
    pictures = []
    link = Link(VirtualPanel(pictures.append), DisplaySettings())
    screen = np.random.default_rng(1).integers(0, 16, (HEIGHT, WIDTH), np.uint8)
    link.draw(screen)
    assert np.array_equal(pictures[-1], screen_picture(screen))


@pytest.mark.parametrize(
    "line",
    [b"noise\n", protocol.seal(7, "DANCE"), protocol.seal(7, "BAND 1 AAAA")]
    + [protocol.seal(7, protocol.band_request(index, bytes(size))) for index, size in ((15, 2560), (0, 9))],
)
def test_the_panel_refuses_a_bad_line_and_draws_nothing(line):
    pictures = []
    panel = VirtualPanel(pictures.append)
    panel.write(line)
    assert protocol.unseal(panel.readline())[1].startswith("ERR")
    assert not pictures
