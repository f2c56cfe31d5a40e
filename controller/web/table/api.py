"""The read-only feed for streams and other programs.

docs/director/api.md is its contract: keys are added, never changed.
"""

from dataclasses import asdict

from fastapi import APIRouter, Response

from controller.feedback.view import Role, View
from controller.match.transcript import Json, as_json, position_json, roll_json
from controller.table.snapshot import Snapshot
from controller.web.serving.event_streams import COMMENT, Channel, Feed, stream

VERSION = 1


def match_json(view: View) -> Json:
    """The record as `transcribe --json` gives it, and how the match stands."""
    state, match = view.state, view.state.match
    position = state.games[-1].position if state.over and state.games else state.position
    cube = {"value": match.cube.value, "owner": match.cube.owner, "offered": state.game.doubled}
    return {
        "version": VERSION,
        **as_json(state),
        "event": state.details.event,
        "round": state.details.round,
        "silent": view.silent,
        "paused": view.paused,
        "over": state.over,
        "winner": state.winner,
        "forfeit": bool(state.closed and state.winner),
        "crawford": match.crawford,
        "position": position_json(position),
        "on_roll": None if state.over else state.on_roll,
        "dice": roll_json(state.roll),
        "cube": cube if view.cube_in_play else None,
    }


class _MatchFeed:
    """A running clock makes a snapshot every second, and a long match takes a Pi a good part of one to write out."""

    def __init__(self) -> None:
        self._made_from: object = None
        self._json: Json = {}

    def __call__(self, snapshot: Snapshot) -> Json:
        view = snapshot.view(Role.SPECTATOR)
        if (made_from := (view.state, view.paused)) != self._made_from:
            self._made_from, self._json = made_from, match_json(view)
        return self._json


def _clock_json(snapshot: Snapshot) -> Json | None:
    clock = snapshot.view(Role.SPECTATOR).clock
    return asdict(clock) if clock else None


def api_routes(snapshots: Channel[Snapshot]) -> APIRouter:
    router = APIRouter(prefix=f"/api/v{VERSION}")
    match = Feed(snapshots, _MatchFeed())

    @router.get("/match")
    async def present() -> Response:
        return Response(match.text(), media_type="application/json")

    @router.get("/events")
    async def events(clock: bool = False) -> Response:
        return stream(
            {"message": match} | ({"clock": Feed(snapshots, _clock_json)} if clock else {}), heartbeat=COMMENT
        )

    return router
