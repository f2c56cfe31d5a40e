"""The checks that need no person: the disk, the Pi and the camera."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from controller.devices import gpio
from controller.devices.camera import CameraError, open_camera, same_picture
from controller.devices.display import DisplayFault
from controller.devices.serial_port import DisplayAbsent
from controller.devices.settings import CameraSettings, DeviceSettings
from controller.devices.setup.viewfinder import Viewfinder
from controller.formats.errors import Phrase, message_of, phrase
from vision.frame import BrokenFrame, Frame

GROUPS = ("gpio", "spi", "video", "dialout")
SLOW_MODELS = re.compile(r"Pi (Zero|[23])\b")
SAMPLE_S = 2.0
LEAST_FPS = 3.0
"""Vision waits for two like frames, so below this an answer takes most of a second."""
LEAST_WIDTH_PX = 1200
"""With the board filling a narrower picture, a die is under 20 pixels."""
BLACK_LEVEL = 16
"""A picture below this grey level is from under a lens cap or a privacy shutter."""
LEAST_FREE_BYTES = 200_000_000
"""A day's evidence pictures."""
UNDER_VOLTAGE, THROTTLED = 0x10001, 0xE000E
"""Bits of `vcgencmd get_throttled`, for now and for any time since the start."""
CAMERA, COMPUTER, DISPLAY, GROUP = phrase("Camera"), phrase("Computer"), phrase("Display"), phrase("Groups")
POWER, STORAGE = phrase("Power"), phrase("Storage")
BROKEN_FRAME = phrase("the camera sent a frame that is not a JPEG picture")


class Verdict(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    """An optional part that is not there."""
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True, slots=True)
class CheckResult:
    part: str
    verdict: Verdict
    text: str
    """What was found and, for a warning or a fault, how to mend it. Both are phrases, for a page to translate."""


def wiring_finding(fault: Phrase) -> CheckResult:
    """The check's result for one of `Wiring.faults`."""
    part, text = (message_of(fault.values[name]) for name in ("part", "fault"))
    return CheckResult(part, Verdict.FAULT, text)


def display_finding(fault: DisplayFault | OSError | None) -> CheckResult:
    if isinstance(fault, OSError):
        words = phrase(
            "{error}. Check `port` under [display], close other programs that use it, and be in the dialout group.",
            error=fault.strerror or fault,
        )
        return CheckResult(DISPLAY, Verdict.FAULT, words)
    if fault:
        return CheckResult(
            DISPLAY, Verdict.ABSENT if isinstance(fault, DisplayAbsent) else Verdict.FAULT, message_of(fault)
        )
    return CheckResult(DISPLAY, Verdict.OK, phrase("it answers"))


def check_storage(home: Path) -> CheckResult:
    try:
        with tempfile.TemporaryFile(dir=home):
            free = shutil.disk_usage(home).free
    except OSError as error:
        words = phrase("{path} cannot be written: {error}. Check its owner.", path=home, error=error.strerror)
        return CheckResult(STORAGE, Verdict.FAULT, words)
    if free < LEAST_FREE_BYTES:
        words = phrase(
            "only {n} MB are free in {path}. Delete something, or lower `evidence_mb` under [storage].",
            n=free // 1_000_000,
            path=home,
        )
        return CheckResult(STORAGE, Verdict.WARNING, words)
    return CheckResult(STORAGE, Verdict.OK, phrase("{n} GB free in {path}", n=f"{free / 1e9:.1f}", path=home))


def check_pi(settings: DeviceSettings) -> Iterator[CheckResult]:
    if not (model := gpio.pi_model()):
        if not gpio.has_pins():
            yield CheckResult(
                "GPIO", Verdict.ABSENT, phrase("this is no Raspberry Pi, so there are no LEDs, buttons or buzzer")
            )
        return
    yield _check_computer(model)
    yield from _check_power()
    yield _check_groups()
    # A failure to find the chip, or SPI, is reported when the parts are opened.
    with suppress(gpio.GpioFault):
        yield CheckResult(phrase("GPIO chip"), Verdict.OK, f"gpiochip{gpio.find_chip(settings.gpio)}")
    if settings.leds.count and os.access(gpio.SPI_DEVICE, os.W_OK):
        yield CheckResult("SPI", Verdict.OK, str(gpio.SPI_DEVICE))


