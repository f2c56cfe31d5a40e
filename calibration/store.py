"""The profile on disk: versioned JSON."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError, field_validator

from calibration.whole_file import write_whole
from vision.colours import ZONES
from vision.profile import Profile


class ProfileError(Exception):
    """The file is no profile that this release can read. The message says what to do."""


class _Stored(BaseModel, allow_inf_nan=False):
    version: Literal[1]
    profile: Profile

    @field_validator("profile")
    @classmethod
    def _whole_colours(cls, profile: Profile) -> Profile:
        if profile.palette and {len(profile.palette.light), len(profile.palette.dark)} != {3 * ZONES}:
            raise ValueError("a colour is incomplete")
        return profile


def save_profile(profile: Profile, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, _Stored(version=1, profile=profile).model_dump_json(indent=1))


def load_profile(path: Path) -> Profile:
    try:
        return _Stored.model_validate_json(path.read_bytes()).profile
    except OSError as error:
        raise ProfileError(f"{path} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        if any(fault["loc"] == ("version",) and fault["type"] == "literal_error" for fault in error.errors()):
            raise ProfileError(f"{path} was written by a later release. Update gammoneye.") from None
        raise ProfileError(f"{path} is damaged. Run `gammoneye calibrate` to make a new one.") from None
