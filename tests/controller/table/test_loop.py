import threading
from contextlib import contextmanager
from queue import Queue

import pytest

from controller.feedback.lights import Fixture
from controller.feedback.view import Role, Trouble
from controller.match.orders import Objection, Refused
from controller.table import orders
from controller.table.loop import FAILING_S, MOST_WAITING, Loop
from controller.table.outputs import attach
from controller.table.table import Table
from tests.controller.table.players import BLANK, SceneTracker
from vision.frame import Frame

LIMIT_S = 30


@pytest.fixture
def loop():
    return Loop(Table(tracker=SceneTracker()), now=lambda: 0.0)


@contextmanager
def running(loop):
    thread = threading.Thread(target=loop.run)
    thread.start()
    try:
        yield
    finally:
        loop.stop()
        thread.join()


def test_an_orders_future_is_done_when_its_effect_shows_or_holds_the_refusal(loop):
    with running(loop):
        loop.submit(orders.Mute()).result(LIMIT_S)
        assert loop.snapshot.view().muted
        assert loop.submit(orders.Mute(), Role.SPECTATOR).exception(LIMIT_S).objection is Objection.WATCHING_ONLY
    with pytest.raises(Refused):
        loop.submit(orders.Mute()).result(LIMIT_S)


def test_a_stuck_output_delays_nothing_and_then_gets_the_newest(loop):
    release, shown = threading.Event(), Queue()

    def stuck(snapshot):
        shown.put(snapshot)
        release.wait(LIMIT_S)

    loop.watch(stuck)
    with running(loop):
        shown.get(timeout=LIMIT_S)
        for number in range(20):
            loop.submit(orders.ShowLink(str(number))).result(LIMIT_S)
        release.set()
        assert shown.get(timeout=LIMIT_S).view().link == "19"


def test_an_output_that_fails_is_tried_again(loop, caplog):
    shown = Queue()

    def output(snapshot):
        shown.put(snapshot.view().muted)
        raise OSError("unplugged")

    loop.watch(output)
    with running(loop):
        assert shown.get(timeout=LIMIT_S) is False
        loop.submit(orders.Mute())
        assert shown.get(timeout=LIMIT_S) is True
    caplog.clear()


def test_only_the_newest_frame_waits(loop):
    frames = [Frame(-t, BLANK) for t in (3, 2, 1)]
    looked = []
    loop.table = Table(tracker=type("BoardTracker", (SceneTracker,), {"look": lambda _, frame: looked.append(frame)})())
    for frame in frames:
        loop.offer(frame)
    done = loop.submit(orders.Mute())
    with running(loop):
        done.result(LIMIT_S)
    assert looked == frames[-1:]


def test_a_flood_of_orders_is_refused(loop):
    futures = [loop.submit(orders.Mute()) for _ in range(MOST_WAITING + 1)]
    assert futures[-1].exception(0).objection is Objection.BUSY and not futures[-2].done()


def test_lamps_flash_with_no_new_snapshot(loop):
    shown = Queue()
    loop.table.obey(orders.ReportCamera(Trouble.CAMERA_DEAD))
    loop = Loop(loop.table, now=lambda: 0.0)
    attach(loop, lamps=type("Lamps", (), {"show": staticmethod(shown.put)}))
    with running(loop):
        assert [Fixture.FAULT in shown.get(timeout=LIMIT_S) for _ in range(3)] == [True, False, True]


def failing_loop(fails):
    def look(_, frame):
        if fails(frame):
            raise ZeroDivisionError

    return Loop(Table(tracker=type("Failing", (SceneTracker,), {"look": look})()), now=lambda: 1000.0)


def test_an_error_in_one_frame_is_logged_and_the_table_goes_on(caplog):
    loop = failing_loop(lambda frame: frame.t == 1)
    with running(loop):
        for t in (1, 2):
            loop.offer(Frame(t, BLANK))
            loop.submit(orders.Mute()).result(LIMIT_S)
    assert loop.table.frame.t == 2 and caplog.text.count("raise ZeroDivisionError") == 1
    caplog.clear()


def test_a_table_that_can_read_no_frame_at_all_does_not_pretend_to_watch(caplog):
    loop = failing_loop(lambda frame: True)
    times = iter(range(1, 100))
    loop.offer(Frame(0, BLANK))
    with pytest.raises(ZeroDivisionError):
        loop.run(lambda: loop.offer(Frame(next(times), BLANK)))
    assert next(times) == FAILING_S + 2
    caplog.clear()
