import json
import struct

import cv2
import pytest
from typer.testing import CliRunner

from controller.cli.main import build_app
from controller.cli.refusal import Refusal
from tests.vision.drawn import DICE, scene
from vision.synthetic.scene import Hand
from vision.synthetic.studio import Studio

STUDIO = Studio()
PICTURE = STUDIO.draw(scene(STUDIO, dice=DICE))
TOP = [5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2]


def encoded(picture, suffix=".png"):
    return cv2.imencode(suffix, picture)[1].tobytes()


def taken_sideways():
    """As a phone stores it: turned left, with the EXIF tag that says to turn it back."""
    jpeg = encoded(cv2.rotate(PICTURE, cv2.ROTATE_90_COUNTERCLOCKWISE), ".jpg")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


@pytest.fixture
def read(tmp_path):
    def run(data, *flags):
        (tmp_path / "photo.jpg").write_bytes(data)
        words = ["read", str(tmp_path / "photo.jpg"), *flags]
        return CliRunner().invoke(build_app("read"), words, catch_exceptions=False).stdout

    return run


@pytest.mark.parametrize(
    "data",
    [
        encoded(PICTURE, ".jpg"),
        taken_sideways(),
        encoded(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY)),
        encoded(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA)),
    ],
    ids=["jpeg", "exif", "grey", "alpha"],
)
def test_pictures_as_people_have_them(read, data):
    got = json.loads(read(data, "--json"))
    assert (got["top"], got["bottom"]) == (TOP, [-count for count in TOP])
    assert (got["dice"], got["cube"], got["covered"], got["sure"]) == ([5, 3], 64, False, True)
    assert got["corners"][0] == pytest.approx(STUDIO.corners[0], abs=10)


def test_prints_the_xgid_for_the_player_on_roll(read):
    assert "XGID=-b----E-C---eE---c-e----B-:0:0:-1:53:" in read(encoded(PICTURE), "--turn", "dark")


def test_home_says_which_way_the_points_are_numbered(read):

    assert "XGID=-e---C-E----bB----e-c---E-:" in read(encoded(PICTURE), "--home", "bottom-left")


def test_a_covered_board_names_the_points_and_gives_no_position(read):
    picture = STUDIO.draw(scene(STUDIO, hands=(Hand(-270, 60, (-270, 700)),)))
    got = json.loads(read(encoded(picture), "--json"))
    assert (got["covered"], got["sure"], got["top"], got["xgid"]) == (True, False, None, None)
    assert "bottom row, point 1 from the left: covered" in got["doubts"]


def test_overlay_is_the_picture_with_marks(read, tmp_path):
    read(encoded(PICTURE), "--overlay", str(tmp_path / "seen.png"))
    assert 0.005 < (cv2.imread(str(tmp_path / "seen.png")) != PICTURE).any(axis=2).mean() < 0.1


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (b"", (), "empty"),
        (b"5 point match", (), "not a picture"),
        (encoded(PICTURE)[:4000], (), "cut short"),
        (encoded(PICTURE, ".jpg")[:40000], (), "cut short"),
        (encoded(PICTURE * 0 + 99), (), "no backgammon board"),
        (encoded(PICTURE[:1, :1]), (), "no backgammon board"),
        (encoded(PICTURE * 0 + 99), ("--corners=10,10,900,10,900,700,10,700",), "no points"),
        (encoded(PICTURE), ("--overlay", "seen.txt"), "overlay"),
    ],
    ids=["empty", "text", "png", "jpeg", "blank", "dot", "corners", "overlay"],
)
def test_refuses_what_it_cannot_use(read, data, flags, message):
    with pytest.raises(Refusal, match=message):
        read(data, *flags)
