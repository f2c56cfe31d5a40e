"""Events as JSON, for the journal and for the hall."""

import json
from collections.abc import Container
from dataclasses import replace
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from controller.match.details import SourceFile
from controller.match.events import Event, MatchStarted, Played, Remark, Revised
from controller.match.table_events import ALL_ALERTS, TABLE_EVENTS, AlertSeen, TableEvent
from controller.match.turns import Entry, Turn

VERSION = 1
"""Raise it when a stored event could be misread. A new field with a default needs no new version."""

_KINDS: dict[str, type] = {kind.__name__: kind for kind in get_args(Event) if kind is not TableEvent}
_TABLE_KINDS: dict[str, type] = {kind.kind: kind for kind in TABLE_EVENTS}


class UnreadableEvent(ValueError):
    """The text is damaged, or was written by a later release."""


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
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
            event = _up_to_date(_adapter(_KINDS[fields["event"]]).validate_python(fields), fields.keys())
            return _typed(event) if isinstance(event, Remark) else event
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnreadableEvent("the event is damaged, or of a kind that this release does not know") from error
    raise UnreadableEvent(f"the event has version {fields['version']!r}, and this release reads {VERSION}")


def _up_to_date(event: Event, stored_keys: Container[str]) -> Event:
    """An event that an earlier release stored, as this one would have stored it. No other code knows of those."""
    match event:
        case MatchStarted() if event.recording and "sources" not in stored_keys:
            # Only the name of a recording's one file was kept.
            return replace(event, sources=(SourceFile(event.recording),))
        case Revised():
            return replace(event, entries=tuple(map(_with_verdict, event.entries)))
        case Remark(kind=AlertSeen.kind) if event.data.get("alert") is None:
            return replace(event, data={"alert": ALL_ALERTS})
    return event


def _with_verdict(entry: Entry) -> Entry:
    """An impossible turn was stored with no verdict when a person confirmed it."""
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
