import json
import re
from pathlib import Path

import pytest

from controller.feedback.findings import finding_lines
from controller.feedback.language import language
from controller.formats import FormatError, read_match, replay_text, write_sgf
from controller.rules import BAR, OPENING, CubeAction, Ending, Move, Reason, Side

CLUB = (Path(__file__).parent / "club.mat").read_text()
GAMES = replay_text(CLUB).record.games


def doctored(old, new):
    assert old in CLUB
    return replay_text(CLUB.replace(old, new, 1))


def one_game(rows, length=7, head=""):
    return replay_text(f"{head}\n {length} point match\n Game 1\n Ann : 0                        Bob : 0\n{rows}")


def test_a_clean_match_has_its_score_and_no_findings():
    replay = replay_text(CLUB)
    assert (replay.score, replay.illegal, replay.warnings) == ((5, 1), (), ())
    assert [game.match.crawford for game in GAMES] == [False, True, False]
    assert (replay.record.light, replay.record.tags) == ("Ann", (("Event", "Club night"),))


@pytest.mark.parametrize(
    ("old", "new", "game", "line", "words"),
    [
        ("21: 13/11 24/23", " Doubles => 2\n  3)  Drops", 2, 16, "Bob doubles in the Crawford game"),
        (
            "  4) 66:                         55: ????",
            "  4)  Doubles => 4                Takes",
            1,
            10,
            "owns the cube",
        ),
        ("Ann : 4                        Bob : 0", "Ann : 3                        Bob : 0", 2, 14, "4-0, not 3-0"),
        ("Bob : 1", "Bob : 2", 3, 20, "4-1, not 4-2"),
        ("Wins 4 points", "Wins 3 points", 1, 11, "given 3, but the game is worth 4"),
        ("Doubles => 2                Takes", "Doubles => 4                Takes", 1, 8, "the cube is at 1"),
        ("  2) 44: 24/20(2) 13/9(2)", "  2)                     ", 2, 16, "Bob acts out of turn"),
        ("53: 8/3 6/3                  Doubles => 2", "53: 8/3 6/3", 3, 22, "not offered"),
        ("  2)  Takes   ", "  2)  Beavers ", 3, 22, "beavers are not allowed"),
        ("65: 24/13", "65: 24/14", 2, 15, "Bob plays 65: 24/14"),
        ("65: 24/13", "65:", 2, 15, "Bob plays 65: nothing"),
    ],
)
def test_a_doctored_file_has_just_that_fault(old, new, game, line, words):
    (found,) = doctored(old, new).illegal
    assert (found.game, found.line) == (game, line) and words in found.what


def test_checking_resumes_at_the_next_game_after_a_play_that_cannot_be_applied():
    replay = replay_text(CLUB.replace("31: 8/5 6/5", "31: 9/6 6/5").replace("65: 24/13", "65: 24/18"))
    assert [(found.line, found.fault.reason) for found in replay.illegal] == [
        (7, Reason.NO_CHECKER),
        (15, Reason.BOTH_DICE),
    ]
    assert replay.score == (5, 1)


def test_an_odd_number_in_the_last_result_is_only_a_warning():
    replay = doctored("Wins 2 points and", "Wins 4016 point and")
    assert (replay.illegal, replay.score) == ((), (5, 1)) and replay.warnings[0].startswith("line 24")


def test_one_stray_play_after_a_drop_is_a_warning_and_more_are_a_fault():
    rows = "  1) 31: 8/5 6/5      Doubles => 2\n  2)  Drops      42: 8/4 6/4\n"
    assert (one_game(rows).illegal, one_game(rows).score) == ((), (0, 1)) and "stray" in one_game(rows).warnings[0]
    assert "after the game has ended" in one_game(rows + "  3) 65: 24/13").illegal[0].what


def test_a_game_after_the_end_of_the_match_is_reported():
    (found,) = replay_text(CLUB + " Game 4\n Ann : 6    Bob : 1\n").illegal
    assert "is over" in found.what


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("Club night", "(;FF[4]"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" " * 8, "\t"),
        lambda text: "Final of the club night\n\n" + text + "\nSent from my phone\n",
        lambda text: text.replace(" : ", ": ").replace("31:", "13:").replace("bar", "25").replace("*", ""),
        lambda text: text.replace("66:            ", "66: Cannot Move").replace("????", "???"),
        lambda text: text.replace("8/3 6/3", "6/3 8/3").replace("24/13", "18/13 24/18"),
        lambda text: text.replace("Ann :", "Ann,1712 :").replace("Bob :", " :"),
        lambda text: text.replace(" " * 34 + "Wins 1", "  3)  Losses 1 point" + " " * 40 + "Wins 1"),
        lambda text: text.replace("      Wins 4", "  5)\n  6)  Wins 4").replace(
            "  2)  Takes", "; a remark\n  2) Takes"
        ),
    ],
)
def test_dialects_and_ways_of_saving_give_the_same_games(change):
    replay = replay_text(change(CLUB))
    assert (replay.record.games, replay.illegal) == (GAMES, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["Søren", "Šárka O\u2019Neill"])
