"""The table's own controls: what each button means, the open menu, and the passing notice."""

from collections.abc import Callable

from controller.feedback.buttons import Button
from controller.feedback.view import Notice, View
from controller.match.orders import EndTurn, Undo
from controller.rules import Side
from controller.table import orders
from controller.table.buttons.menu import Menu

NOTICE_S = 6.0
"""How long a notice stays: enough to look up from the board and read two lines."""
MENU_S = 30.0
"""A menu that was opened by accident must not hide the game for ever."""


class Panel:
    def __init__(self, now: float) -> None:
        self.menu: Menu | None = None
        self.notice: Notice | None = None
        self._in_view = orders.InView("", 0)
        self._now = self._menu_closes = self._notice_ends = now

    def tick(self, now: float) -> None:
        self._now = now
        if now >= self._menu_closes:
            self.menu = None
        if now >= self._notice_ends:
            self.notice = None

    def show(self, notice: Notice) -> None:
        self.notice, self._notice_ends = notice, self._now + NOTICE_S

    def press(self, press: orders.Press, view: View, main_menu: Callable[[], Menu]) -> orders.Order | None:
        """The order that the press amounts to, if any."""
        self._menu_closes, self.notice = self._now + MENU_S, None
        if self.menu:
            self.menu, order = self.menu.press(press.button)
            return order and orders.Considered(order, self._in_view)
        match press.button:
            case Button.MENU if press.held:
                return orders.CallDirector() if view.tournament else orders.Hint()
            case Button.MENU:
                self.menu, self._in_view = main_menu(), orders.InView(view.sitting, view.state.revision)
                return None
            case Button.UNDO if view.tournament:
                return orders.Resume() if view.paused or view.clock_held else orders.Pause()
            case Button.UNDO:
                return Undo()
            case _ if view.coaching.blunder:
                return orders.KeepPlay()
            case _:
                return EndTurn(next(s for s in Side if view.sits_on_top(s) == (press.button is Button.TOP)))
