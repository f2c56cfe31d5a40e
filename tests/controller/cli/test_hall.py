import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from controller.cli.commands import hall
from controller.cli.refusal import Refusal
from tests.rigs.mosquitto import Mosquitto


def test_the_hall_serves_its_page_and_stops_cleanly(program, tmp_path):
    with Mosquitto(program("mosquitto"), tmp_path) as mosquitto:
        event = tmp_path / "event.toml"
        event.write_text(f'[hall]\nbroker = "127.0.0.1"\nport = {mosquitto.port}\nevent = "<Open>"')
        command = [Path(sys.executable).with_name("gammoneye"), "hall", event, "--port=0"]
        environment = os.environ | {"GAMMONEYE_HOME": str(tmp_path / "home")}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            try:
                said = "".join(process.stderr.readline() for _ in range(4))
                page = httpx.get(said.partition("To watch:")[2].split()[0], timeout=30)
            finally:
                process.terminate()
            assert process.stderr.read() == ""
    assert process.returncode == 0 and "is connected" in said and "&lt;Open&gt;" in page.text
    assert (tmp_path / "home" / "director-credential").read_text() not in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no MQTT broker"),
        ('[hall]\nbroker = "mqtt://127.0.0.1:1883"', "hall.broker: give a host name"),
        ('[hall]\nca_file = "a.crt"', "set tls = true"),
        ('[hall]\npassword = "secret"', "give username"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, monkeypatch, text, cause):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    (tmp_path / "event.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        hall.command(tmp_path / "event.toml")
