"""What real programs and transcribers leave in a match file, and what must be made of it."""

import json

import pytest

from controller.formats import FormatError, read_match, replay_text, write_mat
from controller.formats.ids import read_id, split_ids
from controller.rules import Side

OPENED = "  1) 31: 8/5 6/5                 42: 8/4 6/4\n"
RIGHT = " " * 33


def game(rows, score=(0, 0), length=5, number=1):
    head = f" {length} point match\n" if number == 1 else ""
    return f"{head} Game {number}\n Ann : {score[0]}                        Bob : {score[1]}\n{rows}\n"


def verdict(text):
    replay = replay_text(text)
    return replay.score, [found.line for found in replay.illegal], [warning[:6] for warning in replay.warnings]


@pytest.mark.parametrize(
    "double", ["Doubles ==> 2", "Doubles=>2", "Doubles -> 2", "Double to 2", "Doubles 2", "Doubles"]
)
def test_every_spelling_of_a_double(double):
    rows = f"{OPENED}  2) {double} Takes\n  3) 65: 24/13\n{RIGHT}Wins 2 point"
    assert verdict(game(rows)) == ((0, 2), [], [])


@pytest.mark.parametrize(
    "cell",
    [
        "Resigned Game",
        "Resigns",
        "Resign normal",
        "Resigns 1 point",
        "00:",
        "00: ????",
        "53: ???",
        "53:",
        "????",
        "Losses 1",
    ],
)
def test_every_way_of_resigning_passes_in_silence(cell):
    assert verdict(game(f"{OPENED}  2) 65: 24/13                   {cell}\n      Wins 1 point")) == ((1, 0), [], [])


def test_a_row_that_begins_again_on_its_own_line_has_its_own_columns():
    rows = f"{OPENED}  2) 65: 24/13        2)  Losses 1 point{RIGHT}Wins 1 point"
    assert verdict(game(rows)) == ((0, 1), [], [])


@pytest.mark.parametrize(
    "debris", ["65: 24/18", "42: 9/5 7/5", "61: 6/0 1/0", "65: 24/", "65: 42/31", "70: 1/0", "6:", "65: 24/-1", "Takes"]
)
@pytest.mark.parametrize("after", ["", "  00: ????"])
def test_debris_at_the_end_of_a_resigned_game_is_only_a_warning(debris, after):
    rows = f"{OPENED}  2) {debris:<26}{after}\n{RIGHT}Wins 1 point"
    assert verdict(game(rows)) == ((0, 1), [], ["line 5"])


def test_debris_leaves_the_result_on_its_row_in_the_right_column():
    assert verdict(game(f"{OPENED}  2) 65: 24/                      Wins 1 point")) == ((0, 1), [], ["line 5"])


def test_both_last_cells_may_be_debris():
    assert verdict(game(f"{OPENED}  2) 65: 9/3       21: 9/7\n      Wins 1 point")) == ((1, 0), [], ["line 5"])


def test_an_echo_that_would_bear_off_the_resigners_checkers_wins_nothing():
    rows = f"; Set Pos=-B----------------------d-/0\n  1){RIGHT}21: 1/0 1/0\n  2) 21: 1/0 1/0       Wins 1 point"
    assert verdict(game(rows)) == ((0, 1), [], ["line 6"])


def test_an_illegal_play_is_no_debris_when_play_went_on_or_it_won_the_game():
    assert verdict(game(f"{OPENED}  2) 65: 24/18       21: 13/10\n      Wins 1 point"))[1] == [5]
    assert verdict(game("; Set Pos=------B-----------------b-/0\n  1) 21: 6/0 6/0\n      Wins 1 point"))[1] == [5]


def test_what_cannot_be_read_in_mid_game_refuses_the_file():
    with pytest.raises(FormatError, match="line 5: cannot read"):
        replay_text(game(f"{OPENED}  2) 65: 24/        21: 13/10\n      Wins 1 point"))


