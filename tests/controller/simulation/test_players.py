from dataclasses import replace

from controller import formats
from controller.match.transcript import as_record
from controller.match.turns import Doubt, Illegal, Turn
from controller.simulation.acting import act
from controller.simulation.manners import Manners
from controller.simulation.marking import Marks, mark
from controller.simulation.players import play_match, short_game
from controller.simulation.script import Script, script_of
from vision.synthetic.scene import Dimensions


def turns(script):
    return [entry for game in script.games for entry in game.entries if isinstance(entry, Turn)]


def changed(index, *entries):
    (game,) = short_game().games
    return Script((replace(game, entries=(*game.entries[:index], *entries, *game.entries[index + 1 :])),)).truth


def test_a_seed_gives_one_match_that_replays_with_just_the_plays_that_stood_as_illegal():
    script = play_match(3, 5, errors=0.1)
    assert script == play_match(3, 5, errors=0.1)
    replay = formats.replay_text(formats.write_mat(as_record(script.truth)))
    assert len(replay.illegal) == sum(turn.illegal is Illegal.STOOD for turn in turns(script)) > 0
    assert max(replay.score) == 5
    assert [turn.after for turn in turns(script_of(replay.record))] == [turn.after for turn in turns(script)]


def test_mistakes_are_illegal_and_of_many_kinds():
    mistakes = [turn for turn in turns(play_match(1, 7, errors=0.5)) if turn.illegal]
    assert not any(replace(turn, after=turn.attempt).legal for turn in mistakes)
    assert len({turn.fault.reason for turn in mistakes}) >= 7


def test_the_short_game_is_legal_but_for_its_one_slip():
    assert all(turn.legal for turn in turns(short_game()))
    assert sum(turn.fault is not None for turn in turns(short_game())) == 1


def test_acting_keeps_thirty_checkers_and_reuses_still_scenes():
    times, scenes = zip(*act(short_game(), Dimensions(), Manners.lifelike(1)), strict=True)
    assert {len(scene.checkers) for scene in scenes} == {30}
    assert list(times) == sorted(set(times))
    assert len(set(map(id, scenes))) < len(scenes) / 2


def test_marking_tells_a_silent_mistake_from_one_that_was_queried():
    truth, second = short_game().truth, turns(short_game())[1]
    assert mark(truth, truth) == Marks(8, 8, illegal=1, illegal_caught=1, illegal_flagged=1, games=1)
    wrong = replace(second, after=second.before)
    assert mark(truth, changed(1, wrong)).silent_wrong == 1
    assert mark(truth, changed(1)).silent_wrong == 1
    assert mark(truth, changed(1, replace(wrong, doubts=(Doubt.BOARD,)))).silent_wrong == 0
    assert mark(truth, changed(1, replace(second, illegal=Illegal.CORRECTED))).false_alarms == 1
    assert mark(truth, changed(3, replace(turns(short_game())[3], illegal=None))).illegal_flagged == 0
