"""A position and the advice about it, as every page shows them."""

from controller.feedback.advice import BLUNDER, SMALLEST_MISTAKE, Advice, Chances, CubeAdvice
from controller.feedback.exercise import Choice
from controller.feedback.language import Language
from controller.formats import Situation
from controller.match.transcript import Json, position_json, roll_json
from controller.rules import Cube, Play, notation


def cube_json(cube: Cube, *, offered: bool) -> Json:
    """The cube as the pages draw it: while it is on offer, with the doubled number up."""
    return {"value": cube.value << offered, "owner": cube.owner, "offered": offered}


def cube_in(situation: Situation) -> Json | None:
    """The situation's cube, or None in a game without one."""
    match = situation.match
    return cube_json(match.cube, offered=situation.doubled) if match.terms.cube and not match.crawford else None


def diagram_json(situation: Situation) -> Json:
    """What the pages' `drawPosition` takes."""
    facts = {"turn": situation.turn, "dice": roll_json(situation.roll), "cube": cube_in(situation)}
    return position_json(situation.position) | facts


def mark(loss: float) -> str | None:
    return "blunder" if loss >= BLUNDER else "error" if loss >= SMALLEST_MISTAKE else None


def advice_json(lang: Language, advice: Advice, chosen: Choice = None) -> Json:
    plays = [
        {
            "words": notation(each.play.moves),
            "moves": each.play.moves,
            "equity": round(each.equity, 3),
            "loss": round(loss := max(0.0, advice.plays[0].equity - each.equity), 3),
            "mark": mark(loss),
            "chances": _chances_json(each.chances),
            "rough": each.rough,
            "chosen": isinstance(chosen, Play) and each.play.after == chosen.after,
        }
        for each in advice.plays
    ]
    return {"plays": plays, "cube": advice.cube and _cube_advice_json(lang, advice.cube)}


def _cube_advice_json(lang: Language, cube: CubeAdvice) -> Json:
    """`best` is the place among the equities of what both players should do."""
    return {
        "words": lang.gettext(cube.action) if cube.may_double else None,
        "equities": [round(equity, 3) for equity in (cube.no_double, cube.take, cube.drop)],
        "best": int(cube.should_double) if cube.should_take else 0 if cube.too_good else 2,
        "chances": cube.chances and _chances_json(cube.chances),
    }


def _chances_json(chances: Chances) -> list[float]:
    shares = (chances.win, chances.win_gammon, chances.win_backgammon, chances.lose_gammon, chances.lose_backgammon)
    return [round(share, 3) for share in shares]
