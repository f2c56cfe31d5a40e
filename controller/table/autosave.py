"""Outputs that write files beside the journal. They run off the loop's thread, and a full disk does not stop them."""

from contextlib import suppress
from dataclasses import dataclass

from calibration.store import save_profile
from calibration.whole_file import write_whole
from controller.feedback.view import Role
from controller.library.paths import Paths
from controller.record.export import render
from controller.table.snapshot import Snapshot
from vision.profile import Profile


@dataclass
class Autosave:
    paths: Paths
    profile: Profile | None = None
    result: object = None
    """What the last match file said of the players and the result."""

    def save_profile(self, snapshot: Snapshot) -> None:
        """A profile is worth starting from once a game began under it, or when a person chose or gave up corners."""
        new = snapshot.profile
        if new and new != self.profile and (new.seating or new.by_hand or (self.profile and self.profile.by_hand)):
            self.profile = new
            with suppress(OSError):
                save_profile(new, self.paths.profile)

    def save_match(self, snapshot: Snapshot) -> None:
        """A match file whenever the result changes, since a cheap SD card can lose what SQLite believed written."""
        state = snapshot.view(Role.DIRECTOR).state
        result = state.light, state.dark, state.past, state.match.terms, state.match.score, state.closed
        path = self.paths.exports / f"{snapshot.match_id}.mat"
        if snapshot.match_id and (path, result) != self.result:
            self.result = path, result
            if not (state.past or state.over or path.exists()):
                return
            with suppress(OSError):
                self.paths.exports.mkdir(parents=True, exist_ok=True)
                write_whole(path, render(".mat", snapshot.events))
