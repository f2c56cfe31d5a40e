from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import gpiozero
import pytest

from controller.devices import blank, gpio
from controller.devices.hardware import open_hardware
from controller.devices.settings import DeviceSettings
from controller.devices.setup.checks import check_pi
from controller.feedback.buttons import Button
from controller.feedback.lights import Fixture
from controller.feedback.sounds import Note
from tests.rigs.pins import PI_4, PI_5, Chain, mock_pi
from tests.rigs.waiting import wait_until

SETTINGS = DeviceSettings(display={"enabled": False})
RED = (255, 0, 0)


def opened(tmp_path, on_press=print):
    return open_hardware(SETTINGS, tmp_path / "leds.json", on_press)


@pytest.mark.parametrize("revision", [PI_4, PI_5])
def test_lamps_reach_the_pins_and_go_dark_even_after_a_crash(tmp_path, revision):
    with mock_pi(revision) as pi:
        with pytest.raises(ZeroDivisionError), opened(tmp_path) as hardware:
            hardware.lamps.show({5: RED, Fixture.FAULT: RED})
            assert (hardware.faults, pi.strip.lamps()) == ((), {5: RED})
            assert (pi.pin(22).state, pi.pin(17).state) == (True, False)
            raise ZeroDivisionError
        hardware.lamps.show({5: RED})
        assert (pi.strip.colours(), pi.pin(22).state) == ({}, False)


def test_each_button_is_on_its_pin(tmp_path):
    presses = []
    with mock_pi() as pi, opened(tmp_path, lambda *press: presses.append(press)):
        pi.pin(26).drive_low()
        wait_until(lambda: presses)
        for pin in (5, 6, 16):
            pi.press(pin)
    assert presses[0] == (Button.MENU, True)
    assert [button for button, _ in presses[1:]] == [Button.TOP, Button.BOTTOM, Button.UNDO]


def test_a_new_sound_cuts_the_last_short_and_closing_silences_it(tmp_path):
    with mock_pi() as pi:
        with opened(tmp_path) as hardware:
            for hertz in (440, 880):
                hardware.buzzer.play((Note(hertz, 600),))
                wait_until(lambda hertz=hertz: (pi.pin(12).frequency, pi.pin(12).state) == (hertz, 0.5))
        assert pi.pin(12).state == 0


def test_a_busy_pin_and_a_damaged_map_spare_the_other_parts(tmp_path):
    (tmp_path / "leds.json").write_text("{")
    with mock_pi() as pi, gpiozero.LED(16), opened(tmp_path) as hardware:
        hardware.lamps.show({Fixture.READY: RED})
        assert pi.pin(17).state
    assert [fault.partition(":")[0] for fault in hardware.faults] == ["LED strip", "undo button on GPIO16"]


def test_a_laptop_has_no_parts_and_no_faults(tmp_path, monkeypatch):
    monkeypatch.setattr(gpio, "MODEL", tmp_path / "none")
    with opened(tmp_path) as hardware:
        hardware.lamps.show({5: RED})
    assert (hardware.buzzer, hardware.faults) == (None, ())


@pytest.fixture
def lgpio(tmp_path, monkeypatch):
    """A Pi 5's files, with its header on chip 15, under the real lgpio factory. Only the device calls are replaced."""
    monkeypatch.chdir(tmp_path)
    lgpio = pytest.importorskip("lgpio")
    from gpiozero.pins.lgpio import LGPIOFactory

    for chip, driver in ((10, "brcm,brcmstb-gpio"), (15, "raspberrypi,rp1-gpio")):
        (tmp_path / f"gpiochip{chip}/of_node").mkdir(parents=True)
        (tmp_path / f"gpiochip{chip}/of_node/compatible").write_text(f"{driver}\0")
    (tmp_path / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    (tmp_path / "spidev").touch()
    for name, path in {"MODEL": tmp_path / "model", "CHIPS": tmp_path, "SPI_DEVICE": tmp_path / "spidev"}.items():
        monkeypatch.setattr(gpio, name, path)
    monkeypatch.setattr(LGPIOFactory, "_get_revision", lambda _: int(PI_5, 16))
    for name in dir(lgpio):
        if name.startswith(("gpio_", "gpiochip_", "spi_", "tx_")):
            monkeypatch.setattr(lgpio, name, create_autospec(getattr(lgpio, name), return_value=1))
    monkeypatch.setattr(lgpio, "callback", create_autospec(lgpio.callback))
    lgpio.gpio_get_mode.side_effect = lambda _, pin: 0 if pin in (5, 6, 16, 26) else 2
    lgpio.spi_write.side_effect = lambda _, data: len(data)
    yield lgpio
    if gpiozero.Device.pin_factory:
        gpiozero.Device.pin_factory.close()
        gpiozero.Device.pin_factory = None


def sent(lgpio, count=90):
    chain = Chain(count)
    for call in lgpio.spi_write.call_args_list:
        chain.write(call.args[1])
    return chain


def test_on_a_pi_the_chip_is_found_and_hardware_spi_carries_the_frame(tmp_path, lgpio):
    with opened(tmp_path) as hardware:
        hardware.lamps.show({5: RED})
        assert (hardware.faults, sent(lgpio).lamps()) == ((), {5: RED})
    lgpio.gpiochip_open.assert_called_once_with(15)
    assert lgpio.spi_open.call_args.args[:3] == (0, 0, 500_000)
    assert Path.cwd() == tmp_path


def test_spi_switched_off_is_named_as_the_cause(tmp_path, lgpio):
    (tmp_path / "spidev").unlink()
    with opened(tmp_path) as hardware:
        (fault,) = hardware.faults
    assert "do_spi 0" in fault and hardware.buzzer


def test_a_chip_that_will_not_open_names_the_group(tmp_path, lgpio):
    lgpio.gpiochip_open.side_effect = lgpio.error("can not open gpiochip")
    with opened(tmp_path) as hardware:
        (fault,) = hardware.faults
    assert "usermod -aG gpio" in fault


def test_the_pi_itself_is_checked(tmp_path, lgpio, monkeypatch):
    (tmp_path / "vcgencmd").write_text("#!/bin/sh\necho throttled=0x50000\n")
    (tmp_path / "vcgencmd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("RPI_LGPIO_REVISION", PI_5)
    monkeypatch.setattr("grp.getgrall", lambda: [SimpleNamespace(gr_name="spi", gr_gid=54321)])
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    found = {finding.part: f"{finding.verdict} {finding.text}" for finding in check_pi(SETTINGS)}
    assert found["Computer"] == "ok Raspberry Pi 5 Model B Rev 1.0 with 8GB"
    assert found["Power"].startswith("warning the voltage") and "usermod -aG spi $USER" in found["Groups"]
    assert found["GPIO chip"] == "ok gpiochip15" and found["SPI"].startswith("ok")


def test_the_services_last_act_puts_out_what_a_crash_left_lit(lgpio):
    lgpio.spi_write(0, bytes(4) + b"\xff" * 4 * 200 + bytes(30))
    assert len(sent(lgpio, 200).colours()) == 200
    blank.main()
    assert sent(lgpio, 200).colours() == {}
