import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from controller.match import events as ev
from controller.match import orders
from controller.match.codec import decode, encode
from controller.match.conflicts import Conflict, conflict_at, result_conflict
from controller.match.details import MatchDetails
from controller.match.gaps import fill_gap
from controller.match.orders import Objection, Refused
from controller.match.ranking import Agreement, ranked_plays
from controller.match.state import fold
from controller.match.turns import Doubt, Outcome, Turn
from controller.rules import OPENING, Cube, CubeAction, Ending, Roll, Score, Side, Terms, Win, moved, notation
from tests.controller.record.typed import PLAYS, edited, played, with_turn
from tests.controller.rules.positions import hops

LIGHT, DARK = Side
TRUE = played([*PLAYS, "double", "drop"])
TURNS = fold(TRUE).games[0].entries[: len(PLAYS)]
TAKEN = [*PLAYS[:2], "double", "take", *PLAYS[2:5], "double", "drop"]
SHORT = [*PLAYS[:4], "double", "drop"]


def typed(*turns):
    return tuple(orders.TypedTurn(turn.side, turn.roll, turn.after) for turn in turns)


def after(events, *commands):
    """Through the journal's codec, as a stored match would be."""
    return fold(decode(encode(event)) for event in edited(events, *commands))


def queue(state):
    return [(g, i) for g, game in enumerate(state.games) for i, entry in enumerate(game.entries) if entry.unsure]


def positions(state):
    return [[entry.after for entry in game.entries if isinstance(entry, Turn)] for game in state.games]


def test_deleting_turns_queues_the_next_one_and_typing_them_in_again_clears_it():
    cut = edited(TRUE, orders.ReplaceEntries(0, 3, 7))
    misfit = fold(cut).games[0].entries[3]
    assert queue(fold(cut)) == [(0, 3)]
    assert (misfit.doubts, misfit.illegal, misfit.play) == ((Doubt.MISFIT,), None, "13/7 8/7")
    state = after(cut, *(orders.ReplaceEntries(0, index, index, typed(TURNS[index])) for index in range(3, 7)))
    entries = state.games[0].entries
    assert not queue(state) and positions(state) == positions(fold(TRUE)) and entries[7] == TURNS[7]
    assert [entry.t for entry in entries] == sorted({entry.t for entry in entries})


def test_a_changed_play_is_carried_through_later_turns_until_one_stops_fitting():
    other = orders.TypedTurn(LIGHT, Roll(3, 1), moved(OPENING, LIGHT, hops("8/4")))
    changed = edited(TRUE, orders.ReplaceEntries(0, 0, 1, (other,)))
    entries = fold(changed).games[0].entries
    assert [turn.play for turn in entries[1:3]] == [turn.play for turn in TURNS[1:3]]
    assert queue(fold(changed)) == [(0, 3)]  # Dark's 24/21 would now be a hit.
    assert not any(turn.illegal for turn in entries[:10])
    assert after(changed, orders.ReplaceEntries(0, 0, 1, typed(TURNS[0]))).games[0].entries[1:10] == TURNS[1:]


def test_removing_a_false_double_halves_the_result_and_moves_later_scores():
    events = played(TAKEN, SHORT)
    assert fold(events).match.score == Score(1, 2)
    state = after(events, orders.ReplaceEntries(0, 2, 4))
    assert (state.games[1].opening.score, state.match.score, queue(state)) == (Score(0, 1), Score(1, 1), [])


@pytest.mark.parametrize(
    ("edit", "index", "conflict"),
    [
        (orders.ReplaceEntries(0, 2, 3), 2, Conflict.NOTHING_TO_ANSWER),
        (orders.ReplaceEntries(0, 3, 4), 3, Conflict.UNANSWERED_DOUBLE),
        (orders.ReplaceEntries(0, 4, 5), 4, Conflict.OUT_OF_TURN),
        (orders.ReplaceEntries(0, 3, 4, (orders.TypedCall(DARK, CubeAction.DROP),)), 4, Conflict.GAME_OVER),
        (orders.SetDetails(terms=Terms(5, cube=False)), 2, Conflict.FORBIDDEN_DOUBLE),
        (orders.SetDetails(score=Score(4, 0)), 2, Conflict.FORBIDDEN_DOUBLE),
    ],
)
def test_what_stops_fitting_joins_the_queue(edit, index, conflict):
    state = after(played(TAKEN), edit)
    assert queue(state)[0] == (0, index) and conflict_at(state.games[0], index) is conflict


