"""Runs `gammoneye open` in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager

import httpx

from tests.rigs.playing import Terminal
from tests.rigs.waiting import PATIENCE_S

GAMMONEYE = [sys.executable, "-c", "from controller.cli.main import main; main()"]


class Opened(Terminal):
    def __init__(self, process):
        super().__init__(process)
        self.link = self.says(r"http\S+token=\S+")
        self.url = str(httpx.URL(self.link).join("/"))
        self.client = httpx.Client(base_url=self.url, timeout=PATIENCE_S)
        self.client.get(self.link)


@contextmanager
def opened(home, *words, port=0):
    """Ends as with Ctrl-C, which must leave no traceback."""
    command = [*GAMMONEYE, "open", "--no-browser", "--host=127.0.0.1", f"--port={port}", *map(str, words)]
    environment = {**os.environ, "GAMMONEYE_HOME": str(home), "PYTHONUNBUFFERED": "1"}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, encoding="utf-8", **pipes) as process:
        try:
            yield (site := Opened(process))
            site.client.close()
            process.terminate()
            assert (process.wait(PATIENCE_S), "Traceback" in site.text) == (0, False), site.text
        finally:
            process.kill()
