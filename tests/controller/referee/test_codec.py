import json
from dataclasses import asdict, replace
from typing import get_args

import pytest

from controller.match import events as ev
from controller.match.codec import UnreadableEvent, decode, encode
from controller.match.details import MatchDetails, SourceFile
from controller.match.table_events import (
    AlertSeen,
    ClockRead,
    ComputerJoined,
    DirectorCalled,
    FlagFell,
    HintAsked,
    Paused,
    Resumed,
    TableEvent,
)
from controller.match.turns import CubeCall, Doubt, Illegal, Inference, Outcome, Turn
from controller.rules import OPENING, Cube, CubeAction, CubeFault, Ending, Match, Roll, Score, Side, Terms
from vision.profile import Seating

TURN = Turn(2.5, Side.DARK, Roll(3, 1), OPENING, OPENING, Illegal.OPEN, OPENING, (Doubt.DICE,), (Inference.DICE,))
CALL = CubeCall(3.0, Side.LIGHT, CubeAction.DOUBLE, pictures=(3.0,))
FACTS = ev.GameFacts(Match(), OPENING, None, None, True, False)
EVENTS = [
    ev.MatchStarted(0.0, Match(Terms(7), Score(1, 2), Cube(2, Side.DARK)), 'Žofie "Z"\n', "Bob", roll=Roll(6, 5)),
    ev.GameStarted(1.0, Seating(True, False)),
    ev.Seated(1.0, Seating(False, True)),
    ev.Rolled(2.0, Side.DARK, Roll(3, 1)),
    ev.Voided(2.0, Roll(3, 3), ev.Void.TIE),
    ev.Played(2.5, TURN),
    ev.Cubed(3.0, CALL),
    ev.Rewritten.revising(4.0, 0, 0, 2, TURN, CALL),
    ev.Filmed(4.2, (SourceFile("/films/a.mp4", 0.0, 12.5),)),
    ev.Rewritten(
        4.5,
        ev.Rewrite.EDIT,
        stop=1,
        games=(ev.GameEdit(0, 1, (replace(TURN, original=TURN), CALL), -2, FACTS),),
        names=("Ann", "Bob"),
        details=MatchDetails(event="Club night"),
    ),
    ev.Rewritten.rewinding(5.0, 0, 1, Roll(2, 1)),
    ev.FlagWithdrawn(5.5, 0),
    ev.GameEnded(6.0, 0, Outcome(Side.LIGHT, 2, Ending.RESIGNATION, unsure=True)),
    ev.Flagged(7.0, ev.Breach.FORBIDDEN_DOUBLE, Side.DARK, CubeFault.CRAWFORD),
    ev.Ruled(8.0, ev.Ruling.STANDS, "<b>so</b>"),
    ev.ScoreSet(9.0, Score(3, 4)),
    ev.SkippedTo(9.5, Match(Terms(7), Score(6, 4))),
    ev.MatchClosed(10.0, Side.DARK),
    ev.Remark(11.0, "clock", {"light": 1.5, "moves": 3, "running": True, "turn": "dark", "flag": None}),
]


def test_every_kind_of_event_survives_as_one_line():
    assert {type(event) for event in EVENTS} == set(get_args(ev.Event)) - {TableEvent}
    for event in EVENTS:
        assert "\n" not in encode(event)
        assert repr(decode(encode(event))) == repr(event)


def test_an_event_stored_by_the_first_release_still_reads():
    stored = '{"version":1,"event":"Rolled","t":2.0,"side":"dark","roll":{"high":3,"low":1},"by_hand":false}'
    assert decode(stored) == ev.Rolled(2.0, Side.DARK, Roll(3, 1))


GAME = {"opening": {}, "start": OPENING, "first": None, "outcome": None, "begun": True, "score_ruled": False}


@pytest.mark.parametrize(
    ("stored", "event"),
    [
        (
            {"event": "Revised", "game": 1, "start": 2, "stop": 4, "entries": [asdict(CALL)]},
            ev.Rewritten.revising(1.0, 1, 2, 4, CALL),
        ),
        (
            {"event": "Rewound", "game": 1, "keep": 3, "roll": {"high": 2, "low": 1}},
            ev.Rewritten.rewinding(1.0, 1, 3, Roll(2, 1)),
        ),
        ({"event": "Restored", "revision": 0, "redo": False}, ev.Rewritten(1.0, ev.Rewrite.UNDO, revision=0)),
        ({"event": "Restored", "revision": 3, "redo": True}, ev.Rewritten(1.0, ev.Rewrite.REDO, revision=3)),
        *(
            (
                {"event": "Edited", "stop": 1, "games": [{"source": 0, "head": 1, "tail": tail, "entries": []} | GAME]},
                ev.Rewritten(1.0, ev.Rewrite.EDIT, 0, 1, (ev.GameEdit(0, 1, (), rest, FACTS),)),
            )
            for tail, rest in [(0, None), (2, -2)]
        ),
    ],
)
def test_the_four_kinds_of_rewriting_that_were_once_stored_are_read_as_the_one(stored, event):
    assert decode(json.dumps({"version": 1, "t": 1.0} | stored)) == event


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[1]",
        b"\xff",
        '{"version":2,"event":"Remark","t":1,"kind":"x"}',
        '{"version":1,"event":"Sneezed","t":1}',
        '{"version":1,"event":"Rolled","t":2.0,"side":"dark","roll":{"high":7,"low":1}}',
    ],
)
def test_damaged_and_later_events_are_refused(text):
    with pytest.raises(UnreadableEvent):
        decode(text)


@pytest.mark.parametrize(
    ("stored", "event"),
    [
        (
            '"clock","data":{"turn":"dark","light":9.0,"dark":8.5,"delay":12.0,"delay_used":0.0}',
            ClockRead(1.0, Side.DARK, 9.0, 8.5, 12.0, 0.0),
        ),
        ('"flag","data":{"side":"light"}', FlagFell(1.0, Side.LIGHT)),
        ('"pause","data":{"by":"player"}', Paused(1.0, "player")),
        ('"resume","data":{}', Resumed(1.0)),
        ('"call","data":{}', DirectorCalled(1.0)),
        ('"seen","data":{"alert":"flag-1"}', AlertSeen(1.0, "flag-1")),
        (
            '"computer","data":{"side":"dark","strength":"expert","throws":true}',
            ComputerJoined(1.0, Side.DARK, "expert", True),
        ),
        ('"hint","data":{"side":"dark"}', HintAsked(1.0, Side.DARK)),
    ],
)
def test_the_tables_events_are_stored_as_the_first_release_stored_them(stored, event):
    line = f'{{"version":1,"event":"Remark","t":1.0,"kind":{stored}}}'
    assert decode(line) == event and encode(event) == line
