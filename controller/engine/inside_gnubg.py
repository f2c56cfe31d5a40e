"""Runs in GNU Backgammon's own Python, not in ours. Each line of JSON gives commands, and then a function to call.

It keeps to the syntax of Python 2.7, which older builds for Windows and macOS hold.
"""

import importlib
import json
import os
import sys

if __name__ == "__main__":
    try:
        os.chdir(os.environ["HOME"])  # On Windows, gnubg has gone to its own folder.
        gnubg = importlib.import_module("gnubg")
        answers = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # gnubg prints a board after most commands.
        answer = None  # The first says that gnubg itself has stopped reading.
        while True:
            answers.write("\nanswer " + json.dumps(answer) + "\n")
            answers.flush()
            commands, function, arguments = json.loads(sys.stdin.readline())
            for command in commands:
                gnubg.command(command)
            answer = getattr(gnubg, function)(*arguments)
    finally:
        os._exit(0)  # Otherwise gnubg would go on to read our requests as its own commands.
