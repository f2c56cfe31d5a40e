"""Publishes an event as a folder of static pages, which work from any web server and from the disk."""

import hashlib
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from controller.feedback import wording
from controller.feedback.language import Language
from controller.hall.floor import Floor
from controller.hall.messages import Extent
from controller.hall.results import as_csv
from controller.hall.store import HallMatch, event_stem
from controller.match.events import Event, Ruled
from controller.match.state import Game, MatchState, fold
from controller.match.turns import CubeCall, Turn
from controller.record.export import render
from controller.rules import Side
from controller.web.downloads import file_stem
from controller.web.forms import Form
from controller.web.hall import drawing
from controller.web.serving.assets import render_text

NOTE = "published"
"""The name under which the last publication is stored with the event."""
ASSETS = ("replay.css", "replay.js")
LONGEST_FOLDER_BYTES = 200


class Choices(Form):
    """What the director makes public. Pictures and the notes of rulings never are."""

    shown: dict[int, Literal["replay", "result", "nothing"]]
    """What is published of each match, by its number. One that is not named shows nothing."""
    files: bool = True
    """True if each replay comes with its .mat file."""
    verdicts: bool = False
    """True if replays mark illegal and unsure plays, and list the rulings."""


class _Publication(BaseModel):
    version: Literal[1] = 1
    choices: Choices
    extents: dict[int, Extent]
    """The extent of each published match, which tells when one has been corrected since."""


class ReplayStep(NamedTuple):
    side: Side | None
    words: str
    diagram: drawing.Diagram


def published_folder(parent: Path, event: str) -> Path:
    """Called as the event is. Where a file system would refuse that name, a digest tells like names apart."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", event).lstrip(". ")
    name = name.encode()[:LONGEST_FOLDER_BYTES].decode(errors="ignore")
    if name != event:
        name = f"{name}-{hashlib.sha256(event.encode()).hexdigest()[:6]}"
    folder = parent / f"{name}-public"
    with suppress(OSError):  # An earlier release stored the folder under the name of the hall's store.
        (parent / f"{event_stem(event)}-public").rename(folder)
    return folder


def stem_of(kept: HallMatch) -> str:
    """The name of a match's files: its number, round and players."""
    return file_stem(kept.number, *((kept.result.round, kept.result.light, kept.result.dark) if kept.result else ()))


class EventPages:
    """Every method may be called from any thread."""

    def __init__(self, floor: Floor, folder: Path, title: str) -> None:
        self.folder = folder
        self._floor = floor
        self._title = title
        self._lock = threading.Lock()
        note = floor.note(NOTE)
        self._last = _Publication.model_validate_json(note) if note else None
        self._compared: tuple[object, object, bool] = (None, None, False)

    @property
    def choices(self) -> Choices | None:
        """What the director chose at the last publication."""
        return self._last.choices if self._last else None

    @property
    def finished(self) -> list[HallMatch]:
        return [kept for kept in self._floor.results if kept.result and kept.result.ending != "unfinished"]

    @property
    def outdated(self) -> bool:
        """True if a published match has changed since it was published."""
        results, last = self._floor.results, self._last
        if results is not self._compared[0] or last is not self._compared[1]:
            changed = last and last.extents.items() - {(kept.number, kept.extent) for kept in results}
            self._compared = (results, last, bool(changed))
        return self._compared[2]

    def publish(self, choices: Choices, lang: Language) -> None:
        """Replaces the folder whole, so that nothing stays in it that is no longer public. Raises OSError."""
        with self._lock:
            matches = [kept for kept in self.finished if choices.shown.get(kept.number, "nothing") != "nothing"]
            draft = self.folder.with_name(f"{self.folder.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(parents=True)
            for name, content in self._files(matches, choices, lang):
                (draft / name).write_bytes(content)
            shutil.rmtree(self.folder, ignore_errors=True)
            draft.rename(self.folder)
            self._last = _Publication(choices=choices, extents={kept.number: kept.extent for kept in matches})
            self._floor.keep_note(NOTE, self._last.model_dump_json())

    def _files(self, matches: list[HallMatch], choices: Choices, lang: Language) -> Iterator[tuple[str, bytes]]:
        def page(template: str, **values: object) -> bytes:
            values |= {"event": self._title or lang.gettext("Results"), "language": lang, "choices": choices}
            values |= {"drawing": drawing, "Side": Side, "wording": wording, "file_stem": stem_of}
            return render_text(f"published/{template}", lang, **values).encode(errors="replace")

        rounds: dict[str, list[HallMatch]] = {}
        for kept in matches:
            rounds.setdefault(kept.result.round if kept.result else "", []).append(kept)
        yield "index.html", page("event.html", rounds=rounds)
        yield "results.csv", as_csv(kept.result for kept in matches if kept.result)
        yield from ((name, page(name)) for name in ASSETS)
        for kept in (kept for kept in matches if choices.shown[kept.number] == "replay"):
            events = list(map(_without_note, self._floor.events(kept.number)))
            state = fold(events)
            games = [(game, list(_steps(lang, state, game, choices.verdicts))) for game in state.games if game.entries]
            yield f"{kept.number}.html", page("replay.html", kept=kept, state=state, games=games)
            if choices.files:
                yield f"{kept.number}.mat", render(".mat", events, kept.started).encode(errors="replace")


def _without_note(event: Event) -> Event:
    return replace(event, note="") if isinstance(event, Ruled) else event


def _steps(lang: Language, state: MatchState, game: Game, verdicts: bool) -> Iterator[ReplayStep]:
    words = wording.judged_entry_text if verdicts else wording.entry_text
    position, match = game.start, game.opening
    has_cube = match.terms.cube and not match.crawford
    yield ReplayStep(
        None,
        lang.gettext("A game begins."),
        drawing.diagram(position, Side.LIGHT, cube=match.cube if has_cube else None),
    )
    for entry in game.entries:
        before, roll, wrong = position, None, False
        if isinstance(entry, CubeCall):
            match = match.after_cube(entry.side, entry.action)
        if isinstance(entry, Turn):
            position, roll, wrong = entry.after, entry.roll, verdicts and entry.attempt == entry.after
        cube = match.cube if has_cube else None
        shown = drawing.diagram(position, entry.side, before=before, roll=roll, cube=cube, wrong=wrong)
        yield ReplayStep(entry.side, words(lang, entry, state), shown)
