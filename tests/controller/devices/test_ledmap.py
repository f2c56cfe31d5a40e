import pytest

from controller.devices.ledmap import (
    LedMapError,
    load_map,
    map_from_spots,
    save_map,
    spots_from_ends,
    standard_map,
)
from controller.devices.settings import LedSettings
from controller.feedback.lights import Fixture

STATUS = {Fixture.READY, Fixture.ATTENTION, Fixture.FAULT}


@pytest.mark.parametrize("count", [48, 66, 90, 200])
def test_every_lamp_of_the_board_has_leds_of_its_own(count):
    led_map = standard_map(count)
    leds = [led for lamp in led_map.values() for led in lamp]
    assert set(led_map) == {*range(24), *Fixture} - STATUS
    assert len(leds) == len(set(leds)) and max(leds) < count


@pytest.mark.parametrize("count", [0, 1, 7])
def test_a_tiny_strip_maps_what_it_can(count):
    assert all(led < count for leds in standard_map(count).values() for led in leds)


def test_four_leds_by_hand_place_a_strip_that_starts_at_the_bottom_right():
    led_map = map_from_spots(spots_from_ends(top=(52, 85), bottom=(37, 4), count=90))
    assert 52 in led_map[0] and 85 in led_map[11] and 37 in led_map[12] and 4 in led_map[23]
    assert led_map[Fixture.BAR] == (20, 21, 68, 69)
    assert (led_map[Fixture.TURN_BOTTOM], led_map[Fixture.TURN_TOP]) == ((42,), (47,))


def test_the_settings_override_the_saved_map_which_overrides_the_standard(tmp_path):
    path = tmp_path / "leds.json"
    assert load_map(LedSettings(), path) == standard_map()
    save_map({0: (7,), Fixture.BAR: (8, 9)}, path)
    settings = LedSettings(map={"top1": [1], "fault": [2]})
    assert load_map(settings, path) == {0: (1,), Fixture.BAR: (8, 9), Fixture.FAULT: (2,)}


@pytest.mark.parametrize("content", ["", '{"version": 2, "lamps": {}}', '{"version": 1, "lamps": {"top13": [1]}}'])
def test_an_unusable_map_names_its_file(tmp_path, content):
    (tmp_path / "leds.json").write_text(content)
    with pytest.raises(LedMapError, match=r"leds\.json.*calibrate"):
        load_map(LedSettings(), tmp_path / "leds.json")