@pytest.mark.parametrize("gap", ["65: ???", "65: ?", "65:", "65: ...", "??: ???", "00:"])
def test_a_play_that_was_not_recorded_convicts_nobody(gap):
    rows = f"{OPENED}  2) {gap:<27} 53: 8/3 6/3\n  3) 21: 18/16 16/15     Doubles => 2\n  4)  Drops     Wins 1 point"
    assert verdict(game(rows)) == ((0, 1), [], ["line 5"])


def test_a_set_up_after_a_missing_play_lets_checking_go_on():
    rows = f"  1) 31: ???\n; Set Pos=-b---BD-B---eE---c-e----B-/0\n  2){RIGHT}42: 8/4 6/5"
    assert verdict(game(rows))[1] == [6]


def test_many_missing_plays_are_damage_to_the_file_and_no_players_fault():
    (found,) = replay_text(game(f"{OPENED}  2) 65:     21:\n  3) 43:     62:\n  4) 51:\n      Wins 1 point")).illegal
    assert (found.line, found.fault) == (5, None) and "damaged" in found.what


def test_an_illegal_play_that_is_not_given_is_listed_and_convicts_no_later_one():
    rows = f"{OPENED}  2) 65: Illegal play    53: 8/3 6/3\n  3) 21: 18/16 16/15     21: 13/10\n      Wins 1 point"
    assert verdict(game(rows))[:2] == ((1, 0), [5])


@pytest.mark.parametrize(
    "ending",
    [
        f"  2)  Losses 4 point{RIGHT}Wins 4 point and the match",
        f"{RIGHT}Wins 5 point and the match",
        f"{RIGHT}Wins the match",
        f"  2)  Resigned Match{RIGHT}Wins 1 point",
        f"  2)  Forfeits{RIGHT}Wins 1 point",
    ],
)
def test_a_forfeit_gives_the_match(ending):
    replay = replay_text(game(OPENED + ending, (3, 1)))
    assert (replay.score, replay.illegal) == ((3, 5), ()) and "forfeit" in replay.warnings[0]
    assert replay_text(write_mat(replay.record)).score == (3, 5)


def test_a_match_that_is_claimed_too_early_is_queried():
    assert verdict(game(f"{OPENED}      Wins 1 point and the match", (3, 0))) == ((4, 0), [], ["line 5"])


@pytest.mark.parametrize("claimed", [1, 2, 5])
def test_the_deciding_game_may_claim_its_worth_what_was_needed_or_the_length(claimed):
    rows = f"; Set Pos=--A---------o-------------/0\n  1) 21: 2/0 0/0\n      Wins {claimed} point and the match"
    assert verdict(game(rows, (4, 0))) == ((5, 0), [], [])


def test_missing_games_are_named_and_may_hold_the_crawford_game():
    later = game("  1) 61: 13/7 8/7     Doubles => 2\n  2)  Drops     Wins 1 point", (4, 2), number=5)
    replay = replay_text(game(f"{OPENED}      Wins 1 point") + later)
    assert (replay.score, replay.illegal) == ((4, 3), ()) and "games 2 to 4 are missing" in replay.warnings[0]


