"""An imported game in which a play is missing or mistyped: what is kept, what is rated, and how it is mended."""

import pytest

from controller.formats import read_match, replay_text, write_mat
from controller.formats.xgid import write_board
from controller.library.conversion import events_of
from controller.match import orders
from controller.match.codec import decode, encode
from controller.match.events import Played
from controller.match.orders import Objection, Refused
from controller.match.ranking import Agreement, ranked_plays
from controller.match.state import fold
from controller.match.transcript import as_json, as_record
from controller.match.turns import Doubt, Turn
from controller.progress.games import games_to_analyse
from controller.rules import Ending, Roll, Side, Terms, Win, moved, notation
from tests.controller.formats.records import random_record
from tests.controller.record.typed import edited
from tests.controller.rules.positions import hops
from tests.rigs.engine import Analysed

WHOLE = """ 7 point match
 Game 1
 Ann : 0                        Bob : 0
  1) 31: 8/5 6/5                 42: 8/4 6/4
  2) 62: 24/18 13/11             21: 13/10
  3) 53: 18/13 11/8               Doubles => 2
  4)  Takes                      43: 13/9 13/10
  5) 65: 24/13                   61: ????
      Wins 2 points
"""
GAP = 2
lacking = pytest.mark.parametrize("cell", ["???        ", "23/17 13/11", "           "])


def imported(text):
    return [decode(encode(event)) for event in events_of(replay_text(text).record, "match.mat")]


def with_gap(cell):
    return imported(WHOLE.replace("24/18 13/11", cell))


def entering(events, play, index=GAP):
    old = fold(events).games[0].entries[index]
    typed = orders.TypedTurn(old.side, old.roll, moved(old.before, old.side, hops(play)))
    return edited(events, orders.ReplaceEntries(0, index, index + 1, (typed,)))


def doubts(events):
    return [entry.doubts for entry in fold(events).games[0].entries if isinstance(entry, Turn)]


@lacking
def test_every_roll_play_and_cube_action_stays_in_its_place(cell):
    events = with_gap(cell)
    assert doubts(events) == [(), (), (Doubt.PLAY,), *[(Doubt.POSITION,)] * 4]
    turns = as_json(fold(events))["games"][0]["turns"]
    assert [turn.get("cube") or turn["play"] for turn in turns[3:]] == [
        *("13/10", "18/13 11/8", "double", "take", "13/10 13/9", "24/13")
    ]
    assert not any(turn.get("after") or turn.get("illegal") for turn in turns[GAP:])
    assert as_record(fold(events)) == replay_text(write_mat(as_record(fold(events)))).record


@lacking
def test_entering_the_play_gives_the_whole_game(cell):
    mended = entering(with_gap(cell), "24/18 13/11")
    assert as_record(fold(mended)) == replay_text(WHOLE).record
    assert not any(doubts(mended))


def test_the_play_that_lets_the_later_ones_be_made_is_offered_first():
    first, second, *_ = ranked_plays(fold(with_gap("???")).games[0], GAP, GAP + 1, Side.LIGHT, Roll(6, 2))
    assert (notation(first.play.moves), first.agreement) == ("24/18 13/11", Agreement.FITS_THE_FILE)
    assert second.agreement is None


def test_a_wrong_guess_accuses_nobody_and_can_be_put_right():
    guessed = entering(with_gap("???"), "13/5")
    assert doubts(guessed) == [(), (), (), (), (Doubt.PLAY,), (Doubt.POSITION,), (Doubt.POSITION,)]
    assert as_record(fold(entering(guessed, "24/18 13/11"))) == replay_text(WHOLE).record


def test_mending_an_earlier_slip_lets_the_play_be_made():
    events = with_gap("24/16      ")
    assert doubts(events)[4] == (Doubt.PLAY,)
    assert as_record(fold(entering(events, "24/18 13/11"))) == replay_text(WHOLE).record


def test_nothing_is_confirmed_or_entered_on_a_board_that_is_not_known():
    events = with_gap("???")
    for attempt in (lambda: edited(events, orders.CorrectTurn(0, GAP)), lambda: entering(events, "13/10", GAP + 1)):
        with pytest.raises(Refused) as refusal:
            attempt()
        assert refusal.value.objection is Objection.PLAY_MISSING


def test_a_game_that_was_borne_off_after_the_gap_was_not_resigned():
    record = random_record(4, Terms(7), games=1, errors=0)
    assert record.games[0].result.ending is Ending.BEAR_OFF
    head, row, rest = write_mat(record).partition("  3) ")
    (game,) = replay_text(f"{head}{row}{rest[:3]} ???{' ' * 20}{rest[26:]}").record.games
    assert (game.result, game.actions[-1].after) == (record.games[0].result, None)


def test_a_game_without_a_result_is_kept_through_edits_until_it_is_given_one():
    second = " Game 2\n Ann : 0      Bob : 0\n  1) 61: 13/7 8/7\n      Wins 1 point\n"
    text = WHOLE[: WHOLE.index("61:")] + f"\n{second}"
    events = imported(text)
    assert as_record(fold(events)) == replay_text(text).record
    renamed = fold(edited(events, orders.SetDetails(light="Anna")))
    assert ([bool(game.outcome) for game in renamed.games], renamed.match.score) == ([False, True], (1, 0))
    assert fold(edited(events, orders.CorrectOutcome(0, Side.DARK, Win.SINGLE))).games[0].outcome.points == 2


@lacking
def test_only_what_has_a_known_position_is_rated(cell, program):
    analysis = Analysed(as_record(fold(with_gap(cell))), program("gnubg"))
    assert analysis.places == [0, 1]
    assert (analysis.mistakes, analysis.dark.cube_loss, analysis.dark.unforced_plays) == ([], 0, 1)


def test_the_analysis_of_a_game_that_was_stored_without_its_gap_is_not_used_again():
    events = with_gap("???")
    closed_up = [event for event in events if not isinstance(event, Played) or event.turn.placed]
    (game,), (other,) = (games_to_analyse(fold(each)) for each in (events, closed_up))
    assert game.key != other.key and not game.doubtful


def test_rating_goes_on_where_the_file_sets_the_board_up_again(program):
    board = f"; Set Pos={write_board(replay_text(WHOLE).record.games[0].actions[3].after)}/0"
    text = WHOLE.replace("24/18 13/11", "???").replace("  3)", f"{board}\n  3)")
    assert not replay_text(text).illegal
    analysis = Analysed(as_record(fold(imported(text))), program("gnubg"))
    whole = Analysed(replay_text(WHOLE).record, program("gnubg"))
    assert [(m.index - 1, m.solution.loss) for m in analysis.mistakes] == [
        (m.index, pytest.approx(m.solution.loss)) for m in whole.mistakes if m.index > 3
    ]
    assert analysis.dark.cube_loss == pytest.approx(whole.dark.cube_loss) and whole.dark.cube_loss > 0


def test_real_files_are_stored_with_all_that_they_say(reference_data):
    files = [*sorted(reference_data.glob("odd/*.mat")), *sorted(reference_data.glob("matches/*.mat"))[::5]]
    for file in files:
        record = read_match(file).record
        stored = as_record(fold(events_of(record, file.name)))
        assert stored.games == tuple(game for game in record.games if game.actions or game.result), file.name