def test_any_encoding_gives_the_same_match_and_a_guessed_one_is_reported(tmp_path, encoding, name):
    (tmp_path / "m.mat").write_text(CLUB.replace("Ann", name), encoding=encoding)
    replay = read_match(tmp_path / "m.mat")
    assert (replay.record.games, replay.record.light) == (GAMES, name)
    guessed = ["line 6: the file is not UTF-8"] * (encoding == "cp1252")
    assert [warning.split(",")[0] for warning in replay.warnings] == guessed


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(("name", "encoding"), [("王小明", "gbk"), ("김철수", "euc_kr"), ("陳大文", "big5")])
def test_names_in_an_undeclared_encoding_leave_the_games_readable(tmp_path, name, encoding, padding):
    (tmp_path / "m.mat").write_text(CLUB.replace("Ann", name) + padding, encoding=encoding)
    replay = read_match(tmp_path / "m.mat")
    assert replay.record.games == GAMES and "save it as UTF-8" in replay.warnings[0]


@pytest.mark.parametrize("padding", ["", " "])
def test_an_encoding_that_cannot_be_read_is_named_as_the_cause(tmp_path, padding):
    (tmp_path / "m.mat").write_text(CLUB.replace("Ann", "佐藤") + padding, encoding="shift_jis")
    with pytest.raises(FormatError, match="names in another encoding, save it again as UTF-8"):
        read_match(tmp_path / "m.mat")


