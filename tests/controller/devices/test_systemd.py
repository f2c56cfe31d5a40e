import os
import socket

from controller.devices.systemd import Notifier, power_off, writes_to_journal


def test_the_service_reports_and_does_not_flood_the_watchdog(tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    monkeypatch.setattr("controller.devices.systemd.ALIVE_EVERY_S", 600)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(tmp_path / "notify"))
        notifier = Notifier()
        for report in (notifier.ready, notifier.alive, notifier.alive, notifier.stopping):
            report()
        assert [manager.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"STOPPING=1"]


def test_only_the_service_shuts_the_computer_down(tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/asked"\n')
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    assert not power_off() and not (tmp_path / "asked").exists()
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    assert power_off() and (tmp_path / "asked").read_text() == "poweroff\n"


def test_the_journal_is_known_by_its_stream_and_not_by_an_inherited_variable(monkeypatch):
    stream = os.fstat(2)
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    monkeypatch.setenv("JOURNAL_STREAM", f"{stream.st_dev}:{stream.st_ino + 1}")
    assert not writes_to_journal()
    monkeypatch.setenv("JOURNAL_STREAM", f"{stream.st_dev}:{stream.st_ino}")
    assert writes_to_journal()
