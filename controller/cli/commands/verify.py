"""`gammoneye verify`: replay a match file against the rules."""

import json
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.refusal import EXIT_FAULT_FOUND, Refusal
from controller.feedback.findings import finding_lines, finding_text
from controller.feedback.language import language
from controller.formats import Finding, FormatError, Replay, read_match
from controller.formats.writing import one_line


def command(
    file: Annotated[Path, typer.Argument(help="A .mat, .sgf or .xg file, or a FIBS listing.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Check every play, cube action and score in a match file."""
    try:
        replay = read_match(file)
    except FormatError as error:
        raise Refusal(str(error)) from None
    print(json.dumps(_as_json(replay)) if as_json else _as_text(replay))
    if replay.illegal:
        raise typer.Exit(EXIT_FAULT_FOUND)


def _as_json(replay: Replay) -> dict[str, object]:
    return {
        "length": replay.record.terms.length,
        "games": len(replay.record.games),
        "score": replay.score,
        "illegal": [_finding_json(found) for found in replay.illegal],
        "warnings": replay.warnings,
    }


def _finding_json(found: Finding) -> dict[str, object]:
    turn = {"turn": found.turn} if found.line is None else {}
    return {"game": found.game, "line": found.line, **turn, "reason": finding_text(language(), found)}


def _as_text(replay: Replay) -> str:
    record, games = replay.record, len(replay.record.games)
    kind = "Money session" if record.terms.money else f"Match to {record.terms.length}"
    score = f"{record.light} {replay.score.light}, {record.dark} {replay.score.dark}"
    lines = [f"{kind}, {games} game{'s' * (games != 1)}: {score}"]
    lines += finding_lines(language(), replay)
    if not replay.illegal:
        lines.append("Nothing illegal was found." if replay.warnings else "Every play, cube action and score is legal.")
    return "\n".join(map(one_line, lines))