def test_a_game_that_a_false_drop_cut_in_two_is_merged():
    whole = played([*PLAYS, "double", "drop"])
    calls = (orders.TypedCall(LIGHT, CubeAction.DOUBLE), orders.TypedCall(DARK, CubeAction.DROP))
    halves = edited(whole, orders.SplitGame(0, 4), orders.ReplaceEntries(0, 4, 4, calls))
    assert [game.outcome for game in fold(halves).games] == [Outcome(LIGHT, 1, Ending.DROP)] * 2
    assert after(halves, orders.ReplaceEntries(0, 4, 6), orders.MergeGames(0)).games == fold(whole).games


def test_a_missed_end_of_game_is_split_off_with_an_unsure_result():
    run_on = edited(played(SHORT, SHORT), orders.ReplaceEntries(0, 4, 6), orders.MergeGames(0))
    assert queue(fold(run_on)) == [(0, 4)]
    state = after(run_on, orders.SplitGame(0, 4))
    assert (
        not queue(state) and state.games[0].outcome.unsure and positions(state) == positions(fold(played(SHORT, SHORT)))
    )


def test_games_are_added_and_removed_and_the_starting_score_stays():
    events = edited(played(SHORT), orders.SetDetails(score=Score(1, 1)), orders.AddGame(0))
    state = after(events, orders.ReplaceEntries(0, 0, 0, typed(TURNS[0])), orders.CorrectOutcome(0, DARK, Win.GAMMON))
    assert [game.opening.score for game in state.games] == [Score(1, 1), Score(1, 3)]
    assert after(events, orders.RemoveGame(0), orders.RemoveGame(0)).match.score == Score(1, 1)


def test_the_last_game_gets_a_result_and_loses_it_again():
    ended = edited(played(PLAYS), orders.CorrectOutcome(0, DARK, Win.GAMMON))
    assert fold(ended).match.score == Score(0, 2) and result_conflict(fold(ended).games[0]) is None
    assert after(ended, orders.MergeGames(0)).games == fold(played(PLAYS)).games
    assert result_conflict(after(TRUE, orders.CorrectOutcome(0, DARK)).games[0]) is Conflict.OTHER_RESULT


def test_a_resignation_that_an_edit_makes_impossible_joins_the_queue():
    resigned = edited(played(PLAYS[:1]), orders.CorrectOutcome(0, LIGHT, Win.GAMMON))
    one_off = OPENING._replace(dark=(*OPENING.dark[:5], 4, *OPENING.dark[6:]))
    assert after(resigned, orders.SetStart(0, one_off)).games[0].outcome == Outcome(LIGHT, 2, Ending.RESIGNATION, True)


def test_details_and_a_new_length_apply_to_every_game():
    details = MatchDetails("Club night", "Final", "Brno", "2026-03-09", "Cy")
    state = after(played(SHORT, SHORT), orders.SetDetails("Eva", details=details, terms=Terms(2)))
    assert (state.light, state.dark, state.details, state.winner) == ("Eva", "Bob", details, LIGHT)
    assert [game.opening.crawford for game in state.games] == [False, True]


def test_the_cube_at_a_games_start_counts_in_its_result():
    state = after(played(SHORT), orders.SetStart(0, OPENING, Cube(2, LIGHT)))
    assert state.match.score == Score(2, 0) and not queue(state)


def test_an_edit_is_refused_if_its_turn_has_changed_but_not_if_play_has_only_gone_on():
    early, late = played(PLAYS[:4]), played(PLAYS[:6])
    seen = fold(early).revision
    assert after(late, orders.CorrectTurn(0, 1, revision=seen)).games[0].entries[1].by_hand
    for events, stale in [
        (late, orders.ReplaceEntries(0, 4, 4, typed(TURNS[4]), revision=seen)),
        (edited(early, orders.ReplaceEntries(0, 0, 1)), orders.CorrectTurn(0, 1, revision=seen)),
        (early, orders.CorrectTurn(0, 1, revision=99)),
    ]:
        with pytest.raises(Refused) as refusal:
            edited(events, stale)
        assert refusal.value.objection is Objection.STALE


