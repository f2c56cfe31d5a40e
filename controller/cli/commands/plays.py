"""`gammoneye plays`: the legal plays of a position."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from controller.cli.answers import AnalysisOption, answer
from controller.cli.positions import given_position, is_position_file
from controller.cli.refusal import Refusal
from controller.engine.engine import Engine
from controller.formats import FormatError, diagram, write_xgid
from controller.formats.files import MOST_BYTES, decode
from controller.formats.ids import is_xgid, read_id, split_ids


def command(
    xgid: Annotated[
        str, typer.Argument(help="An XGID, a GNU Backgammon ID or an .xgp file, with dice; - reads an ID a line.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each position.")] = False,
    analysis: AnalysisOption = False,
) -> None:
    """List the legal plays of a position."""
    with Engine() as engine:
        for where, text in _standard_input() if xgid == "-" else [("", xgid.strip())]:
            try:
                situation = read_id(text) if where else given_position(text)
            except FormatError as error:
                raise Refusal(f"{where}{error}") from None
            if situation.roll is None and not analysis:
                advice = "Put a roll such as 31 in the fifth field of the XGID, or add --analysis for the cube."
                raise Refusal(f"{where}{write_xgid(situation)} has no dice. {advice}")
            answered = answer(situation, engine if analysis else None, where)
            if as_json:
                as_given = is_xgid(text) and len(text.split()) == 1 and not is_position_file(text)
                print(json.dumps({"xgid": text if as_given else write_xgid(situation), **answered.data}), flush=True)
            else:
                print(diagram(situation), "", *answered.lines, sep="\n")


def _standard_input() -> Iterator[tuple[str, str]]:
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise Refusal(f"standard input is over {MOST_BYTES // 10**6} MB. Give the positions in smaller lots.")
    if not data.strip():
        raise Refusal("standard input is empty. Give one XGID a line.")
    try:
        text = decode(data).text
    except FormatError as error:
        raise Refusal(f"standard input: {error}.") from None
    for number, line in split_ids(text):
        yield f"standard input, line {number}: ", line
