"""A small .zip of one match that a user can attach to a bug report, and that a test can referee again."""

import importlib.metadata
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import cv2
import numpy as np

from controller.match.codec import encode
from controller.match.events import Event, Filmed, GameStarted, MatchStarted
from controller.match.state import MatchState, fold
from controller.match.transcript import as_json
from controller.record.evidence import EvidencePictures, jpeg
from controller.record.observations import stored_observations, stored_options
from controller.referee.options import HOME
from controller.referee.stream import write_observations

VERSION = 1
MOST_PICTURES = 24
PICTURE_WIDTH_PX, PICTURE_QUALITY = 960, 70
"""These give pictures of about 60 kB, in which dice can still be read."""

MANIFEST, EVENTS, MATCH, OBSERVATIONS = "report.json", "events.jsonl", "match.json", "observations.jsonl.gz"


def write_bug_report(events: Sequence[Event], evidence: EvidencePictures, number: int) -> bytes:
    folder, state = evidence.folder_of(number), fold(events)
    manifest = {
        "version": VERSION,
        "gammoneye": importlib.metadata.version("gammoneye"),
        "options": asdict(stored_options(folder) or HOME),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        archive.writestr(EVENTS, "".join(f"{encode(_without_folders(event))}\n" for event in events))
        archive.writestr(MATCH, json.dumps(as_json(state)))
        with archive.open(OBSERVATIONS, "w") as file:
            write_observations(file, stored_observations(folder))
        for t, picture in _key_pictures(events, state, evidence, number):
            archive.writestr(f"pictures/{t:09.1f}.jpg", picture)
    return data.getvalue()


def _without_folders(event: Event) -> Event:
    """Where a user keeps videos is nobody else's business."""
    if not isinstance(event, MatchStarted | Filmed):
        return event
    return replace(event, sources=tuple(replace(source, path=Path(source.path).name) for source in event.sources))


def _key_pictures(
    events: Sequence[Event], state: MatchState, evidence: EvidencePictures, number: int
) -> Iterator[tuple[float, bytes]]:
    """The first set-up, then the turns that a person changed, then those in dispute, then the other set-ups."""
    set_ups = [event.t for event in events if isinstance(event, GameStarted)]
    changed = [t for game in state.games for entry in game.entries if entry.by_hand for t in entry.pictures]
    wanted = dict.fromkeys([*set_ups[:1], *changed, *sorted(state.precious_pictures), *set_ups])
    for t in list(wanted)[:MOST_PICTURES]:
        stored = evidence.picture(number, t)
        picture = cv2.imdecode(np.frombuffer(stored, np.uint8), cv2.IMREAD_COLOR) if stored else None
        if picture is not None:
            yield t, jpeg(np.asarray(picture, np.uint8), PICTURE_WIDTH_PX, PICTURE_QUALITY)
