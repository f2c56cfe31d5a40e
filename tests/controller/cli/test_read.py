import io
import json
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image
from typer.testing import CliRunner

from controller.cli.main import build_app
from controller.cli.refusal import Refusal
from tests.vision.drawn import DICE, scene
from vision.synthetic.scene import Hand, SceneCube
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


def from_an_iphone():
    """HEIC, in tiles, and turned as it was held."""
    image, file = Image.fromarray(np.rot90(PICTURE[..., ::-1])), io.BytesIO()
    exif = Image.Exif()
    exif[0x112] = 6
    options = {"quality": 70, "tile_size": 512, "enc_params": {"preset": "ultrafast"}}
    pillow_heif.from_pillow(image).save(file, exif=exif.tobytes(), **options)
    return file.getvalue()


def claiming_to_be(side):
    """A small PNG whose header promises a huge square."""
    png = encoded(PICTURE[:8, :8])
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


HEIC = from_an_iphone()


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
        encoded(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY).astype(np.uint16) * 257),
        HEIC,
    ],
    ids=["jpeg", "exif", "grey", "alpha", "16-bit", "heic"],
)
def test_pictures_as_people_have_them(read, data):
    got = json.loads(read(data, "--json"))
    assert (got["top"], got["bottom"]) == (TOP, [-count for count in TOP])
    assert (got["dice"], got["cube"], got["covered"], got["sure"]) == ([5, 3], 64, False, True)
    assert got["corners"][0] == pytest.approx(STUDIO.corners[0], abs=10)


def test_prints_the_xgid_for_the_player_on_roll(read):
    assert "XGID=-b----E-C---eE---c-e----B-:0:0:-1:53:" in read(encoded(PICTURE), "--turn", "dark")


@pytest.mark.parametrize(
    ("y", "value", "fields"), [(220, 4, "2:1"), (-220, 2, "1:-1"), (0, 2, "1:0"), (220, 64, "0:0")]
)
def test_the_xgid_has_the_cube_and_its_owner(read, y, value, fields):
    picture = STUDIO.draw(scene(STUDIO, cube=SceneCube(-STUDIO.dimensions.tray_x, y, value)))
    assert f"XGID=-b----E-C---eE---c-e----B-:{fields}:1:00:" in read(encoded(picture, ".jpg"))


def test_dice_that_have_been_played_are_left_out_of_the_xgid(read):
    got = json.loads(read(encoded(PICTURE), "--played", "--json"))
    assert (got["dice"], got["xgid"].split(":")[4]) == ([5, 3], "00")


@pytest.mark.parametrize("suffix", [".jpg", ".bmp"])
def test_corners_are_in_the_pixels_of_a_file_that_is_shrunk_to_be_read(read, monkeypatch, suffix):
    monkeypatch.setattr("controller.devices.photo_file.USEFUL_MEGAPIXELS", 1)
    doubled, corners = encoded(cv2.resize(PICTURE, None, fx=2, fy=2), suffix), np.multiply(STUDIO.corners, 2)
    got = json.loads(read(doubled, "--json", "--corners=" + ",".join(map(str, corners.ravel()))))
    assert got["top"] == TOP
    assert got["corners"] == pytest.approx(corners, abs=0.1)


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
        (HEIC[: len(HEIC) // 2], (), "cut short"),
        (claiming_to_be(20000), (), "more than 250 megapixels"),
        (claiming_to_be(90000), (), "more than 250 megapixels"),
        (encoded(PICTURE * 0 + 99), (), "no backgammon board"),
        (encoded(PICTURE[:1, :1]), (), "no backgammon board"),
        (encoded(PICTURE * 0 + 99), ("--corners=10,10,900,10,900,700,10,700",), "no points"),
        (encoded(PICTURE), ("--overlay", "seen.txt"), "overlay"),
    ],
    ids=["empty", "text", "png", "jpeg", "heic", "huge", "vast", "blank", "dot", "corners", "overlay"],
)
def test_refuses_what_it_cannot_use(read, data, flags, message):
    with pytest.raises(Refusal, match=message):
        read(data, *flags)


def test_with_analysis_the_best_play_comes_first(read, program):
    program("gnubg")
    assert json.loads(read(encoded(PICTURE), "--analysis", "--json"))["plays"][0]["notation"] == "8/3 6/3"
    no_roll = json.loads(read(encoded(PICTURE), "--analysis", "--played", "--json"))
    assert no_roll["cube"] == 64 and no_roll["cube_decision"]["take"] < no_roll["cube_decision"]["no_double"]
