"""`gammoneye plays`: the legal plays of a position."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from controller.cli.positions import given_position, is_position_file
from controller.cli.refusal import Refusal
from controller.formats import FormatError, Situation, diagram, write_xgid
from controller.formats.files import MOST_BYTES, decode
from controller.formats.ids import is_xgid, read_id, split_ids
from controller.formats.xgid import write_board
from controller.rules import Play, legal_plays, notation


def command(
    xgid: Annotated[
        str, typer.Argument(help="An XGID, a GNU Backgammon ID or an .xgp file, with dice; - reads an ID a line.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each position.")] = False,
) -> None:
    """List the legal plays of a position."""
    for where, text in _standard_input() if xgid == "-" else [("", xgid.strip())]:
        try:
            situation = read_id(text) if where else given_position(text)
        except FormatError as error:
            raise Refusal(f"{where}{error}") from None
        if situation.roll is None:
            raise Refusal(
                f"{where}{write_xgid(situation)} has no dice. Put a roll such as 31 in the fifth field of the XGID."
            )
        plays = [] if situation.position.winner else legal_plays(situation.position, situation.turn, situation.roll)
        ordered = sorted(plays, key=lambda play: sorted(play.moves, reverse=True), reverse=True)
        if as_json:
            listed = [{"notation": notation(play.moves), "board": write_board(play.after)} for play in ordered]
            as_given = is_xgid(text) and len(text.split()) == 1 and not is_position_file(text)
            print(json.dumps({"xgid": text if as_given else write_xgid(situation), "plays": listed}), flush=True)
        else:
            _describe(situation, ordered)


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


def _describe(situation: Situation, plays: list[Play]) -> None:
    print(diagram(situation), end="\n\n")
    print({0: "No legal play.", 1: "1 legal play:"}.get(len(plays), f"{len(plays)} legal plays:"))
    for play in plays:
        print(f"  {notation(play.moves)}")
