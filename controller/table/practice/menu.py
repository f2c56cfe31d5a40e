"""Practice in the button menu."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from controller.feedback.exercise import Exercise
from controller.feedback.view import View
from controller.library.journal import JournalError
from controller.match.orders import Double, Drop, EndTurn, Take
from controller.progress.players import player_names
from controller.progress.store import ProgressError, ProgressStore
from controller.referee.progress import Phase
from controller.table import orders
from controller.table.buttons.menu import Item, Menu
from controller.table.practice.orders import NextPosition, Practise, StopPractice, TryAgain

MOST_PLAYERS = 12
"""The menu lists so many of those who played last. The others start from their own page."""
LONGEST_LABEL = 18


def with_practice(main: Menu, view: View, store: ProgressStore | None) -> Menu:
    """The main menu with a way into practice, or during practice the menu that takes its place."""
    _ = view.language.gettext
    if exercise := view.coaching.exercise:
        return Menu(_("Practice"), _while_practising(view, exercise))
    if store is None or view.tournament:
        return main
    at = next((at for at, item in enumerate(main.items) if item.label == _("Coach")), len(main.items))
    return replace(
        main, items=(*main.items[:at], Item(_("Practise"), partial(_players, view, store)), *main.items[at:])
    )


def _players(view: View, store: ProgressStore) -> Menu:
    _ = view.language.gettext
    names: list[str] = []
    with suppress(ProgressError, JournalError):
        names = list(player_names(store.matches()))[:MOST_PLAYERS]
    items = tuple(Item(name[:LONGEST_LABEL], Practise(name)) for name in names)
    return Menu(_("Who practises?"), items or (Item(_("No match yet"), None),))


def _while_practising(view: View, exercise: Exercise) -> tuple[Item, ...]:
    _ = view.language.gettext
    items = [Item(_("Resume"), orders.Resume())] if view.paused else []
    if not exercise.answered and view.progress.phase is Phase.DOUBLED:
        items += [Item(_("Take"), Take()), Item(_("Drop"), Drop())]
    elif not exercise.answered and view.progress.phase is Phase.ROLL:
        items += [Item(_("Double"), Double()), Item(_("No double"), EndTurn())]
    items.append(Item(_("Next position"), NextPosition()))
    if exercise.answered:
        items.append(Item(_("Try again"), TryAgain()))
    return (*items, Item(_("Stop practising"), StopPractice()))
