"""One running gnubg, and a question to it that cannot take for ever."""

from __future__ import annotations

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.engine.errors import NAME_IT, EngineFailed, EngineMissing
from controller.feedback.installing import INSTALL_GNUBG
from controller.formats.errors import phrase
from controller.rules import Match

LONGEST_MATCH = 64
HIGHEST_CUBE = 4096
NICENESS = 10
"""The camera and the referee come first."""
LONGEST_ANSWER = 50_000_000
"""The most characters in an answer. The analysis of a 25-point match is a few million."""

_SET_UP = ("set confirm new off", "set player 0 human", "set player 1 human", "set automatic game off", "set beavers 0")
_START = '>import os; exec(os.environ["GAMMONEYE_SCRIPT"])\nquit\n'
"""Typed at gnubg's prompt, since its `--python FILE` garbles a path with an apostrophe or letters outside ASCII.
A gnubg without Python goes on to the second line."""
if sys.platform == "win32":  # Out of Ctrl-C's reach, and after the referee, as its session and niceness are elsewhere.
    _WINDOWS_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _WINDOWS_FLAGS = 0


def check_limits(match: Match) -> None:
    if match.terms.length > LONGEST_MATCH or match.cube.value > HIGHEST_CUBE:
        limits = {"length": LONGEST_MATCH, "cube": HIGHEST_CUBE}
        raise EngineFailed(
            phrase("GNU Backgammon judges matches up to {length} points and cubes up to {cube}.", **limits)
        )


class Gnubg:
    """One thread asks; any thread may kill."""

    def __init__(self, program: str | None) -> None:
        if program is None:
            raise EngineMissing
        self._scratch = tempfile.TemporaryDirectory(prefix="gammoneye-gnubg-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        """The process's home and working directory."""
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        environment |= {"HOME": str(self.folder), "LC_ALL": "C.UTF-8", "LANGUAGE": "en"}
        environment["GAMMONEYE_SCRIPT"] = Path(__file__).with_name("inside_gnubg.py").read_text(encoding="ascii")
        try:
            self._process = subprocess.Popen(
                [program, "--tty", "--quiet", "--no-rc"],
                cwd=self.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
                errors="replace",
                start_new_session=True,  # `program` may be a script, whose children must end with it.
                creationflags=_WINDOWS_FLAGS,
            )
        except OSError as error:
            self._scratch.cleanup()
            cause = f"GNU Backgammon cannot be started as {program} ({error.strerror})."
            raise EngineFailed(f"{cause} {NAME_IT} Or install it: {INSTALL_GNUBG}") from None
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, NICENESS)
        self._first_commands: Sequence[str] = _SET_UP
        self._requests: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._killed = False
        threading.Thread(target=self._converse, name="gnubg pipes", daemon=True).start()

    def __enter__(self) -> Gnubg:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, commands: Sequence[str], function: str, *arguments: object, timeout_s: float) -> Any:
        """Runs the commands, then gives the result of a function of gnubg's Python module."""
        request, self._first_commands = [[*self._first_commands, *commands], function, arguments], ()
        self._requests.put(json.dumps(request))
        cause = "stopped, or was built without Python"
        try:
            if (answer := self._answers.get(timeout=timeout_s)) is not None:
                return json.loads(answer)
        except queue.Empty:
            cause = f"gave no answer in {timeout_s:g} s"
        except (ValueError, RecursionError):
            cause = "gave an answer that makes no sense"
        self.kill()
        raise EngineFailed(f"GNU Backgammon {cause}. If that goes on, install it again: {INSTALL_GNUBG}")

    def kill(self) -> None:
        if sys.platform != "win32" and not self._killed:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._killed = True
        self._process.kill()
        self._process.wait()
        self._requests.put(None)
        self._answers.put(None)

    def close(self) -> None:
        self.kill()
        self._scratch.cleanup()

    def _converse(self) -> None:
        """Passes requests and answers.

        Only this thread touches the pipes, which a child that outlives gnubg could hold open for ever.
        """
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        lines = iter(lambda: answers.readline(LONGEST_ANSWER), "")
        replies = (line.removeprefix("answer ") for line in lines if line.startswith("answer "))
        with suppress(OSError), requests, answers:
            print(_START, end="", file=requests, flush=True)
            for request in iter(self._requests.get, None) if next(replies, None) else ():
                print(request, file=requests, flush=True)
                self._answers.put(next(replies, None))
        self._answers.put(None)
