"""Takes an edit to whoever writes the match: this program's table, another program's, or the journal itself."""

import json
import secrets
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import get_args
from urllib.parse import urlsplit

from fastapi import APIRouter, Response

from controller.feedback.language import N_, Language
from controller.feedback.view import Role
from controller.feedback.wording import refusal_text
from controller.library.journal import Journal
from controller.library.match_lock import MatchLock
from controller.match.edits import edit
from controller.match.orders import Correction, Edit, Objection, Redo, Refused
from controller.table.loop import Loop
from controller.web.forms import Message, by_name, read_order

EDITS: dict[str, type[Edit]] = by_name(*get_args(Correction), Redo)
"""The orders that the editor's page may send."""
HANDED = "edits"
"""The path on a table's site at which it takes the edits of other programs."""
ANSWER_S = 5.0
"""How long an edit waits for the program that holds its match."""
_REFUSALS: dict[str, Objection] = {str(reason): reason for reason in Objection}
_TROUBLES = {
    "damaged": N_("Part of this match cannot be read, so it cannot be corrected."),
    "unsaved": N_("The disk is full or faulty. The correction is not saved yet."),
    "in-use": N_("Another gammoneye is still writing this match. Try again when it has finished."),
}


def save_edit(journal: Journal, loop: Loop | None, number: int, message: Message, lang: Language) -> str:
    """Saves an edit. Gives the reason in words if it cannot, and otherwise an empty text."""
    order, lock = read_order(message, EDITS), MatchLock(journal.path, number)
    if loop and loop.snapshot.match_id == number:
        answer = _at_table(loop, order)
    elif not lock.acquire() and (address := lock.holders_address()):
        answer = _handed_to(address, number, message)
    else:
        try:
            answer = _in_journal(journal, number, order) if lock.acquire(ANSWER_S) else "in-use"
        finally:
            lock.release()
    if answer in _REFUSALS:
        return refusal_text(lang, _REFUSALS[answer])
    return answer and lang.gettext(_TROUBLES.get(answer, _TROUBLES["in-use"]))


def handed_edit_routes(loop: Loop, secret: str) -> APIRouter:
    """Has a table obey the edits that another program, such as `review`, makes to the match on it."""
    router = APIRouter()

    @router.post(f"/{HANDED}/{{shown}}/{{number}}")
    def handed(shown: str, number: int, message: Message) -> Response:
        if not secrets.compare_digest(shown.encode(), secret.encode()) or loop.snapshot.match_id != number:
            return Response(status_code=404)
        return Response(_at_table(loop, read_order(message, EDITS)))

    return router


def _handed_to(address: str, number: int, message: Message) -> str:
    url = urlsplit(address)
    try:
        with closing(HTTPConnection(url.netloc, timeout=ANSWER_S)) as table:
            table.request("POST", f"{url.path}/{number}", json.dumps(message), {"Content-Type": "application/json"})
            answer = table.getresponse()
            return answer.read().decode() if answer.status == 200 else "in-use"
    except (OSError, HTTPException):
        return "in-use"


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
