"""What `doctor` and `calibrate` do at a terminal, done by a running table with the devices that it holds."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from controller.devices import wifi
from controller.devices.camera import CameraError
from controller.devices.display import DisplayFault
from controller.devices.hardware import Hardware
from controller.devices.ledmap import LedMap, LedMapError, load_map, save_map
from controller.devices.setup import flashing
from controller.devices.setup.checks import (
    BROKEN_FRAME,
    STORAGE,
    CheckResult,
    Verdict,
    check_pi,
    check_pictures,
    check_storage,
    display_finding,
    wiring_finding,
)
from controller.devices.setup.led_mapping import Looks, NotMapped, map_from_corners, survey_strip
from controller.devices.setup.survey import WHITE
from controller.devices.setup.viewfinder import Viewfinder
from controller.devices.strip import Strip
from controller.feedback.sounds import WIN
from controller.feedback.view import Role
from controller.formats.errors import message_of, phrase
from controller.library.paths import Paths
from controller.table import orders
from controller.table.loop import Loop
from vision.frame import BrokenFrame

STEP_S = 0.04
GLANCE_S = 1.0
LIT_S = 20.0
"""How long one LED stays lit while it is being matched to a point."""
PRIMARIES = ((255, 0, 0), (0, 255, 0), (0, 0, 255))
STRIP = phrase("LED strip")


@dataclass(frozen=True, slots=True)
class ChoreReport:
    running: bool = False
    done: float | None = None
    """The share that is done, if it can be told."""
    findings: tuple[CheckResult, ...] = ()


class _Superseded(Exception):
    """Another chore was asked for."""


class Upkeep:
    """Does one chore at a time, on a thread of its own. A new one cuts the last one short."""

    def __init__(self, loop: Loop, hardware: Hardware, viewfinder: Viewfinder, paths: Paths) -> None:
        self.hardware = hardware
        self.report = ChoreReport()
        self._loop = loop
        self._viewfinder = viewfinder
        self._paths = paths
        self._settings = loop.snapshot.settings
        self._worker = ThreadPoolExecutor(1, "upkeep")
        self._newest = self._running = threading.Event()
        """Each chore has an event, which is set when it should stop."""

    def start(self, chore: Callable[[], object]) -> None:
        """The chore is one of this class's methods. What it finds appears in `report`."""
        self._newest.set()
        self._newest, self.report = threading.Event(), ChoreReport(running=True)
        self._worker.submit(self._do, chore, self._newest)

    def close(self) -> None:
        self._newest.set()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def check(self) -> None:
        """The checks that need no person."""
        self._note(check_storage(self._paths.home), *check_pi(self._settings))
        self._note(check_pictures(self._viewfinder, self._settings.camera), *map(wiring_finding, self.hardware.faults))
        if (strength := self.hardware.lamps.strength) < 1:
            words = phrase(
                "dimmed to {share}: it caused misreadings. Turn it away from the field, or lower its brightness.",
                share=f"{strength:.0%}",
            )
            self._note(CheckResult(STRIP, Verdict.WARNING, words))
        if display := self.hardware.display:
            self._note(display_finding(display.fault))

    def try_parts(self) -> None:
        """Lights each LED and plays a tune, for a person to watch and hear."""
        with self._unwatched(), self.hardware.lamps.lent() as (strip, plain):
            if strip:
                for index in range(strip.settings.count):
                    strip.show_leds({index: WHITE})
                    self._wait(STEP_S)
                for colour in PRIMARIES:
                    strip.show_leds(dict.fromkeys(range(strip.settings.count), colour))
                    self._wait(GLANCE_S)
                strip.show_leds({})
            for lamp in plain.switches:
                plain.show({lamp: WHITE})
                self._wait(GLANCE_S)
            if self.hardware.buzzer:
                self.hardware.buzzer.play(WIN)

    def map_leds(self) -> None:
        """Finds each LED of the strip with the camera, and saves the map."""
        if (profile := self._loop.table.profile) is None:
            raise NotMapped(phrase("No board has been found. Put it under the camera first."))
        with self._unwatched(), self._strip() as strip:

            def followed(looks: Looks) -> Looks:
                for index, spot in looks:
                    self._wait(0)
                    self.report = replace(self.report, done=(index + 1) / strip.settings.count)
                    yield index, spot

            def warn(text: str) -> None:
                self._note(CheckResult(STRIP, Verdict.WARNING, text))

            self._keep(strip, survey_strip(strip, self._viewfinder, profile.corners, warn, followed))

    def light(self, index: int) -> None:
        with self._strip() as strip:
            strip.show_leds({index: WHITE})
            self._wait(LIT_S)

    def map_leds_by_hand(self, corner_leds: Sequence[int]) -> None:
        with self._strip() as strip:
            self._keep(strip, map_from_corners(corner_leds, strip.settings.count))

    def flash_display(self) -> None:
        if (display := self.hardware.display) is None:
            raise DisplayFault(phrase("the display is switched off in the settings"))
        with display.port_released():
            flashing.flash(self._settings.display)
        self._note(CheckResult("Firmware", Verdict.OK, phrase("copied to the Pico")))

    def remember_wifi(self, network: wifi.WifiNetwork) -> None:
        wifi.remember(network)
        self._note(
            CheckResult("Wi-Fi", Verdict.OK, phrase("{name} will be joined when no other is in use", name=network.name))
        )

    def _do(self, chore: Callable[[], object], stop: threading.Event) -> None:
        self._running = stop
        try:
            with suppress(_Superseded):
                self._wait(0)
                chore()
        except BrokenFrame:
            self._note(CheckResult(STRIP, Verdict.FAULT, BROKEN_FRAME))
        except (NotMapped, LedMapError, CameraError) as error:
            self._note(CheckResult(STRIP, Verdict.FAULT, message_of(error)))
        except DisplayFault as error:
            self._note(CheckResult("Firmware", Verdict.FAULT, message_of(error)))
        except wifi.WifiError as error:
            self._note(CheckResult("Wi-Fi", Verdict.FAULT, message_of(error)))
        except OSError as error:
            self._note(CheckResult(STORAGE, Verdict.FAULT, message_of(error)))
        finally:
            if not stop.is_set():
                self.report = replace(self.report, running=False, done=None)

    def _note(self, *findings: CheckResult) -> None:
        if not self._running.is_set():
            self.report = replace(self.report, findings=(*self.report.findings, *findings))

    def _wait(self, seconds: float) -> None:
        if self._running.wait(seconds):
            raise _Superseded

    def _keep(self, strip: Strip, led_map: LedMap) -> None:
        save_map(led_map, self._paths.led_map)
        strip.led_map = load_map(strip.settings, self._paths.led_map)
        self._note(CheckResult(STRIP, Verdict.OK, phrase("every point has its LEDs, and the map is saved")))

    @contextmanager
    def _strip(self) -> Iterator[Strip]:
        with self.hardware.lamps.lent() as (strip, _):
            if strip is None:
                raise NotMapped(phrase("There is no LED strip to map."))
            yield strip

    @contextmanager
    def _unwatched(self) -> Iterator[None]:
        """Pauses a game meanwhile, since a strip that is lit all over may be misread."""
        view = self._loop.snapshot.view(Role.DIRECTOR)
        if pausing := view.state.game.begun and not view.paused:
            self._loop.submit(orders.Pause(), Role.DIRECTOR)
        try:
            yield
        finally:
            if pausing:
                self._loop.submit(orders.Resume(), Role.DIRECTOR)
