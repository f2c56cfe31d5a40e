"""The one door through which a person changes the record, at a table or in a stored match."""

from controller.match import events as ev
from controller.match import orders
from controller.match.corrections import correct
from controller.match.rulings import closed, rule
from controller.match.state import MatchState
from controller.match.undo import redo, undo
from controller.rules import Position


def edit(state: MatchState, order: orders.Edit, t: float, misplay: Position | None = None) -> list[ev.Event]:
    """The events that make the edit. Raises Refused. `misplay` is as for `rule`."""
    if isinstance(order, orders.Correction):
        return correct(state, order, t)
    match order:
        case orders.Rule():
            return rule(state, order, t, misplay)
        case orders.Undo():
            return [undo(state, t)]
        case orders.Redo():
            return [redo(state, t)]
        case orders.Abandon():
            return [closed(state, None, t)]
