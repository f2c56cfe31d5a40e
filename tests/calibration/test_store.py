import pytest

from calibration.store import ProfileError, load_profile, save_profile
from vision.profile import Palette, Profile, Seating

VERSION_1 = """{"version": 1, "profile": {"picture_size": [1280, 720],
  "corners": [[10, 20], [900, 20], [900, 700], [10, 700]],
  "palette": {"light": [36, 0, 4, 36, 0, 4, 36, 0, 4], "dark": [7, 1, 1, 7, 1, 1, 7, 1, 1]},
  "seating": {"light_on_top": true, "home_on_left": false}}}"""
PROFILE = Profile(
    (1280, 720),
    ((10, 20), (900, 20), (900, 700), (10, 700)),
    Palette((36, 0, 4) * 3, (7, 1, 1) * 3),
    Seating(True, False),
)


def test_version_1_opens_whole(tmp_path):
    (tmp_path / "profile.json").write_text(VERSION_1)
    assert load_profile(tmp_path / "profile.json") == PROFILE


def test_what_is_saved_comes_back(tmp_path):
    save_profile(PROFILE, tmp_path / "new" / "profile.json")
    assert load_profile(tmp_path / "new" / "profile.json") == PROFILE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "damaged"),
        (VERSION_1[:80], "damaged"),
        (VERSION_1.replace("[7, 1, 1, ", "["), "damaged"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "later"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, text, message):
    (tmp_path / "profile.json").write_text(text)
    with pytest.raises(ProfileError, match=message):
        load_profile(tmp_path / "profile.json")
