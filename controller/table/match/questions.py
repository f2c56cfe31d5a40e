"""What a director is asked before an order that ends a match, opens one again or takes turns back."""

from typing import NamedTuple

from controller.feedback import wording
from controller.feedback.language import Language
from controller.feedback.view import Role, View
from controller.match.events import Ruling
from controller.match.orders import AcceptBoard, RefereeOrder, Refused, Rule, SetPosition
from controller.match.state import MatchState
from controller.referee.referee import Referee
from controller.table.orders import Considered, InView, Order
from controller.table.snapshot import Snapshot


class Question(NamedTuple):
    title: str
    words: str
    """What would follow from the order."""
    confirm: str
    """The label of the button that says yes."""


def question_for(lang: Language, snapshot: Snapshot, order: Order) -> Question | None:
    """Tries an order on a copy of the record. Gives None if it needs no second thought, or would be refused."""
    _ = lang.gettext
    view = snapshot.view(Role.DIRECTOR)
    if (after := _tried(snapshot, view, order)) is None:
        return None
    before = view.state
    if after.over and not (before.over and before.winner is after.winner):
        words = [wording.result_text(lang, after)]
        if after.winner and view.clock and view.clock.flagged is after.winner:
            words.append(_("{name} is out of time.", name=after.name(after.winner)))
        return Question(_("End the match?"), " ".join(words), _("End the match"))
    light, dark = after.match.capped_score
    score = _("Play goes on at {score}.", score=f"{after.light} {light}, {after.dark} {dark}")
    lost = _count_entries(before) - _count_entries(after)
    turns = lang.ngettext("{n} turn is taken back.", "{n} turns are taken back.", lost) if lost > 0 else ""
    if before.over and not after.over:
        words = [_("This result is withdrawn: {result}", result=wording.result_text(lang, before)), turns, score]
        return Question(_("Reopen the match?"), " ".join(filter(None, words)), _("Reopen the match"))
    rulings = after.rulings[len(before.rulings) :]
    if turns and rulings and rulings[0].ruling is Ruling.REWIND:
        return Question(_("Go back?"), f"{turns} {score}", _("Go back"))
    return None


def _tried(snapshot: Snapshot, view: View, order: Order) -> MatchState | None:
    try:
        if isinstance(order, Considered):
            order = order.meant(InView(view.sitting, view.state.revision))
        if isinstance(order, AcceptBoard) and view.progress.board:  # The copy has no camera.
            order = Rule(Ruling.STANDS) if view.state.open_illegal else SetPosition(view.progress.board)
        if not isinstance(order, RefereeOrder):
            return None
        trial = Referee(snapshot.events, snapshot.settings.options)
        trial.obey(order, snapshot.events[-1].t)
    except Refused:
        return None
    return trial.state


def _count_entries(state: MatchState) -> int:
    return sum(len(game.entries) for game in state.games)
