"""What a person is told before an edit is saved that the rules forbid."""

from collections.abc import Iterator
from functools import reduce

from controller.feedback import wording
from controller.feedback.conflicts import conflict_text, overrun_text, result_conflict_text
from controller.feedback.faults import fault_text
from controller.feedback.language import Language
from controller.match import orders
from controller.match.edits import edit
from controller.match.state import Game, MatchState, apply
from controller.match.turns import Turn


def warnings(lang: Language, state: MatchState, order: orders.Edit) -> list[str]:
    """What the rules forbid in the turns or the result that an edit would save. Raises Refused."""
    after = reduce(apply, edit(state, order, 0.0), state)
    games = (*after.past, after.game)
    found: list[str] = []
    match order:
        case orders.CorrectTurn():
            found += _entry_warnings(lang, after, games[order.game], order.index)
        case orders.ReplaceEntries():
            for index in range(order.start, order.start + len(order.entries)):
                found += _entry_warnings(lang, after, games[order.game], index)
        case orders.CorrectOutcome():
            found += [result_conflict_text(lang, games[order.game]), _later_games_text(lang, state, after, order.game)]
    if isinstance(order, orders.CorrectOutcome | orders.SetDetails) and not overrun_text(lang, state):
        found.append(overrun_text(lang, after))
    return list(filter(None, found))


def _later_games_text(lang: Language, before: MatchState, after: MatchState, corrected: int) -> str:
    """A warning if a game that has been played would begin at another score, and otherwise an empty text."""
    for number, (was, now) in enumerate(zip(before.games, after.games, strict=False), 1):
        if number > corrected + 1 and was.entries and was.opening.score != now.opening.score:
            old, new = ("{}-{}".format(*game.opening.score) for game in (was, now))
            _ = lang.gettext
            return _("Later games change too: game {n} would begin at {new}, not {old}.", n=number, new=new, old=old)
    return ""


def _entry_warnings(lang: Language, state: MatchState, game: Game, index: int) -> Iterator[str]:
    entry = game.entries[index]
    reasons = [conflict_text(lang, game, index)]
    if isinstance(entry, Turn) and not entry.legal and entry.fault:
        reasons += [lang.gettext("Illegal play."), fault_text(lang, entry.fault)]
    if any(reasons):
        yield f"{wording.entry_text(lang, entry, state)} - {' '.join(filter(None, reasons))}"
