"""What `plays` and `read` say about a position: its legal plays, and on request GNU Backgammon's analysis."""

from dataclasses import asdict
from typing import Annotated, Any, NamedTuple

import typer

from controller.cli.refusal import Refusal
from controller.engine.engine import Engine
from controller.engine.errors import EngineError
from controller.feedback.advice import Chances, CubeAdvice, RankedPlay
from controller.formats import Situation
from controller.formats.xgid import write_board
from controller.rules import Play, legal_plays, notation

AnalysisOption = Annotated[
    bool, typer.Option("--analysis", help="Have GNU Backgammon rank the plays, or without dice judge the cube.")
]


class Answer(NamedTuple):
    data: dict[str, Any]
    """Keys for the JSON."""
    lines: list[str]


def answer(situation: Situation, engine: Engine | None, where: str = "") -> Answer:
    """The legal plays, ranked if there is an engine and otherwise in the order of their moves.

    `where` begins the message of a refusal.
    """
    position, roll = situation.position, situation.roll
    plays = legal_plays(position, situation.turn, roll) if roll and not position.winner else ()
    try:
        if engine and roll is None and (cube := engine.advice(situation).result().cube):
            return _cube(cube)
        if engine and plays:
            return _ranked(engine.plays(situation).result())
    except EngineError as error:
        raise Refusal(f"{where}{error}") from None
    ordered = sorted(plays, key=lambda play: sorted(play.moves, reverse=True), reverse=True)
    lines = [f"  {notation(play.moves)}" for play in ordered]
    return Answer({"plays": list(map(_play_json, ordered))}, [_heading(len(plays)), *lines])


def _heading(plays: int) -> str:
    return {0: "No legal play.", 1: "1 legal play:"}.get(plays, f"{plays} legal plays:")


def _play_json(play: Play) -> dict[str, Any]:
    return {"notation": notation(play.moves), "board": write_board(play.after)}


def _chances_json(chances: Chances | None) -> dict[str, float] | None:
    return {name: round(chance, 4) for name, chance in asdict(chances).items()} if chances else None


def _ranked(plays: tuple[RankedPlay, ...]) -> Answer:
    listed, lines = [], [_heading(len(plays))]
    width = max(len(notation(each.play.moves)) for each in plays)
    for each in plays:
        worth = {"equity": round(each.equity, 4), "chances": _chances_json(each.chances), "rough": each.rough}
        listed.append(_play_json(each.play) | worth)
        loss = "" if each is plays[0] else f"({each.equity - plays[0].equity:+.3f})"
        figures = f"{each.equity:+.3f} {loss:8}  wins {each.chances.win:.1%}{'  rough' * each.rough}"
        lines.append(f"  {notation(each.play.moves):{width}}  {figures}")
    return Answer({"plays": listed}, lines)


def _cube(cube: CubeAdvice) -> Answer:
    equities = {"no_double": cube.no_double, "take": cube.take, "drop": cube.drop}
    facts = {"may_double": cube.may_double, "chances": _chances_json(cube.chances)}
    data = {"plays": [], "cube": {name: round(equity, 4) for name, equity in equities.items()} | facts}
    labels = ("No double", "Double, take", "Double, drop") if cube.may_double else ("Equity",)
    lines = [f"  {label:13}{equity:+.3f}" for label, equity in zip(labels, equities.values(), strict=False)]
    return Answer(data, [f"{cube.action}." if cube.may_double else "The player on roll cannot double.", *lines])
