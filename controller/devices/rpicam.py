"""A Raspberry Pi camera, through the JPEGs that `rpicam-vid` writes to a pipe."""

import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Generator
from typing import IO

from controller.devices.mjpeg import JpegSplitter
from controller.devices.settings import CameraSettings
from controller.devices.source import CameraError, Source

PROGRAM = "rpicam-vid"
UNCROPPED_MODE = (2304, 1296)
"""Camera Module 3's smallest mode that uses the whole sensor. Left to itself, rpicam-vid may pick a cropped one."""
QUALITY = 90
"""The default of 50 smears the pips."""
PIPE_BYTES = 1 << 20
"""A whole frame, and the most that Linux grants without privilege."""
LISTING_S = 10.0
METERING = re.compile(r"(\w+)=(.*)")
NUMBER = re.compile(r"\d+(?:\.\d+)?")


def pi_camera_is_attached() -> bool:
    try:
        listing = subprocess.run([PROGRAM, "--list-cameras"], capture_output=True, timeout=LISTING_S).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    # Webcams are listed too, with no I2C bus in their address, and rpicam-vid cannot film with them.
    return re.search(rb"(?m)^\d+ : .*i2c", listing) is not None


def command_line(settings: CameraSettings) -> list[str]:
    width, height = max(UNCROPPED_MODE, (settings.width, settings.height))
    options = {
        "--timeout": 0,
        "--verbose": 0,
        "--mode": f"{width}:{height}:10:P",
        "--width": settings.width,
        "--height": settings.height,
        "--framerate": f"{settings.fps:g}",
        "--codec": "mjpeg",
        "--quality": QUALITY,
        "--denoise": "cdn_off",
        "--autofocus-mode": "manual",
        "--lens-position": f"{100 / settings.distance_cm:.2f}",
        "--flicker-period": f"{round(1e6 / (2 * settings.mains_hz))}us",
        "--metadata": "/dev/stderr",
        "--metadata-format": "txt",
        "--output": "-",
    }
    # rpicam-vid refuses an option that is given twice, so the user's own take the place of ours.
    theirs = {word.partition("=")[0] for word in settings.rpicam_options}
    ours = [word for flag, value in options.items() if flag not in theirs for word in (flag, str(value))]
    return [PROGRAM, "--nopreview", "--flush", *ours, *settings.rpicam_options]


class PiCamera(Source):
    name = "the Pi camera"

    def __init__(self, settings: CameraSettings) -> None:
        if not shutil.which(PROGRAM):
            raise CameraError(
                f"the Pi camera needs {PROGRAM}, which is not installed. Run `sudo apt install rpicam-apps-lite`, "
                "or choose another camera."
            )
        self._command = command_line(settings)
        self._exposure: tuple[str, ...] = ()
        self._metered: dict[str, str] = {}
        self._complaints: deque[str] = deque(maxlen=1)
        self._process: subprocess.Popen[bytes] | None = None

    def pictures(self) -> Generator[bytes]:
        # Exposure can only be set on the command line, so each change of it means a new process.
        while True:
            yield from self._film(self._exposure)

    def interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def lock(self) -> bool:
        try:
            (shutter,), (analogue,), (red, blue) = map(self._numbers, ("ExposureTime", "AnalogueGain", "ColourGains"))
        except ValueError:
            return False
        gain = analogue * next(iter(self._numbers("DigitalGain")), 1.0)
        fixed = {"--shutter": f"{shutter:.0f}", "--gain": f"{gain:.3f}", "--awbgains": f"{red:.3f},{blue:.3f}"}
        given = {word.partition("=")[0] for word in self._command}
        self._exposure = tuple(word for flag, value in fixed.items() if flag not in given for word in (flag, value))
        return True

    def unlock(self) -> None:
        self._exposure = ()

    def _numbers(self, key: str) -> list[float]:
        return [float(number) for number in NUMBER.findall(self._metered.get(key, ""))]

    def _film(self, exposure: tuple[str, ...]) -> Generator[bytes]:
        """Yields JPEGs until another exposure is wanted."""
        self._complaints.clear()
        try:
            # Its own session keeps the terminal's Ctrl-C from it; it still ends when its pipe closes.
            process = subprocess.Popen(
                [*self._command, *exposure],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                pipesize=PIPE_BYTES,
                start_new_session=True,
            )
        except OSError as error:
            raise CameraError(f"{PROGRAM} could not be started: {error.strerror}.") from None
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
        said = f" It said: {self._complaints[0]}" if self._complaints else ""
        raise CameraError(
            f"{PROGRAM} stopped. With the power off, check both ends of the camera's cable; "
            f"and close any other program that uses the camera.{said}"
        )

    def _listen(self, stream: IO[bytes]) -> None:
        """Sorts what the camera metered for each frame from its complaints."""
        with open(stream.fileno(), errors="replace", closefd=False) as lines:
            for line in map(str.strip, lines):
                if reading := METERING.fullmatch(line):
                    self._metered[reading[1]] = reading[2]
                elif line:
                    self._complaints.append(line)
