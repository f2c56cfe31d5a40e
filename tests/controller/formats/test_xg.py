"""eXtreme Gammon's own files: real ones beside their text exports, and made ones for what those do not show."""

import struct
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.formats import (
    CubeTurn,
    FormatError,
    GameRecord,
    MatchRecord,
    Result,
    Situation,
    Turn,
    read_match,
    read_position,
    write_mat,
    write_sgf,
)
from controller.library.conversion import events_of
from controller.rules import (
    OPENING,
    Cube,
    CubeAction,
    Ending,
    Match,
    Reason,
    Roll,
    Score,
    Side,
    Terms,
    moved,
)
from tests.controller.formats.records import random_record
from tests.controller.formats.xg_files import board, changed, records_of, xg_file
from tests.controller.rules.positions import hops

LIGHT, DARK = Side
FIRST = Turn(LIGHT, Roll(3, 1), moved(OPENING, LIGHT, hops("8/5 6/5")))
SECOND = Turn(DARK, Roll(4, 2), moved(FIRST.after, DARK, hops("8/4 6/4")))
THIRD = Turn(LIGHT, Roll(6, 5), moved(SECOND.after, LIGHT, hops("24/13")))
SHORT = GameRecord(Match(Terms(5)), (FIRST, SECOND, THIRD), Result(LIGHT, 1, Ending.RESIGNATION))
HEADER, GAME, SECOND_ROLL, END = 0, 1, 5, -1
"""Places among the records of `SHORT`."""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("xg") / "match.xg"


def records(game=SHORT):
    return records_of(MatchRecord(game.match.terms, "Ann", "Bob", (game,)))


def read(path, rows, edits=()):
    for place, fields in dict(edits).items():
        changed(rows[place], fields)
    path.write_bytes(xg_file(rows))
    return read_match(path)


def test_real_files_give_the_games_of_their_text_exports(reference_data):
    files = sorted((reference_data / "xg").glob("*.xg"))
    assert len(files) > 10
    for file in files:
        binary, text = read_match(file), read_match(file.with_suffix(".mat"))
        assert replace(binary.record, tags=()) == replace(text.record, tags=()), file.name
        assert [found.game for found in binary.illegal] == [found.game for found in text.illegal], file.name
        assert binary.warnings == ()


@settings(max_examples=10)
@given(st.integers(), st.sampled_from([Terms(7), Terms(3, cube=False), Terms(jacoby=True, beavers=True)]))
def test_an_unanalysed_match_has_its_plays_and_names_the_turn_of_each_illegal_one(path, seed, terms):
    record = random_record(seed, terms, games=3, names=("山田花子", "Søren"))
    replay = read(path, records_of(record))
    assert replay.record == record
    for found in replay.illegal:
        turn = record.games[found.game - 1].actions[found.turn - 1]
        assert found.line is None and f"{record.name(turn.side)}'s play of {turn.roll}" in found.what


@pytest.mark.parametrize(
    "game",
    [
        GameRecord(Match(Terms(5), Score(4, 2)), (FIRST, CubeTurn(DARK, CubeAction.DOUBLE))),
        GameRecord(Match(Terms(5), Score(4, 2), crawford=True), (FIRST, SECOND)),
        GameRecord(Match(Terms(5), cube=Cube(4, DARK)), (SECOND, THIRD), start=FIRST.after),
        GameRecord(Match(Terms(automatic_doubles=2), cube=Cube(4)), (FIRST,), Result(DARK, 4, Ending.RESIGNATION)),
        GameRecord(
            Match(Terms(5, nackgammon=True)), (), Result(DARK, 1, Ending.RESIGNATION), Terms(nackgammon=True).start
        ),
    ],
)
def test_the_way_a_game_begins_is_kept(path, game):
    replay = read(path, records(game))
    assert (replay.record.games, replay.illegal) == ((game,), ())


def test_an_illegal_play_is_found_without_the_files_mark(path):
    halved = moved(FIRST.after, DARK, hops("8/4"))
    (found,) = read(path, records()[: SECOND_ROLL + 1], {SECOND_ROLL: {35: board(halved, DARK)}}).illegal
    assert (found.place, found.fault.reason) == ("game 1, turn 2", Reason.BOTH_DICE)


def test_a_play_that_was_skipped_convicts_nobody(path):
    replay = read(path, records(), {SECOND_ROLL: {35: bytes(26), 2308: b"\0"}})
    assert (replay.illegal, replay.record.games[0].actions[-1]) == ((), THIRD)
    assert replay.warnings[0].startswith("game 1, turn 2: Bob's play was not recorded")


@pytest.mark.parametrize(("ending", "points", "said"), [(104, 5, "forfeit"), (1001, 4, "settled")])
def test_a_resigned_match_and_a_settlement_are_worth_what_the_file_says(path, ending, points, said):
    replay = read(path, records(), {END: {28: points, 32: ending}})
    assert (replay.score, replay.illegal) == ((points, 0), ()) and said in replay.warnings[0]


def test_the_occasion_is_kept_and_an_old_file_has_its_names(path):
    day = struct.pack("<d", 45969.8)
    tags = read(path, records(), {HEADER: {128: day, 622: "Open", 1396: "Café", 1654: "Final"}}).record.tags
    assert dict(tags) == {"Event": "Open", "Site": "Café", "Round": "Final", "EventDate": "2025-11-08"}
    old = read(path, records(), {HEADER: {552: 12, 9: b"\3Zo\xebxx", 50: b"\2Cy", 622: "debris"}}).record
    assert (old.light, old.dark, old.tags) == ("Zoë", "Cy", ())


def test_one_position_is_read_as_that_and_never_as_a_match(path):
    match = Match(Terms(7), Score(1, 2), Cube(2, DARK))
    rows = records(GameRecord(match, (replace(SECOND, after=None),), start=FIRST.after))
    with pytest.raises(FormatError, match=r"one position.*XGID=.*:1:-1:-1:42:1:2:0:7"):
        read(path, rows)
    assert read_position(path) == Situation(FIRST.after, DARK, Roll(4, 2), match)
    path.write_bytes(xg_file(rows[:-1]))
    assert read_position(path) == Situation(FIRST.after, DARK, None, match)
    read(path, records())
    with pytest.raises(FormatError, match="holds a match"):
        read_position(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: xg_file(records())[:-40], "breaks off"),
        (lambda: xg_file(records())[:8232], "breaks off"),
        (lambda: xg_file(records()).replace(b"picture", b"picture, longer"), "cannot be unpacked"),
        (lambda: xg_file(records()[1:]), "no header"),
        (lambda: xg_file(records()[:1]), "no game"),
        (lambda: xg_file([changed(records()[0], {96: 2}), *records()[1:]]), "hypergammon"),
        (lambda: xg_file([bytes(100_000_001)]), "unpacks to over 100 MB"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(path, data, cause):
    path.write_bytes(data())
    with pytest.raises(FormatError, match=cause):
        read_match(path)


FIELDS = st.sampled_from([8, 9, 12, 16, 20, 24, 28, 32, 35, 36, 48, 64, 92, 96, 100, 104, 108, 132, 552, 2308, 2480])
NUMBERS = st.integers(-3, 7) | st.integers(-(2**31), 2**31 - 1)


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, 8), st.dictionaries(FIELDS, NUMBERS, max_size=2), max_size=3))
def test_whatever_the_fields_hold_the_file_is_refused_or_can_be_stored_and_written(path, edits):
    with suppress(FormatError):
        record = read(path, records(), edits).record
        assert events_of(record, "match.xg") and write_mat(record) and write_sgf(record)
