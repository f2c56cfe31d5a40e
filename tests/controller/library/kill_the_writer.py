"""Kills a process that writes a journal at 100 random moments, and reports what it had shown and what was stored.

Each writer resumes the match of the last. It is forked, so that the imports are paid for once.
"""

import itertools
import json
import os
import random
import signal
import sys
import time
from pathlib import Path

from controller.library.journal import Journal
from controller.match.events import MatchStarted, Remark

path = Path(sys.argv[1])


def write_until_killed(pipe):
    journal = Journal(path)
    for count in itertools.count(len(journal.match(1).events), 3):
        journal.append(1, [Remark(t, "note") for t in range(count, count + 3)])
        assert journal.trouble is None
        os.write(pipe, b"%d\n" % (count + 3))


with Journal(path) as journal:
    journal.begin([MatchStarted(0.0)])
chance, rounds = random.Random(0), []
for _ in range(100):
    reading, writing = os.pipe()
    if not (writer := os.fork()):
        write_until_killed(writing)
    os.close(writing)
    with os.fdopen(reading) as shown:
        first = shown.readline()
        time.sleep(chance.uniform(0, 0.004))
        os.kill(writer, signal.SIGKILL)
        os.waitpid(writer, 0)
        last_shown = int([first, *shown][-1])
    with Journal(path) as journal:
        match = journal.match(1)
    whole = not match.damaged and [event.t for event in match.events] == list(range(len(match.events)))
    rounds.append({"shown": last_shown, "stored": len(match.events), "whole": whole})
print(json.dumps(rounds))
