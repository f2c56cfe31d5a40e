"""Writes a journal past a limit on file size, which fails writes as a full disk does, and then lifts the limit."""

import json
import resource
import sys
from pathlib import Path

from controller.library.journal import Journal
from controller.match.events import MatchStarted, Remark

path = Path(sys.argv[1])
with Journal(path) as journal:
    number = journal.begin([MatchStarted(0.0)])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 8192, limits[1]))
    for t in range(1, 201):
        journal.append(number, [Remark(t, "note", {"text": "x" * 200})])
    while_full = [journal.trouble, len(journal.match(number).events)]
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    journal.flush()
    print(json.dumps({"while full": while_full, "afterwards": journal.trouble}))