def test_a_marker_before_any_play_sets_up_nackgammon():
    marker = "5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;-2;-2;0;0;0;4;0;3;0;0;0;-4;4;0;0;0;-3;0;-4;0;0;0;2;2;0;6;5;"
    replay = replay_text(game(f"  1) 12: Illegal play ({marker}) 65: 24/18 23/18\n      Wins 1 point"))
    (played,) = replay.record.games
    assert (replay.illegal, played.start.at(Side.LIGHT, 23), len(played.actions)) == ((), 2, 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"RGMH\1\0\0\0" + bytes(9000), "eXtreme Gammon"),
        (b'{"format":"BGF","version":"1.0"}\n\x1f\x8b\x08', "BGBlitz"),
        (b"PK\3\4" + bytes(40), "compressed"),
        (b"\x81\x8d\xd8\xd8\xd8", "not text"),
        (b"(;FF[4]GM[6]" + b";" * 2_000_000, "far longer"),
        (b"(;FF[4]GM[6];W[31hefe]" + b";B[double];W[double]" * 8_000 + b")", "the cube has passed"),
        (b"(;FF[4]GM[6])" * 100_000, "over 5,000 games"),
        (b"x\n" * 300_000, "too many"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_match_file_is_named(tmp_path, data, cause):
    (tmp_path / "m").write_bytes(data)
    with pytest.raises(FormatError, match=cause):
        read_match(tmp_path / "m")


def test_small_files_with_one_quirk_each(reference_data):
    folder = reference_data / "dialects"
    for name, truth in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items():
        if truth["status"] == [0] and "score" in truth:
            replay = read_match(folder / name)
            assert (list(replay.score), replay.illegal) == (truth["score"], ()), name


XGID = "XGID=-b----E-C---eE---c-e----B-:1:1:1:52:2:4:0:9:10"
XG_DESCRIPTION = """

X:Ann   O:Bob
Score is X:2 O:4 9 pt.(s) match.
 +13-14-15-16-17-18------19-20-21-22-23-24-+
 | X           O    |   | O              X |
Pip count  X: 167  O: 167 X-O: 2-4/9
X to play 52

eXtreme Gammon Version: 2.19"""
GNUBG_DRAWING = """ GNU Backgammon  Position ID: 4HPwATDgc/ABMA
                 Match ID   : UYkqAUAAEAAE
 +13-14-15-16-17-18------19-20-21-22-23-24-+     O: Bob
 | X           O    |   | O              X |     4 points"""


@pytest.mark.parametrize(
    "copied",
    [
        XGID + XG_DESCRIPTION,
        XGID + " ".join(XG_DESCRIPTION.split("\n")),
        f'Position: "{XGID}".',
        "GNUbg ID: 4HPwATDgc/ABMA:UYkqAUAAEAAE",
        "GNU Backgammon ID 4HPwATDgc/ABMA UYkqAUAAEAAE",
        "Position ID: 4HPwATDgc/ABMA Match ID: UYkqAUAAEAAE",
        "Match ID: UYkqAUAAEAAE, Position ID: 4HPwATDgc/ABMA",
        GNUBG_DRAWING,
        GNUBG_DRAWING.replace("Bob", "Christopherson"),
        GNUBG_DRAWING.replace("Position ID", "ID pozice").replace("Match ID", "ID zápasu"),
        GNUBG_DRAWING.replace("Position ID", "Positions ID: ").replace("Match ID", "MatchID"),
        "Position-ID: 4HPwATDgc/ABMA\nMatch-ID: UYkqAUAAEAAE",
        "ID de position\u00a0: 4HPwATDgc/ABMA ID de match\u00a0: UYkqAUAAEAAE",
        "ポジション ID:4HPwATDgc/ABMA\nマッチ ID:UYkqAUAAEAAE",
        "Stellungsziffer: 4HPwATDgc/ABMA Spielkennung: UYkqAUAAEAAE",
        "позиция: 4HPwATDgc/ABMA\n матч: UYkqAUAAEAAE",
        "ID GNUbg: 4HPwATDgc/ABMA:UYkqAUAAEAAE",
    ],
)
def test_an_id_is_read_as_it_was_copied_alone_and_in_a_list(copied):
    assert read_id(copied) == read_id(XGID)
    assert [read_id(text) for _, text in split_ids(f"{copied}\n{XGID}\n{copied}")] == [read_id(XGID)] * 3


def test_a_bad_id_in_a_list_is_not_taken_for_a_description():
    assert [line for line, _ in split_ids(f"{XGID}\nnonsense\n{XGID}{XG_DESCRIPTION}\nXGID=oops")] == [1, 2, 3, 13]


@pytest.mark.parametrize(
    "text", ["Position ID: 4HPwATDgc/ABMA\nMatch ID: UYkq", "ID zápasu: UYkq, ID pozice: 4HPwATDgc/ABMA"]
)
def test_a_damaged_match_id_is_not_overlooked(text):
    ((_, held),) = split_ids(text)
    with pytest.raises(FormatError, match="GNU ID"):
        read_id(held)


def test_labelled_position_ids_without_match_ids_are_one_position_each():
    assert [read_id(text) for _, text in split_ids("ID pozice: 4HPwATDgc/ABMA\n" * 2)] == [
        read_id("4HPwATDgc/ABMA")
    ] * 2
