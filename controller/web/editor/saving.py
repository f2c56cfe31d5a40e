"""Takes an edit to whoever writes the match: this program's table, another program's, or the journal itself."""

import json
from contextlib import suppress
from typing import get_args

from fastapi.exceptions import RequestValidationError

from controller.feedback.language import N_, Language
from controller.feedback.view import Role
from controller.feedback.wording import refusal_text
from controller.library.handover import MatchInUse, MatchLock
from controller.library.journal import Journal
from controller.match.edits import edit
from controller.match.orders import Correction, Edit, Objection, Redo, Refused
from controller.table.loop import Loop
from controller.table.snapshot import Snapshot
from controller.web.forms import Message, by_name, read_order

LOOK_EVERY_S = 0.25
"""How often a table looks for edits that `review` has handed over."""

EDITS: dict[str, type[Edit]] = by_name(*get_args(Correction), Redo)
"""What the editor's page may ask for."""
_REFUSALS: dict[str, Objection] = {str(reason): reason for reason in Objection}
_TROUBLES = {
    "damaged": N_("Part of this match cannot be read, so it cannot be corrected."),
    "unsaved": N_("The disk is full or faulty. The correction is not saved yet."),
    "in-use": N_("Another gammoneye is still writing this match. Try again when it has finished."),
}


def save_edit(journal: Journal, loop: Loop | None, number: int, message: Message, lang: Language) -> str:
    """Why the edit was not saved, in words. Empty if it was."""
    order = read_order(message, EDITS)
    if loop and loop.snapshot.match_id == number:
        answer = _at_table(loop, order)
    else:
        try:
            request = json.dumps(message)
            answer = MatchLock(journal.path, number).submit(request, lambda _: _in_journal(journal, number, order))
        except MatchInUse:
            answer = "in-use"
    if answer in _REFUSALS:
        return refusal_text(lang, _REFUSALS[answer])
    return answer and lang.gettext(_TROUBLES.get(answer, _TROUBLES["in-use"]))


def take_handed_edits(journal: Journal, loop: Loop) -> None:
    """Has a table obey the edits that other programs make to its match, for as long as it runs."""

    def obey(request: str) -> str:
        with suppress(RequestValidationError, ValueError, TypeError):
            return _at_table(loop, read_order(json.loads(request), EDITS))
        return "in-use"

    def look(snapshot: Snapshot) -> float:
        if snapshot.match_id:
            MatchLock(journal.path, snapshot.match_id).serve(obey)
        return LOOK_EVERY_S

    loop.watch(look)


def _at_table(loop: Loop, order: Edit) -> str:
    try:
        loop.submit(order, Role.DIRECTOR).result()
    except Refused as refused:
        return refused.objection
    return ""


def _in_journal(journal: Journal, number: int, order: Edit) -> str:
    match = journal.match(number)
    if match is None or match.damaged:
        return "damaged"
    try:
        journal.append(number, edit(match.state, order, max(event.t for event in match.events)))
    except Refused as refused:
        return refused.objection
    return "unsaved" if journal.trouble else ""
