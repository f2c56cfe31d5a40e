"""Moving through a menu with four buttons."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from controller.feedback.buttons import Button
from controller.feedback.view import MenuPage
from controller.table.orders import Order


@dataclass(frozen=True, slots=True)
class Item:
    label: str
    leads_to: Order | Callable[[], Menu] | None
    """An order, a further menu, or nothing but closing this one."""


@dataclass(frozen=True, slots=True)
class Menu:
    """An open menu. Its items are fixed when it opens, so that they never move under the cursor."""

    title: str
    items: tuple[Item, ...]
    cursor: int = 0
    link: str = ""
    parent: Menu | None = None

    @property
    def page(self) -> MenuPage:
        return MenuPage(self.title, tuple(item.label for item in self.items), self.cursor, self.link)

    def press(self, button: Button) -> tuple[Menu | None, Order | None]:
        """The menu afterwards, or None if it closes, and the order that was chosen."""
        if button is Button.UNDO or not self.items:
            return self.parent, None
        if button is not Button.MENU:
            step = -1 if button is Button.TOP else 1
            return replace(self, cursor=(self.cursor + step) % len(self.items)), None
        chosen = self.items[self.cursor].leads_to
        return (replace(chosen(), parent=self), None) if callable(chosen) else (None, chosen)
