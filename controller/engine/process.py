"""One running gnubg, and a question to it that cannot take for ever."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.engine.errors import INSTALL, EngineFailed, EngineMissing
from controller.rules import Match

LONGEST_MATCH = 64
HIGHEST_CUBE = 4096
NICENESS = 10
"""The camera and the referee come first."""

_SET_UP = ("set confirm new off", "set player 0 human", "set player 1 human", "set automatic game off", "set beavers 0")


def find_gnubg() -> str | None:
    """Debian puts it in its games folder, which a service does not have on its path."""
    return shutil.which("gnubg") or shutil.which("gnubg-cli") or shutil.which("/usr/games/gnubg")


def check_limits(match: Match) -> None:
    if match.terms.length > LONGEST_MATCH or match.cube.value > HIGHEST_CUBE:
        raise EngineFailed(
            f"GNU Backgammon judges matches up to {LONGEST_MATCH} points and cubes up to {HIGHEST_CUBE}."
        )


class Gnubg:
    """One thread asks; any thread may kill."""

    def __init__(self, program: str | None) -> None:
        if program is None:
            raise EngineMissing
        self._scratch = tempfile.TemporaryDirectory(prefix="gammoneye-gnubg-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        """Its home and working directory."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        try:
            script = shutil.copy(Path(__file__).with_name("inside_gnubg.py"), self.folder)
            self._process = subprocess.Popen(
                [program, "--tty", "--quiet", "--no-rc", "--python", Path(script).name],
                cwd=self.folder,
                env={**environment, "HOME": str(self.folder), "LC_ALL": "C.UTF-8", "LANGUAGE": "en"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            self._scratch.cleanup()
            raise EngineFailed(f"GNU Backgammon cannot be started ({error.strerror}). Install it: {INSTALL}") from None
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, NICENESS)
        self._first_commands: Sequence[str] = _SET_UP

    def __enter__(self) -> Gnubg:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, commands: Sequence[str], function: str, *arguments: object, timeout_s: float) -> Any:
        """Runs the commands, then gives the result of a function of gnubg's Python module."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        request, self._first_commands = [[*self._first_commands, *commands], function, arguments], ()
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        watchdog = threading.Timer(timeout_s, give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            with suppress(OSError, ValueError):
                print(json.dumps(request), file=requests, flush=True)
                for line in answers:
                    if line.startswith("answer "):
                        return json.loads(line.removeprefix("answer "))
        finally:
            watchdog.cancel()
        self.kill()
        cause = f"gave no answer in {timeout_s:g} s" if late.is_set() else "stopped, or was built without Python"
        raise EngineFailed(f"GNU Backgammon {cause}. If that goes on, install it again: {INSTALL}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()
        self._scratch.cleanup()
