import re

import pytest

from controller.feedback.language import language
from controller.table.appliance.everyday_settings import (
    LABELS,
    NotSaved,
    change_settings,
    shown_values,
    stored_settings,
)

ENGLISH = language()
OWN = """\ufeff# Mine
[Match]
Length = 5 # usual
[leds.pins]
ready = 4
[camera]
source = "rtsp://me:secret@camera.test/"
""".replace("\n", "\r\n")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "settings.toml").write_bytes(OWN.encode())
    return tmp_path / "settings.toml"


def test_changes_go_into_the_file_as_it_was_written(path):
    name = 'Ann "x"\n[web]\nport = 1'
    change_settings(path, {"match.length": 9, "language": "cs", "leds.count": 80, "match.light": name}, ENGLISH)
    settings = stored_settings(path, ENGLISH)
    assert (settings.match.length, settings.language, settings.match.light) == (9, "cs", name)
    assert (settings.leds.count, settings.leds.pins, settings.web.port) == (80, {"ready": 4}, 8765)
    assert "# Mine" in path.read_text() and "Length = 9 # usual" in path.read_text()
    change_settings(path, {"match.length": None}, ENGLISH)
    assert stored_settings(path, ENGLISH).match.length is None


def test_a_folder_without_settings_gets_them(tmp_path):
    path = tmp_path / "settings.toml"
    change_settings(path, {"tournament.enabled": True, "tournament.director_credential": "long enough"}, ENGLISH)
    assert stored_settings(path, ENGLISH).tournament.enabled and "long enough" not in str(
        shown_values(stored_settings(path, ENGLISH))
    )


def test_a_cameras_address_is_not_shown(path):
    assert shown_values(stored_settings(path, ENGLISH))["camera.source"] is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"match.length": 100}, "^Points to win: Give at most 99.$"),
        ({"web.host": "0.0.0.0"}, "only in the settings file"),
        ({"camera.source": "film.mp4"}, "only in the settings file"),
        ({"camera.source": "pi"}, "rpicam-vid"),
        ({"tournament.enabled": True}, "^Choose a credential"),
        ({"leds.brightness": 2.5}, "^Brightness, 1 to 31: Give a whole number.$"),
        ({"leds.count": 550}, "^The limit of current in the settings file allows fewer than 500 LEDs.$"),
        (
            {"tournament.director_credential": "short"},
            "^A new credential for the director: Use at least 8 characters.$",
        ),
        ({"hall.broker": "mqtt://hall"}, "^Broker's address: Give a host name"),
        ({"hall.password": "secret"}, "^The hall's password needs a user name.$"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_saved(path, changes, cause, monkeypatch):
    monkeypatch.setenv("PATH", str(path.parent))
    with pytest.raises(NotSaved, match=cause):
        change_settings(path, {"language": "da", **changes}, ENGLISH)
    assert path.read_bytes() == OWN.encode() and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("value", [-1, 0.5, 10**9, "", "x" * 200, "\ud800", True])
def test_whatever_is_entered_a_refusal_is_in_the_readers_language_and_names_no_key(path, value, monkeypatch):
    monkeypatch.setenv("PATH", str(path.parent))
    czech, refusals = language("cs"), []
    for key in LABELS:
        try:
            change_settings(path, {key: value}, czech)
        except NotSaved as refusal:
            refusals.append(str(refusal))
    sentences = [
        re.sub(r"{\w+}", ".+", text) for text in czech.messages.values() if re.fullmatch(r"\w[\w ,.{}]+\.", text)
    ]
    assert refusals and all(any(re.fullmatch(s, each.rpartition(": ")[2]) for s in sentences) for each in refusals)
    assert not [each for each in refusals if re.search(r"\w[._]\w", each.replace("hall.local", ""))]


def test_a_fault_in_the_file_is_left_to_doctor(path):
    path.write_text("[leds]\nbrightness = 99\n")
    with pytest.raises(NotSaved, match=r"settings.toml has a fault. `gammoneye doctor` names it."):
        change_settings(path, {"language": "da"}, ENGLISH)
