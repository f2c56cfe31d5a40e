"""The real script in a copy of the checkout, writing under DESTDIR, with the Pi's own programs stood in for."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from controller.table.settings_file import load_settings

ROOT = Path(__file__).resolve().parents[2]


class Pi:
    def __init__(self, folder):
        self.system, self.checkout, self.programs = folder / "system", folder / "my gammoneye", folder / "bin"
        shutil.copytree(ROOT / "scripts", self.checkout / "scripts")
        for name in ("pyproject.toml", "requirements.lock"):
            shutil.copy(ROOT / name, self.checkout)
        self.write("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")
        self.write("etc/os-release", "VERSION_CODENAME=trixie\n")
        self.log = folder / "log"
        self.log.touch()
        for name in ("apt-get", "apt-cache", "raspi-config", "systemctl", "usermod"):
            self.stand_in(self.programs / name)
        self.stand_in(self.programs / "sudo", 'exec "$@"')
        self.stand_in(self.programs / "dpkg", "echo arm64")
        self.stand_in(self.programs / "uname", "echo aarch64")
        self.stand_in(self.programs / "getent", '[ "$2" != spi ]')
        for name in ("python", "gammoneye"):
            self.stand_in(self.checkout / ".venv" / "bin" / name)

    def write(self, name, text):
        (self.system / name).parent.mkdir(parents=True, exist_ok=True)
        (self.system / name).write_text(text)

    def stand_in(self, path, action=""):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{self.log}"\n{action}\n')
        path.chmod(0o755)

    def install(self):
        environment = {"PATH": f"{self.programs}:{os.defpath}", "DESTDIR": str(self.system)}
        return subprocess.run([self.checkout / "scripts/install-pi"], env=environment, capture_output=True, text=True)


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_it_installs_a_service_whose_page_is_on_the_local_network(pi):
    done = pi.install()
    assert done.returncode == 0, done.stderr
    log = pi.log.read_text()
    for step in ("rpicam-apps-lite", "liblgpio-dev", "do_spi 0", "usermod -aG gpio,video,dialout", "systemctl restart"):
        assert step in log
    assert log.endswith("gammoneye link\n")
    rule = (pi.system / "etc/polkit-1/rules.d/50-gammoneye.rules").read_text()
    assert "login1.reboot" in rule and "NetworkManager.settings.modify.system" in rule
    assert log.index("liblgpio-dev") < log.index("pip install")
    assert load_settings(pi.system / "var/lib/gammoneye/settings.toml").web.host == "0.0.0.0"
    assert (pi.system / "usr/local/bin/gammoneye").resolve() == pi.checkout / ".venv/bin/gammoneye"


def test_systemd_has_nothing_to_say_about_the_unit(pi, program):
    pi.install()
    unit = pi.system / "etc/systemd/system/gammoneye.service"
    # It exits 0 on a misspelt key, so only silence will do.
    verdict = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert (verdict.returncode, verdict.stdout + verdict.stderr) == (0, "")
    assert "SupplementaryGroups=gpio video dialout\n" in unit.read_text() and "@" not in unit.read_text()


def test_running_it_again_keeps_the_settings(pi):
    pi.write("var/lib/gammoneye/settings.toml", 'language = "cs"\n')
    assert pi.install().returncode == 0
    assert (pi.system / "var/lib/gammoneye/settings.toml").read_text() == 'language = "cs"\n'


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda pi: pi.write("proc/device-tree/model", "Other Board\0"), "not a Raspberry Pi"),
        (lambda pi: pi.stand_in(pi.programs / "dpkg", "echo armhf"), "32-bit"),
        (lambda pi: pi.write("etc/os-release", "VERSION_CODENAME=bullseye\n"), "too old"),
    ],
)
def test_the_wrong_machine_is_refused_before_anything_changes(pi, spoil, cause):
    spoil(pi)
    done = pi.install()
    assert done.returncode == 2 and cause in done.stderr
    assert "apt-get" not in pi.log.read_text() and not (pi.system / "var").exists()
