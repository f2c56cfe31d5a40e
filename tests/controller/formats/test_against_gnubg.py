import json
import os
import re
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.formats import (
    CubeTurn,
    GameRecord,
    MatchRecord,
    Situation,
    Turn,
    read_match,
    write_gnubg_id,
    write_mat,
    write_sgf,
    write_xgid,
)
from controller.formats.gnubg_id import write_position_id
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.rules import (
    OPENING,
    ROLLS,
    Cube,
    Ending,
    Match,
    Roll,
    Score,
    Side,
    Terms,
    find_play,
    judge_hops,
    legal_plays,
)
from tests.controller.formats.records import forgotten_hit, random_record
from tests.controller.record.typed import with_corrected_result
from tests.controller.rules.positions import hops, positions
from tests.rigs.engine import Analysed

WRITERS = {".mat": (write_mat, "import mat"), ".sgf": (write_sgf, "load match")}


@pytest.fixture(scope="module")
def gnubg(program, tmp_path_factory):
    """Runs Python inside gnubg, and gives what it printed and the value that it left in `answer`."""
    folder = tmp_path_factory.mktemp("gnubg")

    def run(script):
        (folder / "s.py").write_text(f"import gnubg, json\n{script}\njson.dump(answer, open('answer', 'w'))\n")
        (folder / "answer").unlink(missing_ok=True)
        done = subprocess.run(
            [program("gnubg"), "-t", "-q", "-r", "--python", "s.py"],
            cwd=folder,
            env={**os.environ, "HOME": str(folder), "LANGUAGE": "en"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        return done.stdout + done.stderr, json.loads((folder / "answer").read_text())

    return run


@settings(max_examples=3)
@given(st.data())
def test_legal_plays_and_ids_are_gnubgs(gnubg, data):
    match = Match(Terms(9), Score(2, 4), Cube(2, Side.DARK))
    cases = [Situation(data.draw(positions()), Side.LIGHT, roll, match) for roll in ROLLS]
    _, answers = gnubg(f"""
answer = []
for command in ['set player 0 human', 'set player 1 human', 'set evaluation chequerplay evaluation plies 0']:
    gnubg.command(command)
for xgid in {[write_xgid(case) for case in cases]}:
    gnubg.command('set xgid ' + xgid)
    answer.append([gnubg.gnubgid(), [hint['move'] for hint in (gnubg.hint(5000) or {{}}).get('hint', [])]])
""")
    for case, (gnubg_id, plays) in zip(cases, answers, strict=True):
        assert gnubg_id == write_gnubg_id(case)
        theirs = [judge_hops(case.position, case.turn, case.roll, hops(play)).after for play in plays]
        assert sorted(theirs) == sorted(play.after for play in legal_plays(case.position, case.turn, case.roll))


def imported(gnubg, record, path):
    """What gnubg says, and for each game the Position IDs that it shows before the moves."""
    writer, command = WRITERS[path.suffix]
    path.write_text(writer(record), encoding="utf-8")
    said, _ = gnubg(f"""
gnubg.command('set jacoby {"on" if record.terms.jacoby else "off"}')  # Its importer ignores the tag.
gnubg.command('{command} "{path}"')
gnubg.command('save match "{path}.saved.sgf"')
gnubg.command('export match text "{path.with_suffix(".txt")}"')
answer = gnubg.command('show score')
""")
    assert "WARNING" not in said and "Unrecognised" not in said
    pages = [page.read_text(errors="replace") for page in sorted(path.parent.glob("*.txt"))]
    return said, [re.findall(r"Position ID: (\S+)", page) for page in pages]


def boards_before_legal_plays(game):
    position = game.start
    for turn in game.actions:
        if isinstance(turn, Turn) and turn.after:
            if turn.roll and find_play(position, turn.side, turn.roll, turn.after):
                yield write_position_id(position, turn.side)
            position = turn.after


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("terms", [Terms(11), Terms(5), Terms(jacoby=True, beavers=True), Terms(beavers=True)])
def test_gnubg_imports_our_files_with_the_same_boards_and_score(gnubg, tmp_path, terms, suffix):
    record = random_record(terms.length + terms.jacoby, terms, errors=0.04)
    said, boards = imported(gnubg, record, tmp_path / f"match{suffix}")
    for ours, theirs in zip(record.games, map(iter, boards), strict=True):
        assert all(board in theirs for board in boards_before_legal_plays(ours))
    last = record.games[-1]
    score = last.match.score.plus(last.result.winner, last.result.points)
    assert f"Ann {score.light}, Bob {score.dark}" in said
    assert read_match(tmp_path / f"match{suffix}.saved.sgf").record.games == record.games


@pytest.mark.parametrize("suffix", WRITERS)
def test_gnubg_scores_every_way_of_ending_the_last_game(gnubg, tmp_path, suffix):
    records = [random_record(seed, Terms(25), games=1) for seed in range(60)]
    endings = {(record.games[0].result.winner, record.games[0].result.ending): record for record in records}
    assert len(endings) == 6
    for record in endings.values():
        said, _ = imported(gnubg, record, tmp_path / f"match{suffix}")
        assert f"(after 1 game) is: Ann {record.score.light}, Bob {record.score.dark}" in said


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("first", Side)
def test_gnubg_imports_a_match_that_starts_in_mid_game(gnubg, tmp_path, suffix, first):
    start = legal_plays(OPENING, first.opponent, Roll(6, 6))[3].after
    turn = Turn(first, Roll(4, 2), legal_plays(start, first, Roll(4, 2))[0].after)
    game = GameRecord(Match(Terms(7), Score(1, 2), Cube(4, first)), (turn,), start=start)
    _, boards = imported(gnubg, MatchRecord(Terms(7), "Ann", "Bob", (game,)), tmp_path / f"match{suffix}")
    assert boards[0][-1] == write_position_id(start, first)
    assert read_match(tmp_path / f"match{suffix}.saved.sgf").record.games == (game,)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("names", [("", " "), ("Game 2: a;b)", "]\\\n; Set Pos"), ("Žofie " * 20, "Søren, 1500")])
def test_no_name_upsets_gnubg(gnubg, tmp_path, names, suffix):
    record = replace(random_record(1, Terms(3), errors=0.1, names=names), tags=(("Event", 'a"]\n 9 point match'),))
    _, boards = imported(gnubg, record, tmp_path / f"match{suffix}")
    assert len(boards) == len(record.games)
    assert read_match(tmp_path / f"match{suffix}").record.games == record.games
    assert read_match(tmp_path / f"match{suffix}.saved.sgf").record.games == record.games


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("unseen", [4, 5])
def test_a_roll_that_was_not_seen_is_not_invented_and_gnubg_keeps_the_boards(gnubg, tmp_path, suffix, unseen):
    record = random_record(3, Terms(25), games=2, errors=0)
    games = []
    for game in record.games:
        actions = list(game.actions)
        for index in (unseen, len(actions) - unseen):
            actions[index] = replace(actions[index], roll=None)
        games.append(replace(game, actions=tuple(actions)))
    assert any(isinstance(action, CubeTurn) for game in games for action in game.actions)
    record = replace(record, games=tuple(games))
    said, boards = imported(gnubg, record, tmp_path / f"match{suffix}")
    for ours, theirs in zip(record.games, map(iter, boards), strict=True):
        assert all(board in theirs for board in boards_before_legal_plays(ours))
    assert f"Ann {record.score.light}, Bob {record.score.dark}" in said
    replay = read_match(tmp_path / f"match{suffix}")
    assert (replay.record, replay.illegal) == (record, ())


@pytest.mark.parametrize("suffix", WRITERS)
def test_gnubg_keeps_every_roll_past_a_forgotten_hit_and_ends_on_the_true_board(gnubg, tmp_path, suffix):
    game = forgotten_hit()
    said, boards = imported(gnubg, MatchRecord(Terms(7), "Ann", "Bob", (game,)), tmp_path / f"match{suffix}")
    assert "Ann 1, Bob 0" in said and boards[0][-1] == write_position_id(game.actions[-2].after, Side.LIGHT)
    (theirs,) = read_match(tmp_path / f"match{suffix}.saved.sgf").record.games
    assert [turn.roll for turn in theirs.actions if turn.roll] == [turn.roll for turn in game.actions]


def test_what_is_played_with_two_colours_on_a_point_is_not_rated(program):
    analysis = Analysed(MatchRecord(Terms(7), "Ann", "Bob", (forgotten_hit(),)), program("gnubg"))
    assert analysis.places == [0, 5]
    assert (analysis.light.unforced_plays, analysis.dark.unforced_plays) == (1, 1)


@pytest.mark.parametrize("suffix", WRITERS)
def test_gnubg_reads_the_details_and_nackgammon(gnubg, tmp_path, suffix):
    terms = Terms(5, nackgammon=True)
    turn = Turn(Side.LIGHT, Roll(2, 1), judge_hops(terms.start, Side.LIGHT, Roll(2, 1), hops("23/21 23/22")).after)
    tags = {"Site": "Café", "Event": "Open", "Round": "Final", "EventDate": "2025-11-08", "Transcriber": "Eve"}
    record = MatchRecord(
        terms, "Ann", "Bob", (GameRecord(Match(terms), (turn,), start=terms.start),), tuple(tags.items())
    )
    imported(gnubg, record, tmp_path / f"match{suffix}")
    theirs = read_match(tmp_path / f"match{suffix}.saved.sgf").record
    assert (dict(theirs.tags), theirs.games) == (tags, record.games)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("ending", "other_winner"), [(Ending.BEAR_OFF, True), (Ending.BEAR_OFF, False), (Ending.DROP, True)]
)
def test_gnubg_takes_a_result_that_was_corrected_against_the_play(gnubg, tmp_path, ending, other_winner, suffix):
    record = as_record(fold(with_corrected_result(ending, other_winner=other_winner)))
    said, _ = imported(gnubg, record, tmp_path / f"match{suffix}")
    assert f"Ann {record.score.light}, Bob {record.score.dark}" in said


@pytest.mark.parametrize("suffix", WRITERS)
def test_gnubg_takes_a_score_that_was_ruled(gnubg, tmp_path, suffix):
    first, second = random_record(1, Terms(21), games=2, errors=0).games
    ruled = replace(second, match=Match(Terms(21), Score(9, 7)), score_ruled=True)
    record = MatchRecord(Terms(21), "Ann", "Bob", (first, ruled))
    said, _ = imported(gnubg, record, tmp_path / f"match{suffix}")
    assert f"Ann {record.score.light}, Bob {record.score.dark}" in said
