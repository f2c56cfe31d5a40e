import pytest
from hypothesis import given
from hypothesis import strategies as st

from controller.devices.ledmap import standard_map
from controller.devices.settings import LedSettings
from controller.devices.strip import Strip, encode
from controller.feedback.lights import Fixture
from tests.rigs.pins import Chain


@pytest.mark.parametrize("chip", ["APA102", "SK9822"])
@pytest.mark.parametrize("count", [1, 32, 90, 300])
def test_one_frame_reaches_the_last_led_of_either_chip(chip, count):
    chain = Chain(count, chip)
    colours = {index: (index % 256, 1, 2) for index in range(count)}
    Strip(LedSettings(count=count, max_ma=10_000), {}, chain.write).show_leds(colours)
    assert chain.colours() == colours


@pytest.mark.parametrize("chip", ["APA102", "SK9822"])
def test_the_model_chain_rejects_the_datasheets_ending(chip):
    chain = Chain(90, chip)
    chain.write(encode([(9, 9, 9)] * 90, LedSettings())[: 4 + 4 * 90] + b"\xff" * 4)
    assert 89 not in chain.colours()


def test_lamps_light_their_leds_and_closing_leaves_none_lit():
    chain = Chain()
    strip = Strip(LedSettings(), standard_map(), chain.write)
    strip.show({0: (255, 0, 0), 23: (0, 9, 0), Fixture.FAULT: (1, 1, 1)})
    assert chain.colours() == {4: (255, 0, 0), 5: (255, 0, 0), 52: (0, 9, 0), 53: (0, 9, 0)}
    strip.close()
    assert chain.colours() == {}


def test_the_colour_order_is_the_order_on_the_wire():
    assert encode([(1, 2, 3)], LedSettings(order="GRB", brightness=5))[4:8] == bytes((0xE5, 2, 1, 3))


@given(st.tuples(*[st.integers(0, 255)] * 3), st.integers(1, 31), st.integers(50, 900))
def test_no_frame_draws_more_than_the_cap(colour, brightness, cap):
    chain = Chain(40)
    strip = Strip(LedSettings(count=40, brightness=brightness, max_ma=cap), {}, chain.write)
    strip.show_leds(dict.fromkeys(range(40), colour))
    assert chain.milliamps() <= cap + 1e-6