@pytest.mark.parametrize("saved_again_as", [None, "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "declared", "encoding"),
    [
        ("能登 髙志", "Shift_JIS", "cp932"),
        ("Жанна", "windows-1251", "cp1251"),
        ("Жанна", " KOI8-R ", "koi8_r"),
        ("Doğan", "ISO-8859-9", "iso8859_9"),
        ("Šárka", "ISO-8859-1", "cp1252"),
        ("Šťastná", "iso-8859-2", "iso8859_2"),
        ("王喆", "GB2312", "gbk"),
        ("김철수", "EUC-KR", "euc_kr"),
        ("許功蓋", "Big5", "big5"),
    ],
)
def test_an_sgf_is_read_in_the_encoding_that_it_declares(tmp_path, name, declared, encoding, saved_again_as):
    text = write_sgf(replay_text(CLUB).record).replace("UTF-8", declared).replace("Ann", name)
    (tmp_path / "m.sgf").write_text(text, encoding=saved_again_as or encoding)
    replay = read_match(tmp_path / "m.sgf")
    assert (replay.record.light, replay.record.games, replay.warnings) == (name, GAMES, ())


@pytest.mark.parametrize("declared", ["UTF-8", "no such thing"])
def test_an_sgf_that_declares_a_wrong_encoding_is_read_like_one_that_declares_none(tmp_path, declared):
    text = write_sgf(replay_text(CLUB).record).replace("UTF-8", declared).replace("Ann", "Søren")
    (tmp_path / "m.sgf").write_text(text, encoding="cp1252")
    replay = read_match(tmp_path / "m.sgf")
    assert replay.record.light == "Søren" and "Windows-1252" in replay.warnings[0]


def test_squeezed_columns_are_worked_out_but_a_last_resignation_is_not_guessed():
    assert replay_text(re.sub(" +", " ", CLUB[: CLUB.rindex("Wins")])).record.games[:2] == GAMES[:2]
    with pytest.raises(FormatError, match=r"line 24: .*who won"):
        replay_text(re.sub(" +", " ", CLUB))


def test_snowies_marker_gives_the_board_after_the_play():
    marker = "5;0;1;0;0;Bob;Ann;0;0;0;1;0;0;-2;0;0;0;0;5;0;3;0;0;0;-5;5;0;0;0;-2;0;-4;-1;-1;0;0;2;0;4;2;"
    replay = one_game(f"  1) 31: Illegal play ({marker}) 42: 8/4 6/4")
    (found,) = replay.illegal
    assert (found.fault.reason, found.fault.point) == (Reason.WRONG_DISTANCE, 8)
    assert replay.record.games[0].actions[1].after.light[3:8] == (1, 1, 4, 0, 2)


def test_a_needless_gammon_resignation_is_queried():
    replay = one_game("; Set Pos=-B----------------------b-/0\n      Wins 2 points")
    assert replay.score == (2, 0) and "could lose only 1" in replay.warnings[0]


@pytest.mark.parametrize(
    ("head", "claimed", "points"), [('; [Jacoby "On"]', 2, 1), ('; [Jacoby "Off"]', 1, 2), ("", 1, 1), ("", 2, 2)]
)
def test_the_jacoby_tag_is_obeyed_and_inferred_when_missing(head, claimed, points):
    rows = f"; Set Pos=-B-----------------o------/0\n  1) 21: 1/0 1/0\n      Wins {claimed} point"
    assert one_game(rows, 0, head).score == (points, 0)


def test_beavers_and_raccoons_raise_the_stake():
    rows = "  1) 31: 8/5 6/5    Doubles => 2\n  2)  Beavers => 4    Raccoons => 8\n      Wins 8 points"
    replay = one_game(rows, 0)
    assert (replay.score, replay.illegal, replay.warnings) == ((8, 0), (), ())
    assert replay.record.games[0].actions[-1].action is CubeAction.RACCOON


def test_nackgammon_starts_with_four_checkers_back():
    replay = one_game("  1) 21: 23/21 23/22", head='; [Variation "NackGammon"]')
    assert not replay.illegal and replay.record.games[0].start != OPENING


def test_a_fibs_listing_is_read():
    listing = """Score is 0-0 in a 3 point match.\nAnn is X - Bob is O
        X: (3 1) 17-20 19-20\nO: (6 2) 24-18 13-11\nX: (6 1) 12-18 17-18\nO: (6 6) can't move\nX: doubles\nO: rejects
        X: wins
        Score is 0-1 in a 3 point match.\nBob is X - Ann is O\nX: (6 5) 1-7 7-12\nO: wants to resign\nX: wins"""
    replay = replay_text(listing)
    assert (replay.score, replay.illegal, replay.record.light) == ((1, 1), (), "Ann")
    assert replay.record.games[0].actions[3].after.at(Side.DARK, BAR) == 1
    assert replay.record.games[0].result.ending is Ending.DROP


@pytest.mark.parametrize("dressed", ["Score\u00a0is", "\x1b[1;32mScore\x1b[0m is"])
def test_a_fibs_listing_is_read_as_it_was_copied_from_a_page_or_a_terminal(dressed):
    listing = f"{dressed} 0-0 in a 3 point match.\nAnn is X - Bob is O\nX: (3 1) 17-20 19-20\nO: doubles\nX: rejects"
    assert replay_text(listing).score == (0, 1)


def test_plays_that_cannot_be_followed_keep_their_hits():
    last = one_game("  1) 31: ???     22: 13/11*/9 6/4*(2)").record.games[0].actions[-1]
    assert last.hops == (Move(13, 11, hit=True), Move(11, 9), Move(6, 4, hit=True), Move(6, 4))


def test_findings_are_given_in_the_language_of_the_page():
    illegal, warning = finding_lines(language("es"), doctored("31: 8/5 6/5", "31: 9/6 6/5"))
    assert illegal.startswith("Ilegal en partida 1, línea 7: Ann juega 31: 9/5.")
    assert warning.startswith("Aviso, línea 7: la jugada no se puede hacer, así que")


def test_an_sgf_follows_its_main_line_and_skips_what_it_does_not_know():
    replay = replay_text(
        "(;FF[4]GM[6]MI[length:5][game:0][ws:0][bs:\x1f0]PW[A\\]n]PB[Bob]RU[Crawford]C[(;no)]\n"
        ";W[31hefe]A[0][x y]\n(;B[42qvsu])(;B[42qusu]))"
    )
    assert ([found.line for found in replay.illegal], replay.record.light) == ([3], "A]n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Dear all,\nsee you on Monday", "not a match file"),
        (" 5 point match\n", "no game"),
        (CLUB[: CLUB.index("/18")], "line 9: cannot read '24'"),
        (CLUB[: CLUB.index(" Ann : 4")], "line 13: the file breaks off"),
        (CLUB.replace("62:", "72:"), "line 9"),
        (CLUB.replace("24/13", "42/13"), "line 15: there is no point 42"),
        (CLUB.replace(" 5 point match", ""), "line 5: a game begins before the match length"),
        (CLUB + CLUB, "line 27: a second match"),
        ("x" * 5000, "line 1 is too long"),
        ("(;FF[4]GM[1]SZ[19];B[dd])", "another game"),
        (write_sgf(replay_text(CLUB).record)[:200], "line 9: the file breaks off"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, text, cause):
    (tmp_path / "m.mat").write_text(text)
    with pytest.raises(FormatError, match=rf"m\.mat: .*{cause}"):
        read_match(tmp_path / "m.mat")


def test_real_files_of_every_producer(reference_data):
    folder = reference_data / "matches"
    for name, truth in json.loads((folder / "expected.json").read_text()).items():
        replay = read_match(folder / name)
        if truth["damaged"]:
            assert replay.illegal, name
            continue
        found = {found.line for found in replay.illegal} - {entry["line"] for entry in truth["doubtful"]}
        assert found == {entry["line"] for entry in truth["illegal"]}, name
        assert len(replay.record.games) == truth["games"] and truth["score"] in (None, list(replay.score)), name
