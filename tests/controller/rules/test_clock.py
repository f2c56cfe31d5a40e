from controller.rules import Clock, Match, Score, Side, Terms

LIGHT, DARK = Side


def test_the_bank_is_two_minutes_a_point_less_one_for_each_point_scored():
    assert Clock.for_match(Match(Terms(7))).bank(LIGHT, 0) == 14 * 60
    assert Clock.for_match(Match(Terms(7), Score(2, 1))).bank(DARK, 0) == 11 * 60


def test_the_delay_runs_first_and_is_never_banked():
    clock = Clock(60, 60).start(LIGHT, 100)
    assert (clock.delay_left(105), clock.bank(LIGHT, 105)) == (7, 60)
    clock = clock.press(LIGHT, 105).press(DARK, 125)
    assert (clock.bank(LIGHT, 125), clock.bank(DARK, 130), clock.delay_left(125)) == (60, 52, 12)


def test_a_press_out_of_turn_or_in_a_pause_does_nothing():
    clock = Clock(60, 60).press(DARK, 0)
    assert clock.turn is LIGHT and clock.press(DARK, 5) == clock
    assert clock.pause(5).press(LIGHT, 6) == clock.pause(5)


def test_a_pause_keeps_the_rest_of_the_delay_on_any_later_time_scale():
    clock = Clock(60, 60).start(LIGHT, 5000).pause(5010).resume(0)
    assert (clock.delay_left(1), clock.bank(LIGHT, 12)) == (1, 50)


def test_a_fallen_flag_stays_down_until_time_is_added():
    clock = Clock(10, 10).start(LIGHT, 0)
    assert (clock.flagged(21.9), clock.flagged(22)) == (None, LIGHT)
    clock = clock.press(LIGHT, 30).resume(31)
    assert (clock.flagged(99), clock.running, clock.bank(DARK, 99)) == (LIGHT, False, 10)
    assert clock.adjust(LIGHT, 30, 99).resume(100).bank(LIGHT, 110) == 20


def test_nobody_loses_time_between_games():
    clock = Clock(60, 60).start(DARK, 0).stop(20).resume(30)
    assert (clock.turn, clock.bank(LIGHT, 500), clock.bank(DARK, 500)) == (None, 60, 52)
