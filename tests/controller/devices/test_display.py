import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from controller.devices import protocol, serial_port
from controller.devices.display import RESTART, DisplayFault, Link
from controller.devices.settings import DisplaySettings


class ScriptedPort:
    """Answers as the firmware does, except where `answer` gives other lines."""

    def __init__(self, answer=lambda sequence, text: None):
        self.answer, self.requests, self.written, self.replies = answer, [], [], []

    def write(self, data):
        self.written.append(data)
        if data not in (b"\n", RESTART):
            sequence, text = protocol.unseal(data)
            self.requests.append(text)
            usual = [protocol.seal(sequence, protocol.GREETING if text == protocol.HELLO else "OK")]
            lines = self.answer(sequence, text)
            self.replies += usual if lines is None else lines

    def readline(self):
        return self.replies.pop(0) if self.replies else b""


def test_only_changed_bands_are_sent():
    port, screen = ScriptedPort(), np.zeros((240, 320), np.uint8)
    link = Link(port, DisplaySettings())
    link.draw(screen)
    assert len(port.requests) == 3 + 15
    screen[40, 7] = 3
    link.draw(screen)
    assert [request[:7] for request in port.requests[18:]] == ["BAND 2 "]


def test_a_lost_reply_is_asked_for_again_and_a_late_one_ignored():
    late = [b"noise\r\n", protocol.seal(4, "ERR hello"), protocol.seal(5, "OK").replace(b"\n", b"\r\n")]
    port = ScriptedPort(lambda sequence, _: {4: [], 5: late}.get(sequence))
    Link(port, DisplaySettings()).ping()
    assert port.requests[3:] == ["PING", "PING"]


def test_a_pico_at_its_prompt_is_restarted():
    port = ScriptedPort(lambda sequence, text: [b">>> " + protocol.seal(sequence, text)])
    with pytest.raises(DisplayFault, match="not running the firmware"):
        Link(port, DisplaySettings())
    assert port.written[-1] == RESTART


def test_firmware_of_another_version_is_refused():
    with pytest.raises(DisplayFault, match="another version"):
        Link(ScriptedPort(lambda sequence, _: [protocol.seal(sequence, "OK gammoneye 2")]), DisplaySettings())


@given(st.integers(0, 9999), st.integers(0, 200), st.integers(1, 255))
def test_a_damaged_line_is_never_taken_for_another(sequence, at, damage):
    line = bytearray(protocol.seal(sequence, protocol.PALETTE_REQUEST))
    line[at % (len(line) - 1)] ^= damage
    with pytest.raises(protocol.Garbled):
        protocol.unseal(bytes(line))


def test_the_pico_is_found_by_its_usb_id(monkeypatch):
    def listed(device, vid, pid):
        return type("Info", (), {"device": device, "vid": vid, "pid": pid})

    ports = [listed("/dev/ttyAMA10", None, None), listed("/dev/ttyACM0", 0x2341, 0x43)]
    monkeypatch.setattr(serial_port.list_ports, "comports", lambda: ports)
    with pytest.raises(serial_port.DisplayAbsent):
        serial_port.find_port(DisplaySettings())
    ports.append(listed("/dev/ttyACM1", 0x2E8A, 5))
    assert serial_port.find_port(DisplaySettings()) == "/dev/ttyACM1"
