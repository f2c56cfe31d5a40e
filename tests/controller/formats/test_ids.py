import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from controller.formats import (
    FormatError,
    Situation,
    diagram,
    read_gnubg_id,
    read_xgid,
    write_gnubg_id,
    write_xgid,
)
from controller.formats.xgid import write_board
from controller.rules import BAR, OPENING, ROLLS, Cube, Match, Roll, Score, Side, Terms, legal_plays, notation
from tests.controller.rules.positions import make_position, positions

START = "-b----E-C---eE---c-e----B-"


@pytest.mark.parametrize(
    ("xgid", "gnubg_id"),
    [
        (f"{START}:0:0:1:00:0:0:0:7:10", "4HPwATDgc/ABMA:cAngAAAAAAAE"),
        (f"{START}:1:1:1:52:2:4:0:9:10", "4HPwATDgc/ABMA:UYkqAUAAEAAE"),
        (f"{START}:0:0:1:31:6:3:1:7:10", "4HPwATDgc/ABMA:8InlADAAMAAE"),
        (f"{START}:0:0:1:31:0:0:1:0:10", "4HPwATDgc/ABMA:cIkFAAAAAAAA"),
        ("-b---BD-B---eE---c-e----B-:0:0:1:00:0:0:0:7:10", "4HPwATCwZ/ABMA:cAngAAAAAAAE"),
        ("-b---BD-B---eE---c-e----B-:0:0:-1:42:0:0:0:7:10", "sGfwATDgc/ABMA:MAHqAAAAAAAE"),
        ("aa----E-C---eE---c-e----AA:0:0:1:63:0:0:0:7:10", "4HPwAVDgc/ABUA:cAnvAAAAAAAE"),
        ("aa----E-C---eE---c-e----B-:0:0:1:00:0:0:0:7:10", "4HPwAVDgc/ABMA:cAngAAAAAAAE"),
        ("-a----E-C---eE---c-e----B-:0:0:1:00:0:0:0:7:10", "4HPwARDwOfgAGA:cAngAAAAAAAE"),
    ],
)
def test_ids_convert_as_in_gnubg(xgid, gnubg_id):
    assert write_gnubg_id(read_xgid(xgid)) == gnubg_id
    assert write_xgid(read_gnubg_id(gnubg_id)) == f"XGID={xgid}"


def test_the_board_does_not_flip_when_dark_is_on_roll():
    situation = read_xgid("XGID=-b---BD-B---eE---c-e----B-:0:0:-1:42:0:0:0:7:10")
    boards = {notation(p.moves): write_board(p.after) for p in legal_plays(situation.position, Side.DARK, Roll(4, 2))}
    assert boards["8/4 6/4"] == "-b---BD-B---eE---b-d-b--B-"


@pytest.mark.parametrize("text", [f" xgid={START}:0:0:1:13:0:0:0:7:10\r\n", f"{START}:0:0:1:31:0:0:0:7"])
def test_an_xgid_may_be_typed_loosely(text):
    assert read_xgid(text) == Situation(OPENING, Side.LIGHT, Roll(3, 1), Match(Terms(7)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "10 fields"),
        (f"{START[1:]}:0:0:1:31:0:0:0:7:10", "26 letters"),
        (f"{START.replace('C', 'D')}:0:0:1:31:0:0:0:7:10", "more than 15"),
        (f"{'-' * 26}:0:0:1:31:0:0:0:7:10", "empty"),
        (f"A{START[1:]}:0:0:1:31:0:0:0:7:10", "opponent's bar"),
        (f"{START}:0:0:1:71:0:0:0:7:10", "dice"),
        (f"{START}:0:0:0:31:0:0:0:7:10", "turn"),
        (f"{START}:0:0:1:31:7:0:0:7:10", "already won"),
        (f"{START}:0:0:1:31:0:0:1:7:10", "Crawford"),
    ],
)
def test_an_impossible_xgid_says_why(text, cause):
    with pytest.raises(FormatError, match=cause):
        read_xgid(text)


@pytest.mark.parametrize("text", ["", "//////////////", "AAAAAAAAAAAAAA", "4HPwATDgc/ABMA:////////////"])
def test_an_impossible_gnu_id_is_refused(text):
    with pytest.raises(FormatError, match="not a usable GNU ID"):
        read_gnubg_id(text)


@given(
    positions(), st.sampled_from(Side), st.sampled_from([None, *ROLLS]), st.sampled_from([None, *Side]), st.booleans()
)
def test_ids_read_back_as_written(position, turn, roll, owner, doubled):
    situation = Situation(position, turn, roll, Match(Terms(11), Score(3, 9), Cube(4, owner)), doubled and not roll)
    assert read_xgid(write_xgid(situation)) == situation == read_gnubg_id(write_gnubg_id(situation))


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[3] / "docs" / "director/api.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["at"].roll == Roll(6, 5)


def test_the_diagram_shows_stacks_the_bar_and_who_is_on_roll():
    position = make_position({BAR: 1, 6: 12}, {BAR: 2, 1: 3})
    assert diagram(Situation(position, Side.LIGHT, Roll(3, 1), Match(cube=Cube(2, Side.DARK)))).splitlines() == [
        "+13-14-15-16-17-18-+---+19-20-21-22-23-24-+  O dark: 53 pips, 10 off",
        "|                  |   |                O |",
        "|                  |   |                O |",
        "|                  |   |                O |",
        "|                  |   |                  |",
        "|                  | X |                  |",
        "|                  |BAR|                  |  X to play 31, O owns the cube at 2",
        "|                  | O |12                |",
        "|                  | O | X                |",
        "|                  |   | X                |",
        "|                  |   | X                |",
        "|                  |   | X                |",
        "+12-11-10--9--8--7-+---+-6--5--4--3--2--1-+  X light: 97 pips, 2 off",
    ]
