"""What `scripts/run` does about GNU Backgammon, on a system that is stood in for."""

import subprocess
from pathlib import Path

import pytest

SET_UP = Path(__file__).resolve().parents[2] / "scripts" / "setup.bash"


@pytest.mark.parametrize(
    ("programs", "status", "installed", "told"),
    [
        ("apt-get", 0, "install -qq -y --no-install-recommends gnubg", False),
        ("port", 0, "port -N install gnubg", False),
        ("apt-get", 1, "gnubg", True),
        ("dnf", 0, None, True),
        ("apt-get gnubg", 0, None, False),
    ],
)
def test_gnubg_is_installed_where_it_can_be_once_and_a_failure_stops_nothing(
    tmp_path, programs, status, installed, told
):
    script = f"""
        set -euo pipefail
        source '{SET_UP}'
        venv='{tmp_path}'
        command() {{ [[ " {programs} " = *" $2 "* ]]; }}
        as_root() {{ echo "$*"; return {status}; }}
        offer_gnubg
        echo again
        offer_gnubg
    """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    first, second = done.stdout.split("again\n")
    assert (first.strip().endswith(installed) if installed else not first) and not second
    assert ("nothing is analysed" in done.stderr) == told
