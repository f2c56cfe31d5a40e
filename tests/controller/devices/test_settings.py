import pytest

from controller.table.settings_file import SettingsError, load_settings


def load(tmp_path, text):
    (tmp_path / "settings.toml").write_text(text)
    return load_settings(tmp_path / "settings.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[buttons]\nundo = 5", "buttons.undo is GPIO5, and so is buttons.top"),
        ("[buzzer]\npin = 10", "buzzer.pin is GPIO10, and so is the LED strip's SPI bus"),
        ("[buttons]\nmenu = 37", "buttons.menu: give a GPIO number"),
        ("[leds.map]\ntop13 = [1]", "leds.map.top13: the lamps are"),
        ("[leds.map]\nbar = [90]", "map.bar names LED 90"),
        ("[leds]\ncount = 600", "max_ma must be above 600"),
    ],
)
def test_a_mistake_names_its_key(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        load(tmp_path, text)


def test_a_webcams_number_needs_no_quotes_and_no_strip_frees_its_pins(tmp_path):
    settings = load(tmp_path, "[camera]\nsource = 1\n[leds]\ncount = 0\n[buzzer]\npin = 10")
    assert (settings.camera.source, settings.wired_pins()["buzzer.pin"]) == ("1", 10)