def _check_computer(model: str) -> CheckResult:
    try:
        found = phrase("{model} with {memory}", model=model, memory=gpio.pi_memory())
    except gpio.GpioFault as fault:
        return CheckResult(COMPUTER, Verdict.WARNING, phrase("{model}, but {fault}", model=model, fault=fault))
    if SLOW_MODELS.search(model):
        return CheckResult(
            COMPUTER,
            Verdict.WARNING,
            phrase("{found}, which is too slow to answer promptly. Use a Pi 4 or 5.", found=found),
        )
    return CheckResult(COMPUTER, Verdict.OK, found)


def _check_power() -> Iterator[CheckResult]:
    try:
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=5).stdout
        flags = int(answer.partition("=")[2], 16)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return
    if flags & UNDER_VOLTAGE:
        words = phrase(
            "the voltage has dropped since the Pi started. "
            "Use the official supply, and lower `max_ma` under [leds] or give the strip its own."
        )
        yield CheckResult(POWER, Verdict.WARNING, words)
    elif flags & THROTTLED:
        yield CheckResult(POWER, Verdict.WARNING, phrase("the Pi has slowed down from heat. Fit a cooler."))
    else:
        yield CheckResult(POWER, Verdict.OK, phrase("no low voltage and no overheating"))


def _check_groups() -> CheckResult:
    import grp  # Not on Windows.

    mine = {os.getegid(), *os.getgroups()}
    lacking = [group.gr_name for group in grp.getgrall() if group.gr_name in GROUPS and group.gr_gid not in mine]
    if lacking and os.geteuid() != 0:
        words = phrase(
            "this user is not in {names}. Run `sudo usermod -aG {groups} $USER` and log in again.",
            names=", ".join(lacking),
            groups=",".join(lacking),
        )
        return CheckResult(GROUP, Verdict.FAULT, words)
    return CheckResult(GROUP, Verdict.OK, phrase("this user may use the pins, the camera and the display"))


def check_camera(settings: CameraSettings, source: str | None) -> CheckResult:
    try:
        if (camera := open_camera(settings, source)).source.connects_itself:
            return CheckResult(
                CAMERA, Verdict.ABSENT, phrase("a phone is checked on its own page, while `gammoneye play` runs")
            )
        with Viewfinder(camera) as viewfinder:
            return check_pictures(viewfinder, settings)
    except CameraError as error:
        return CheckResult(CAMERA, Verdict.FAULT, message_of(error))


def check_pictures(viewfinder: Viewfinder, settings: CameraSettings) -> CheckResult:
    """Samples a camera that is running."""
    try:
        first, last, count = _sample(viewfinder, settings)
        return _judge_camera(viewfinder.camera.name, last, count / (last.t - first.t), settings)
    except BrokenFrame:
        return CheckResult(CAMERA, Verdict.FAULT, BROKEN_FRAME)
    except CameraError as error:
        return CheckResult(CAMERA, Verdict.FAULT, message_of(error))


def _judge_camera(name: str, last: Frame, fps: float, settings: CameraSettings) -> CheckResult:
    height, width = last.picture.shape[:2]
    found = phrase("{camera}, {size} at {n} frames a second", camera=name, size=f"{width}x{height}", n=round(fps))
    if np.percentile(last.glance, 99) < BLACK_LEVEL:
        return CheckResult(
            CAMERA,
            Verdict.FAULT,
            phrase("{found}, but all black. Uncover the lens and switch a light on.", found=found),
        )
    if max(width, height) < LEAST_WIDTH_PX:
        return CheckResult(
            CAMERA, Verdict.WARNING, phrase("{found}. Dice need 1280x720 or more: raise its resolution.", found=found)
        )
    if fps < min(LEAST_FPS, settings.fps * 0.75):
        return CheckResult(
            CAMERA, Verdict.WARNING, phrase("{found}, which is slow. Add light, or lower its resolution.", found=found)
        )
    return CheckResult(CAMERA, Verdict.OK, found)


def _sample(viewfinder: Viewfinder, settings: CameraSettings) -> tuple[Frame, Frame, int]:
    """A first and a last frame, and how many followed the first. It goes on while the camera might be frozen."""
    first = viewfinder.next()
    last, count = viewfinder.next(), 1
    while (elapsed := last.t - first.t) < SAMPLE_S or (
        same_picture(first.source, last.source) and elapsed < settings.frozen_after_s + SAMPLE_S
    ):
        last, count = viewfinder.next(), count + 1
    return first, last, count
