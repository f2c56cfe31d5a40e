"""Practice on the screen: a position from a player's own blunders, a tapped answer, and the verdict."""

import asyncio
import time
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from controller.engine.errors import EngineError
from controller.feedback import wording
from controller.feedback.exercise import Choice
from controller.formats import Situation
from controller.library.names import player_key
from controller.match.fields import LONGEST_XGID, CheckedPosition
from controller.match.orders import Objection
from controller.match.transcript import Json
from controller.progress.players import PlayerProgress, fresh_progress
from controller.progress.repetition import Flashcard, cards_for, next_card, played_by
from controller.progress.store import PracticeTry
from controller.rules import CubeAction, Side, find_play, moved, partial_plays
from controller.table.practice.orders import LONGEST_PLAYER
from controller.web.forms import Form
from controller.web.house import House, require_student
from controller.web.position.advice_json import advice_json, diagram_json, mark
from controller.web.progress.routes import Text, turn_link
from controller.web.serving.visitors import Door

MOST_REMEMBERED = 100
"""Positions of one sitting that a page names as seen."""
Xgid = Annotated[str, Field(max_length=LONGEST_XGID)]


class Sitting(Form):
    player: Annotated[str, Field(max_length=LONGEST_PLAYER)]
    xgid: Xgid = ""
    """The XGID of one position. An empty one asks for the next that is due."""


class Asking(Sitting):
    shown: Annotated[tuple[Xgid, ...], Field(max_length=MOST_REMEMBERED)] = ()


class Answer(Sitting):
    """The board after a play, or a cube action, or neither for a roll without a double."""

    after: CheckedPosition | None = None
    cube: CubeAction | None = None
    first_try: bool = True


def practice_routes(house: House, door: Door) -> APIRouter:
    """The player always has the light checkers."""
    router, store = APIRouter(prefix="/practise"), house.progress

    def cards_of(request: Request, sitting: Sitting) -> tuple[PlayerProgress, dict[str, Flashcard]]:
        require_student(door, request)
        progress = fresh_progress(store, sitting.player)
        cards = cards_for(progress.blunders, store.attempts(player_key(sitting.player))) if progress else {}
        if progress is None or (sitting.xgid and sitting.xgid not in cards):
            raise HTTPException(404, wording.refusal_text(door.language(request), Objection.NOTHING_TO_PRACTISE))
        return progress, cards

    @router.get("")
    def page(request: Request, player: Text = "") -> Response:
        if door.admits(request, door.keeper):
            require_student(door, request)
        return door.page(request, "practise.html", door.keeper, player=player)

    @router.post("/card")
    def card(request: Request, asking: Asking) -> Json | None:
        """Nothing in it tells what was played or what is best. Null when no position is due."""
        _, cards = cards_of(request, asking)
        now = time.time()
        if (card := cards.get(asking.xgid) or next_card(cards.values(), asking.shown, None, Side.LIGHT, now)) is None:
            return None
        situation = played_by(Side.LIGHT, card.situation)
        return {
            "xgid": card.xgid,
            "board": diagram_json(situation),
            "terms_words": wording.terms_text(door.language(request), situation.match),
            "score": None if situation.match.terms.money else situation.match.score,
            "opponent": card.opponent,
            "pips": [situation.position.pips(side) for side in Side],
            "stages": _stages_json(situation),
            "due": sum(each.due <= now for each in cards.values()),
        }

    @router.post("/answer")
    async def verdict(request: Request, answer: Answer) -> Json:
        progress, cards = await asyncio.to_thread(cards_of, request, answer)
        lang, card = door.language(request), cards.get(answer.xgid)
        situation = card and played_by(Side.LIGHT, card.situation)
        if not situation or not _answers(situation, chosen := _choice(situation, answer)):
            raise HTTPException(422, lang.gettext("That is no answer to this position."))
        try:
            advice = await asyncio.wrap_future(house.engine.advice(situation, answer.after))
        except EngineError as error:
            raise HTTPException(409, error.said_in(lang)) from None
        solution = advice.solution(chosen)
        if answer.first_try:
            attempt = PracticeTry(answer.xgid, time.time(), solution.right)
            await asyncio.to_thread(store.keep_attempt, player_key(answer.player), attempt)
        blunder = next(each for each in progress.blunders if each.xgid == answer.xgid)
        return {
            "right": solution.right,
            "loss": round(solution.loss, 3),
            "mark": mark(solution.loss),
            "best": wording.choice_text(lang, solution.best),
            "in_the_match": wording.choice_text(lang, blunder.blunder.chosen),
            "link": turn_link(blunder),
            "advice": advice_json(lang, advice, chosen),
        }

    return router


def _choice(situation: Situation, answer: Answer) -> Choice:
    if situation.roll and answer.after:
        return find_play(situation.position, situation.turn, situation.roll, answer.after)
    return answer.cube


def _answers(situation: Situation, chosen: Choice) -> bool:
    if situation.roll:
        return not isinstance(chosen, CubeAction | None)
    return chosen in ((CubeAction.TAKE, CubeAction.DROP) if situation.doubled else (None, CubeAction.DOUBLE))


def _stages_json(situation: Situation) -> list[Json] | None:
    """Every board on the way to a legal play, the untouched one first, with the moves to the others by their places."""
    if situation.roll is None:
        return None
    stages = partial_plays(situation.position, situation.turn, situation.roll)
    boards = sorted(stages, key=lambda board: board != situation.position)
    places = {board: place for place, board in enumerate(boards)}
    return [
        {
            "complete": stages[board].complete,
            "moves": [
                (*move, places[moved(board, situation.turn, [move])]) for move in sorted(stages[board].next_moves)
            ],
        }
        for board in boards
    ]