SMALL = st.integers(0, 2)
PLACE = st.integers(0, 8)
CALLS = st.builds(orders.TypedCall, st.sampled_from(Side), st.sampled_from(CubeAction))
EDITS = st.one_of(
    st.builds(
        orders.ReplaceEntries, SMALL, PLACE, PLACE, st.tuples() | st.tuples(CALLS | st.sampled_from(typed(*TURNS)))
    ),
    st.builds(orders.CorrectTurn, SMALL, PLACE),
    st.builds(orders.CorrectOutcome, SMALL, st.sampled_from(Side), st.sampled_from(Win)),
    st.builds(orders.SplitGame, SMALL, PLACE),
    *(st.builds(kind, SMALL) for kind in (orders.MergeGames, orders.AddGame, orders.RemoveGame, orders.DismissFlag)),
    st.builds(orders.SetDetails, terms=st.builds(Terms, SMALL, st.booleans())),
)


@settings(max_examples=30)
@given(st.lists(EDITS, max_size=8))
def test_any_edits_leave_a_whole_record_and_can_be_undone_and_redone(edits):
    events = [*played(TAKEN, SHORT), ev.Flagged(200, ev.Breach.PREMATURE_ROLL)]
    states = [fold(events)]
    for edit in edits:
        try:
            events = edited(events, edit)
        except Refused:
            continue
        states.append(state := fold(events))
        assert all(game.outcome for game in state.past) and state.game.outcome is None
        for game in state.games:
            turns = [entry for entry in game.entries if isinstance(entry, Turn)]
            assert [turn.before for turn in turns] == [game.start, *(turn.after for turn in turns)][:-1]
            assert all(turn.legal or turn.unsure or turn.by_hand for turn in turns)
    steps = [(orders.UndoEdit(), state) for state in states[-2::-1]] + [(orders.Redo(), state) for state in states[1:]]
    for command, expected in steps:
        events = edited(events, command)
        assert fold(events) == expected


def test_the_play_that_leads_to_the_next_turn_is_ranked_first():
    game = after(TRUE, orders.ReplaceEntries(0, 4, 5)).games[0]
    best = ranked_plays(game, 4, 4, LIGHT, Roll(5, 3))[0]
    assert (notation(best.play.moves), best.agreement) == ("8/3 6/3", Agreement.LEADS_ON)


def test_in_a_longer_gap_the_play_towards_the_next_known_position_is_ranked_first():
    game = after(TRUE, orders.ReplaceEntries(0, 1, 5)).games[0]
    assert notation(ranked_plays(game, 1, 1, DARK, Roll(4, 2))[0].play.moves) == "8/4 6/4"


@pytest.mark.parametrize("missing", [1, 2])
def test_the_turns_of_a_short_gap_are_offered(missing):
    game = after(TRUE, orders.ReplaceEntries(0, 1, 1 + missing)).games[0]
    assert fill_gap(game, 1).fillings[0] == typed(*TURNS[1 : 1 + missing])


def test_a_filling_takes_the_place_of_the_referees_guesses():
    game = fold(with_turn(TRUE, 2, roll=None, doubts=(Doubt.MISSED,))).games[0]
    gap = fill_gap(game, 2)
    assert (gap.start, gap.stop, gap.fillings[0]) == (2, 3, typed(TURNS[2]))


FLAGGED = [*TRUE, ev.Flagged(200.0, ev.Breach.PREMATURE_ROLL)]
WITHDRAWN = ev.FlagWithdrawn(201.0, 0)


def test_a_flag_that_the_referee_withdraws_is_no_edit_to_undo():
    with pytest.raises(Refused) as refused:
        after([*FLAGGED, WITHDRAWN], orders.UndoEdit())
    assert refused.value.objection is Objection.NOTHING_TO_UNDO


def test_a_persons_edit_is_undone_past_a_withdrawn_flag_which_stays_withdrawn():
    renamed = edited(FLAGGED, orders.SetDetails(light="Cy"))
    state = after([*renamed, WITHDRAWN], orders.UndoEdit(revision=fold(renamed).revision))
    assert (state.light, state.flags, state.dismissed) == ("Ann", (), ())


def test_a_withdrawn_flag_leaves_an_undone_play_to_be_redone():
    state = after([*edited(FLAGGED, orders.Undo()), WITHDRAWN], orders.Redo())
    assert (state.games, state.flags) == (fold(TRUE).games, ())
