"""Runs in GNU Backgammon's own Python, not in ours. Each line of JSON gives commands, and then a function to call."""

import importlib
import json
import os
import sys


def serve() -> None:
    gnubg = importlib.import_module("gnubg")
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # gnubg prints a board after most commands.
    for line in sys.stdin:
        commands, function, arguments = json.loads(line)
        for command in commands:
            gnubg.command(command)
        print("\nanswer", json.dumps(getattr(gnubg, function)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    try:
        serve()
    finally:
        os._exit(0)  # Otherwise gnubg would go on to read our requests as its own commands.
