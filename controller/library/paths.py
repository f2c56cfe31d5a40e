"""Where a table keeps its files. The service and the commands find the same ones."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

SERVICE_HOME = Path("/var/lib/gammoneye")
"""The folder that the Pi's install script makes for the service."""


@dataclass(frozen=True, slots=True)
class Paths:
    home: Path

    @property
    def settings(self) -> Path:
        return self.home / "settings.toml"

    @property
    def profile(self) -> Path:
        return self.home / "profile.json"

    @property
    def led_map(self) -> Path:
        return self.home / "leds.json"

    @property
    def journal(self) -> Path:
        return self.home / "journal.sqlite3"

    @property
    def progress(self) -> Path:
        return self.home / "progress.sqlite3"

    @property
    def evidence(self) -> Path:
        return self.home / "evidence"

    @property
    def exports(self) -> Path:
        return self.home / "matches"

    @property
    def transcribing(self) -> Path:
        return self.home / "transcribing"

    @property
    def videos(self) -> Path:
        return self.home / "videos"

    @property
    def photographs(self) -> Path:
        return self.home / "photographs"

    @property
    def review_token(self) -> Path:
        return self.home / "review-token"

    @property
    def token(self) -> Path:
        return self.home / "token"

    @property
    def camera_token(self) -> Path:
        return self.home / "camera-token"

    @property
    def certificate(self) -> Path:
        return self.home / "certificate.pem"

    @property
    def director_credential(self) -> Path:
        return self.home / "director-credential"


def find_paths() -> Paths:
    """The folder that GAMMONEYE_HOME names, else the service's if it is installed, else the user's own."""
    if chosen := os.environ.get("GAMMONEYE_HOME"):
        # Absolute, because lgpio changes the working directory when it is imported.
        return Paths(Path(chosen).expanduser().absolute())
    return Paths(SERVICE_HOME if SERVICE_HOME.is_dir() else platformdirs.user_data_path("gammoneye", appauthor=False))
