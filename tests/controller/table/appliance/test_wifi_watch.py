"""Against a stand-in nmcli, with a drawn phone lying on a drawn board."""

from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import segno

from controller.devices.wifi import WifiError, WifiNetwork, join, network_in, remember
from controller.feedback import sounds
from controller.table.appliance.wifi_watch import WifiWatch, directors_pass
from controller.table.table import Table
from tests.rigs.services import StandInServices
from vision.frame import Frame
from vision.synthetic.scene import Scene
from vision.synthetic.studio import Studio

CLUB = r"WIFI:T:WPA;S:Café\; $(club);P:--pass\:word;;"


@pytest.fixture
def services(tmp_path, monkeypatch, program):
    with closing(StandInServices(tmp_path, program("dbus-daemon"))) as stand_in:
        for name, value in stand_in.environment().items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture(scope="module")
def board():
    return Studio().draw(Scene())


class Watched:
    def __init__(self, board, needs_pass=None):
        self.board, self.sounds, self.restarts = board, [], []
        with closing(Table()) as table:
            self.loop = SimpleNamespace(table=SimpleNamespace(frame=None), snapshot=table.snapshot)
        self.watch = WifiWatch(
            self.loop, needs_pass, lambda _, sound: self.sounds.append(sound), lambda: self.restarts.append(True)
        )

    def show(self, text):
        """Askew and a little soft, at three and a half pixels a module."""
        screen = 240 - 200 * np.array(list(segno.make_qr(text).matrix_iter(scale=7)), np.uint8)
        placed = cv2.getRotationMatrix2D((0, 0), 17, 0.5) + np.array([[0, 0, 320], [0, 0, 300]])
        screen, picture = cv2.blur(cv2.merge([screen] * 3), (4, 4)), self.board.copy()
        cv2.warpAffine(screen, placed, picture.shape[1::-1], picture, borderMode=cv2.BORDER_TRANSPARENT)
        self.loop.table.frame = Frame(0, picture)
        self.watch.look()


def test_a_code_under_the_camera_joins_its_network_only_while_there_is_none(services, board):
    table = Watched(board)
    table.show("https://example.org/")
    table.show(CLUB)
    (given,), (up,) = services.connections(), services.calls()
    assert (given["ssid"], given["psk"], given["key-mgmt"]) == ("Café; $(club)".encode(), "--pass:word", "wpa-psk")
    assert up == ["nmcli", "--wait", "45", "connection", "up", "uuid", given["uuid"]]
    assert (table.sounds, table.restarts) == ([sounds.START, sounds.WIN], [True])
    table.show("WIFI:S:Another;;")
    assert len(services.connections()) == 1


def test_a_wrong_password_is_not_kept_nor_tried_again_at_once(services, board):
    services.refuse_to_join(99)
    table = Watched(board)
    table.show(CLUB)
    table.show(CLUB)
    tried = [each["uuid"] for each in services.connections()]
    assert len(tried) == 2 and [call[-1] for call in services.calls() if "delete" in call] == tried
    assert (table.sounds, table.restarts) == ([sounds.START, sounds.ERROR], [])


def test_a_network_that_offers_wpa3_alone_is_joined_whatever_its_code_says(services):
    services.refuse_to_join(1)
    join(network_in(CLUB))
    wpa2, wpa3 = services.connections()
    assert (wpa2["key-mgmt"], wpa3["key-mgmt"]) == ("wpa-psk", "sae")
    assert [call[-1] for call in services.calls() if "delete" in call] == [wpa2["uuid"]]


@pytest.mark.parametrize(
    ("code", "ways"),
    [
        ("WIFI:S:a;T:SAE;P:long enough;;", ["wpa-psk", "sae"]),
        ("WIFI:S:a;T:SAE;P:short;;", ["sae"]),
        ("WIFI:S:a;T:nopass;;", [None]),
    ],
)
def test_a_network_out_of_reach_is_remembered_in_every_way_that_may_suit_it(services, code, ways):
    remember(network_in(code))
    assert ([each.get("key-mgmt") for each in services.connections()], services.calls()) == (ways, [])


def test_networkmanagers_refusal_is_passed_on(services):
    services.bus.answers.clear()
    with pytest.raises(WifiError, match="says: Not allowed"):
        remember(network_in(CLUB))


def test_a_tournament_table_wants_the_directors_pass_first(services, board):
    table = Watched(board, directors_pass("the credential"))
    table.show(directors_pass("a guess"))
    table.show(CLUB)
    assert services.calls() == []
    table.show(directors_pass("the credential"))
    table.show(CLUB)
    assert table.restarts


@pytest.mark.parametrize(
    ("code", "network"),
    [
        ("WIFI:S:Club;T:SAE;P:secret;H:true;;", WifiNetwork("Club", "secret", hidden=True, says_wpa3=True)),
        ('wifi:t:wpa;s:"ABCD";p:"12345678"', WifiNetwork("ABCD", "12345678")),
        (r"WIFI:S:\"a\\b\";T:nopass;P:unused;;", WifiNetwork(r'"a\b"')),
    ],
)
def test_codes_as_phones_write_them(code, network):
    assert network_in(code) == network


@pytest.mark.parametrize("code", ["WIFI:T:WEP;S:Old;P:12345;;", "WIFI:T:WPA;P:12345678;;", "WIFI:S:a;P:short;;"])
def test_a_network_that_cannot_be_used_is_refused(code):
    with pytest.raises(WifiError):
        network_in(code)
