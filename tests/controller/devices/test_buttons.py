from controller.devices.buttons import Presses
from controller.feedback.buttons import Button


def presses_of(button, *edges):
    """Each edge is a time and one of pushed, held and released."""
    seen, now = [], 0.0
    presses = Presses(button, lambda _, held: seen.append((now, held)), lambda: now)
    for now, edge in edges:  # noqa: B007
        getattr(presses, edge)()
    return seen


def test_a_turn_button_counts_on_the_way_down_and_once_however_it_bounces():
    edges = [
        (1, "pushed"),
        (1.03, "released"),
        (1.06, "pushed"),
        (1.5, "released"),
        (1.55, "pushed"),
        (1.6, "released"),
    ]
    assert presses_of(Button.TOP, *edges, (2, "pushed")) == [(1, False), (2, False)]


def test_a_long_press_of_the_menu_is_not_also_a_short_one():
    edges = [(1, "pushed"), (1.1, "released"), (2, "pushed"), (3, "held"), (4, "released")]
    assert presses_of(Button.MENU, *edges) == [(1.1, False), (3, True)]
