import os

import pytest

from controller.devices.holding import DevicesHeld, hold_devices


def refusal(folder):
    with hold_devices(folder), pytest.raises(DevicesHeld) as held, hold_devices(folder):
        pass
    return str(held.value)


def test_the_second_command_learns_how_to_stop_the_first(tmp_path, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    assert f"kill {os.getpid()}" in refusal(tmp_path / "new")
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    assert "sudo systemctl stop gammoneye" in refusal(tmp_path / "new")
