"""Opens a bug report, and referees its observations again."""

import json
import zipfile
from dataclasses import dataclass

from pydantic import TypeAdapter

from controller.match.codec import decode
from controller.record import bug_report
from controller.referee.options import Options
from controller.referee.referee import Referee
from controller.referee.stream import read_observations


@dataclass(frozen=True)
class BugReport:
    events: tuple
    """The record as it was exported, with any corrections."""
    options: Options
    observations: tuple

    def refereed_again(self):
        """What this release makes of the observations alone. Buttons and corrections are not replayed."""
        referee = Referee(self.events[:1], self.options)
        for observation in self.observations:
            referee.see(observation)
        referee.finish(self.observations[-1].t)
        return referee.state


def read_bug_report(path):
    with zipfile.ZipFile(path) as archive:
        manifest = json.loads(archive.read(bug_report.MANIFEST))
        assert manifest["version"] == bug_report.VERSION
        with archive.open(bug_report.OBSERVATIONS) as file:
            observations = tuple(read_observations(file))
        events = tuple(map(decode, archive.read(bug_report.EVENTS).splitlines()))
    return BugReport(events, TypeAdapter(Options).validate_python(manifest["options"]), observations)
