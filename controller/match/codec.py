"""Events as JSON, for the journal and for the hall."""

import json
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from controller.match.events import Event, GameEdit, Played, Remark, Rewrite, Rewritten
from controller.match.table_events import ALL_ALERTS, TABLE_EVENTS, AlertSeen, TableEvent
from controller.match.turns import Entry, Turn

VERSION = 1
"""Raise this when a stored event could be misread. A new field with a default needs no new version."""

_KINDS: dict[str, type] = {kind.__name__: kind for kind in get_args(Event) if kind is not TableEvent}
_TABLE_KINDS: dict[str, type] = {kind.kind: kind for kind in TABLE_EVENTS}
_Fields = dict[str, Any]
CORRECTION_MARKS = (
    *(f'"event":"{kind}"' for kind in ("GameEnded", "Edited", "Restored", "Revised")),
    *(f'"why":"{why}"' for why in Rewrite if why is not Rewrite.REWIND),
)
"""A stored line that holds one of these texts may be a correction, and so says nothing of when a match was played."""


class UnreadableEvent(ValueError):
    """The text is damaged, or was written by a later release."""


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def encode(event: Event) -> str:
    """One line of ASCII."""
    if isinstance(event, Played):  # Nearly all events are, and without free text Pydantic's faster JSON is the same.
        return f'{{"version":{VERSION},"event":"Played",{_adapter(Played).dump_json(event).decode()[1:]}'
    stored_as: type = type(event)
    fields = _adapter(stored_as).dump_python(event, mode="json")
    if isinstance(event, TableEvent):
        stored_as, fields = Remark, {"t": fields.pop("t"), "kind": event.kind, "data": fields}
    return json.dumps({"version": VERSION, "event": stored_as.__name__, **fields}, separators=(",", ":"))


def decode(text: str | bytes) -> Event:
    try:
        fields = dict(json.loads(text))
        if fields["version"] == VERSION:
            fields |= _as_today(fields)
            event: Event = _adapter(_KINDS[fields["event"]]).validate_python(fields)
            return _typed(event) if isinstance(event, Remark) else event
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UnreadableEvent("the event is damaged, or of a kind that this release does not know") from error
    raise UnreadableEvent(f"the event has version {fields['version']!r}, and this release reads {VERSION}")


def _as_today(stored: _Fields) -> _Fields:
    """The fields that differ from how today's release would store an event. No other code knows the earlier forms."""
    rewritten = {"event": Rewritten.__name__}
    match stored:
        case {"event": "MatchStarted", "recording": name} if name and "sources" not in stored:
            return {"sources": [{"path": name}]}
        case {"event": "Remark", "kind": AlertSeen.kind} if stored.get("data", {}).get("alert") is None:
            return {"data": {"alert": ALL_ALERTS}}
        case {"event": "Revised", "game": game, "start": head, "stop": rest, "entries": entries}:
            judged = [_with_verdict(_adapter(Entry).validate_python(entry)) for entry in entries]
            edit = {"source": game, "head": head, "entries": judged, "rest": rest}
            return rewritten | {"why": Rewrite.REVISION, "start": game, "stop": game + 1, "games": [edit]}
        case {"event": "Rewound", "game": game, "keep": keep}:
            return rewritten | {"why": Rewrite.REWIND, "start": game, "stop": None, "games": [GameEdit(game, keep)]}
        case {"event": "Restored", "revision": int()}:
            return rewritten | {"why": Rewrite.REDO if stored.get("redo") else Rewrite.UNDO}
        case {"event": "Edited", "games": games}:
            edits = [game | {"rest": -game["tail"] or None, "facts": game} for game in games]
            return rewritten | {"why": Rewrite.EDIT, "games": edits}
    return {}


def _with_verdict(entry: Entry) -> Entry:
    """Gives its verdict to an impossible turn that was stored with none because a person had confirmed it."""
    if isinstance(entry, Turn) and entry.by_hand and not (entry.doubts or entry.illegal):
        return entry.judged()
    return entry


def _typed(remark: Remark) -> Event:
    """A remark that cannot be understood stays one, since no game depends on it."""
    try:
        event: Event = _adapter(_TABLE_KINDS[remark.kind]).validate_python({**remark.data, "t": remark.t})
    except (KeyError, ValidationError):
        return remark
    return event
