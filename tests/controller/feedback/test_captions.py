from dataclasses import replace

from controller.feedback import sounds
from controller.feedback.alerts import Concern, alerts_for
from controller.feedback.captions import Tone, banner_for, caption_for
from controller.feedback.language import language
from controller.feedback.sounds import sound_for
from controller.feedback.terminal import terminal_lines
from controller.feedback.view import Trouble
from controller.feedback.wording import event_text
from controller.match import events as ev
from controller.match.table_events import AlertSeen, DirectorCalled
from controller.rules import Roll
from tests.controller.feedback.views import gallery, illegal, moving, rolling, state_of

VIEWS = gallery()


def test_an_illegal_play_gets_its_reason_a_remedy_and_the_rule():
    caption = caption_for(VIEWS["illegal"])
    assert (caption.tone, caption.detail) == (Tone.ERROR, "The 21 point is blocked.")
    assert caption.remedy == "Put the checkers back and play again."
    assert caption.lesson.startswith("Two or more opposing checkers")


def test_the_remedy_follows_the_tournaments_regime():
    assert caption_for(VIEWS["legal moves"]).remedy == "Correct it before the next roll, or it stands."
    assert caption_for(VIEWS["responsible"]).remedy == "Bob chooses: it stands, or is played again."


def test_a_misplaced_checker_is_named_during_set_up():
    assert caption_for(VIEWS["set up"]).remedy == "Ann: move a checker from the 5 point to the 6 point."


def test_a_dead_or_frozen_camera_is_never_shown_as_a_game():
    for trouble in (Trouble.CAMERA_DEAD, Trouble.CAMERA_FROZEN):
        assert "not being watched" in caption_for(moving(Roll(3, 1), troubles=(trouble,))).detail


def test_a_full_disk_is_announced_while_play_goes_on():
    assert "disk is full" in banner_for(VIEWS["disk full"]).headline
    assert caption_for(VIEWS["disk full"]).headline == "Ann to play"


def test_an_unsure_turn_is_put_as_a_question():
    assert banner_for(VIEWS["unsure"]).headline == "Is this right? Ann 22: 24/22 13/11 8/4"


def test_braces_in_a_name_stay_text():
    assert caption_for(rolling(state_of(names=("{0.__class__}", "}{")))).headline == "{0.__class__} to roll"


def test_an_event_line_carries_the_verdict():
    state = illegal(Roll(3, 1), (8, 5)).state
    line = event_text(language(), ev.Played(9, state.game.last_turn), state)
    assert line == "Ann 31: 8/5 - Illegal play. Both dice must be played: the 1 is left."


def test_ordinary_turns_are_silent_and_errors_are_not():
    assert sound_for(VIEWS["roll"], VIEWS["move"]) is None
    assert sound_for(VIEWS["move"], VIEWS["illegal"]) == sounds.ERROR
    assert sound_for(VIEWS["illegal"], VIEWS["move"]) == sounds.MENDED
    assert sound_for(VIEWS["roll"], VIEWS["doubled"]) == sounds.QUESTION
    assert sound_for(VIEWS["move"], replace(VIEWS["illegal"], muted=True)) is None


def test_the_terminal_gives_the_dice_and_plays_once():
    rolled = moving(Roll(5, 5))
    assert [line for _, line in terminal_lines(VIEWS["roll"], rolled)] == [
        "Ann to play (55): 13/8(4), 13/8(2) 13/3, 13/3(2), 13/3 8/3(2)"
    ]
    assert not list(terminal_lines(rolled, moving(Roll(5, 5), (13, 8))))


def test_alerts_stay_new_until_the_director_has_looked():
    view = replace(VIEWS["illegal"], calls=(DirectorCalled(10),))
    assert [(alert.concern, alert.new) for alert in alerts_for(view)] == [(Concern.ILLEGAL, True), (Concern.CALL, True)]
    assert (alerts_for(view)[0].game, alerts_for(view)[0].index) == (0, 1)
    assert not any(alert.new for alert in alerts_for(replace(view, calls=(*view.calls, AlertSeen(11, "all")))))


def test_the_table_asks_for_the_dice_to_be_lifted_only_when_they_lie_there():
    views = gallery()
    assert caption_for(views["whole"]).detail.endswith("Lift the dice to end the turn.")
    assert caption_for(views["whole, no dice"]).detail.endswith("Press a turn button to end the turn.")
    assert caption_for(views["dice gone"]).detail.endswith("the dice are gone. Still to play: 2, 2, 2, 2")


def test_hidden_points_and_a_second_throw_get_a_remark():
    views = gallery()
    assert banner_for(views["hidden"]).headline == "Points or dice are hidden. Uncover them to go on."
    assert banner_for(views["thrown again"]).headline == "The roll 65 was not played."
