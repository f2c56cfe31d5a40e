"""Finds out whether an order would end the match, so that a director can be asked first."""

from controller.feedback import wording
from controller.feedback.language import Language
from controller.feedback.view import Role
from controller.match.orders import RefereeOrder, Refused
from controller.referee.referee import Referee
from controller.table.orders import Order
from controller.table.snapshot import Snapshot


def ending_text(lang: Language, snapshot: Snapshot, order: Order) -> str:
    """Who would win, if the order would end the match or change its winner. It is tried on a copy of the record."""
    if not isinstance(order, RefereeOrder):
        return ""
    view, trial = snapshot.view(Role.DIRECTOR), Referee(snapshot.events, snapshot.settings.options)
    try:
        trial.obey(order, snapshot.events[-1].t)
    except Refused:
        return ""
    before, after = view.state, trial.state
    if not after.over or (before.over and before.winner is after.winner):
        return ""
    text = wording.result_text(lang, after)
    if after.winner and view.clock and view.clock.flagged is after.winner:
        return f"{text} {lang.gettext('{name} is out of time.', name=after.name(after.winner))}"
    return text
