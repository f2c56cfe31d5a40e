"""What the loop hands to its outputs."""

from collections.abc import Mapping
from dataclasses import dataclass

from controller.feedback.view import Role, View
from controller.match.events import Event
from controller.table.settings import Settings
from vision.profile import Profile


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    """The table at one moment. It never changes, so any thread may keep it for as long as it likes."""

    serial: int
    match_id: int | None
    """The match's number in the journal. None while it is in memory only."""
    events: tuple[Event, ...]
    """The whole truth, for the record and the director. Never show it to anyone else."""
    settings: Settings
    profile: Profile | None
    """The profile as it stood when a game last began, or the board was found."""
    views: Mapping[Role, View]

    def view(self, role: Role = Role.PLAYER) -> View:
        """The same object as in the last snapshot unless this audience has news, since an update is itself news."""
        return self.views[role]
