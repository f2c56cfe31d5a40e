"""Events as JSON, for the journal and for the hall."""

import json
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter, ValidationError

from controller.match.events import Event, Remark
from controller.match.table_events import TABLE_EVENTS, TableEvent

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
    stored_as: type = type(event)
    fields = _adapter(stored_as).dump_python(event, mode="json")
    if isinstance(event, TableEvent):
        stored_as, fields = Remark, {"t": fields.pop("t"), "kind": event.kind, "data": fields}
    return json.dumps({"version": VERSION, "event": stored_as.__name__, **fields}, separators=(",", ":"))


def decode(text: str | bytes) -> Event:
    try:
        fields = dict(json.loads(text))
        if fields["version"] == VERSION:
            event: Event = _adapter(_KINDS[fields["event"]]).validate_python(fields)
            return _typed(event) if isinstance(event, Remark) else event
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise UnreadableEvent("the event is damaged, or of a kind that this release does not know") from error
    raise UnreadableEvent(f"the event has version {fields['version']!r}, and this release reads {VERSION}")


def _typed(remark: Remark) -> Event:
    """A remark that cannot be understood stays one, since no game depends on it."""
    try:
        event: Event = _adapter(_TABLE_KINDS[remark.kind]).validate_python({**remark.data, "t": remark.t})
    except (KeyError, ValidationError):
        return remark
    return event
