"""A Raspberry Pi camera, through the JPEGs that `rpicam-vid` writes to a pipe."""

import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from typing import IO

from controller.devices.mjpeg import JpegSplitter
from controller.devices.sensor_modes import SensorMode, listed_cameras, uncropped_mode
from controller.devices.settings import CameraSettings
from controller.devices.source import CameraError, Source
from controller.formats.errors import phrase

PROGRAM = "rpicam-vid"
QUALITY = 90
"""The default of 50 smears the pips."""
PIPE_BYTES = 1 << 20
"""A whole frame, and the most that Linux grants without privilege."""
LISTING_S = 5.0
SCANNING, FOCUS_FAILED = "1", "3"
"""libcamera's values of AfState."""
METERING = re.compile(r"(\w+)=(.*)")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def attached_cameras() -> list[list[SensorMode]]:
    """The sensor modes of each Pi camera that is plugged in."""
    try:
        listing = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, timeout=LISTING_S).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    return listed_cameras(listing.decode(errors="replace"))


def command_line(
    settings: CameraSettings, modes: Sequence[SensorMode] = (), locked: Mapping[str, str] | None = None
) -> list[str]:
    """`locked` holds the options that fix what the camera has metered."""
    # With a whole number of mains periods between frames, the lamps' bands stand still.
    fps = settings.mains_hz / round(settings.mains_hz / settings.fps)
    options = {
        "--timeout": 0,
        "--verbose": 0,
        **_size_options(settings, uncropped_mode(modes, settings.height, fps)),
        "--framerate": f"{fps:.8g}",
        "--codec": "mjpeg",
        "--quality": QUALITY,
        "--denoise": "cdn_off",
        # It follows the board while the camera is being aimed, and is then pinned. "auto" focuses once, at the start.
        "--autofocus-mode": "continuous" if settings.lock else "auto",
        "--flicker-period": f"{round(1e6 / (2 * settings.mains_hz))}us",
        "--metadata": "/dev/stderr",
        "--metadata-format": "txt",
        "--output": "-",
        **(locked or {}),
        **(_focus_options(100 / settings.distance_cm) if settings.distance_cm else {}),
    }
    theirs = {word.partition("=")[0] for word in settings.rpicam_options}
    if "--lens-position" in theirs:
        options["--autofocus-mode"] = "manual"
    # rpicam-vid refuses an option that is given twice, so the user's own take the place of ours.
    ours = [word for flag, value in options.items() if flag not in theirs for word in (flag, str(value))]
    return [PROGRAM, "--nopreview", "--flush", *ours, *settings.rpicam_options]


def _size_options(settings: CameraSettings, mode: SensorMode | None) -> dict[str, object]:
    """A picture of another shape than the sensor's is cut out of it, so the usual size yields to that shape."""
    width, height, usual = settings.width, settings.height, CameraSettings()
    if mode and (width, height) == (usual.width, usual.height):
        height = min(height, mode.height)
        width = 2 * round(height * mode.width / mode.height / 2)
    return {**({"--mode": mode} if mode else {}), "--width": width, "--height": height}


def _focus_options(dioptres: float) -> dict[str, str]:
    return {"--autofocus-mode": "manual", "--lens-position": f"{dioptres:.2f}"}


class PiCamera(Source):
    name = phrase("the Pi camera")
    locks_as_metered = True

    def __init__(self, settings: CameraSettings) -> None:
        if not shutil.which(PROGRAM):
            raise CameraError(
                phrase(
                    "the Pi camera needs {program}, which is not installed. Run `sudo apt install rpicam-apps-lite`, "
                    "or choose another camera.",
                    program=PROGRAM,
                )
            )
        self._settings = settings
        self._exposure: dict[str, str] = {}
        self._focus: dict[str, str] = {}
        """Outlasts a change of light, when hands may be over the board."""
        self._metered: dict[str, str] = {}
        self._complaints: deque[str] = deque(maxlen=1)
        self._process: subprocess.Popen[bytes] | None = None

    def pictures(self) -> Generator[bytes]:
        modes = next(iter(attached_cameras()), [])
        self._focus, self._metered = {}, {}
        # Exposure can only be set on the command line, so each change of it means a new process.
        while True:
            yield from self._film(command_line(self._settings, modes, self._exposure | self._focus))

    def interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def lock(self) -> bool:
        try:
            (shutter,), (analogue,), (red, blue) = map(self._numbers, ("ExposureTime", "AnalogueGain", "ColourGains"))
        except ValueError:
            return False
        if (focusing := self._metered.get("AfState")) == SCANNING:
            return False
        # The lens's dioptres are only approximate, and shift when it points down, so a distance would not do.
        if (position := self._numbers("LensPosition")) and focusing != FOCUS_FAILED:
            self._focus = self._focus or _focus_options(position[0])
        gain = analogue * next(iter(self._numbers("DigitalGain")), 1.0)
        self._exposure = {"--shutter": f"{shutter:.0f}", "--gain": f"{gain:.3f}", "--awbgains": f"{red:.3f},{blue:.3f}"}
        return True

    def unlock(self) -> None:
        self._exposure = {}

    def _numbers(self, key: str) -> list[float]:
        return [float(number) for number in NUMBER.findall(self._metered.get(key, ""))]

    def _film(self, command: list[str]) -> Generator[bytes]:
        """Yields JPEGs until another exposure is wanted."""
        exposure = self._exposure
        self._complaints.clear()
        try:
            # Its own session keeps the terminal's Ctrl-C from it; it still ends when its pipe closes.
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                pipesize=PIPE_BYTES,
                start_new_session=True,
            )
        except OSError as error:
            raise CameraError(
                phrase("{program} could not be started: {error}.", program=PROGRAM, error=error.strerror)
            ) from None
        with process:
            assert process.stdout and process.stderr
            self._process = process
            listener = threading.Thread(target=self._listen, args=(process.stderr,), name=PROGRAM, daemon=True)
            listener.start()
            try:
                splitter = JpegSplitter()
                while data := process.stdout.read(PIPE_BYTES):
                    if jpegs := list(splitter.feed(data)):
                        yield jpegs[-1]
                    if self._exposure != exposure:
                        return
            finally:
                process.kill()
                listener.join()
        stopped = phrase(
            "{program} stopped. With the power off, check both ends of the camera's cable; "
            "and close any other program that uses the camera.",
            program=PROGRAM,
        )
        if self._complaints:
            raise CameraError(phrase("{what} It said: {words}", what=stopped, words=self._complaints[0]))
        raise CameraError(stopped)

    def _listen(self, stream: IO[bytes]) -> None:
        """Sorts what the camera metered for each frame from its complaints."""
        with open(stream.fileno(), errors="replace", closefd=False) as lines:
            for line in map(str.strip, lines):
                if reading := METERING.fullmatch(line):
                    self._metered[reading[1]] = reading[2]
                elif line:
                    self._complaints.append(line)
