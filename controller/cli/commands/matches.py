"""`gammoneye matches`: what the journal holds."""

import json
import sys
from dataclasses import asdict
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from controller.cli.consoles import messages
from controller.cli.refusal import Refusal
from controller.cli.stored import stored_matches
from controller.feedback.alerts import count_unsure
from controller.formats.writing import one_line
from controller.library.journal import Journal, StoredMatch
from controller.library.paths import find_paths
from controller.match.transcript import as_record
from controller.record.evidence import EvidencePictures
from controller.rules import Side

AT_A_TABLE = "table"
"""The source of a match that was neither transcribed nor imported."""
UNCUT_WIDTH = 1000
"""In a pipe or a file there is no screen to fit, and no name is folded."""


def command(
    most: Annotated[int, typer.Option(min=1, help="How many of the newest matches to list.")] = 50,
    delete: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Delete a match and its pictures for good. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """List the stored matches, the newest last, or delete some."""
    with stored_matches() as journal:
        if delete:
            _delete(journal, delete, ask=sys.stdin.isatty() and not yes)
            return
        newest = journal.matches(most + 1)
    rows = [_summary(match) for match in reversed(newest[:most])]
    if as_json:
        print(json.dumps(rows))
    elif rows:
        Console(width=None if sys.stdout.isatty() else UNCUT_WIDTH).print(_table(rows))
    else:
        messages.print(f"No matches are stored in {journal.path}. `gammoneye play` and `transcribe` add them.")
    for match in newest[:most]:
        if not match.dated:
            messages.print(f"The date of match {match.number} is garbled in {journal.path}. Its play is whole.")
    if len(newest) > most:
        messages.print(f"These are the newest {most}; --most lists more.")


def _delete(journal: Journal, numbers: list[int], *, ask: bool) -> None:
    """A wrong ID deletes none of them."""
    found = {number: journal.match(number) for number in numbers}
    if missing := [number for number, match in found.items() if match is None]:
        raise Refusal(f"{journal.path} holds no match {missing[0]}. `gammoneye matches` lists what it holds.")
    if ask:
        messages.print(_table([_summary(match) for match in found.values() if match]), soft_wrap=False)
        typer.confirm("Delete for good, with the pictures?", abort=True, err=True)
    for number in found:
        journal.delete(number)
        EvidencePictures(find_paths().evidence).delete(number)
        messages.print(f"Deleted match {number}.")


def _summary(match: StoredMatch) -> dict[str, Any]:
    state = match.state
    ended = ("forfeited" if state.winner else "abandoned") if state.closed else "finished" if state.over else "open"
    return {
        "id": match.number,
        "started": match.started.isoformat() if match.dated else None,
        "names": {side: state.name(side) for side in Side},
        "length": state.match.terms.length,
        "score": state.match.capped_score._asdict(),
        "games": len(as_record(state).games),
        "winner": state.winner,
        "state": "damaged" if match.damaged else ended,
        "source": state.recording or AT_A_TABLE,
        "files": [source.path for source in state.sources],
        "unsure": count_unsure(state),
        "details": asdict(state.details),
    }


def _table(rows: list[dict[str, Any]]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in ("ID", "Played", "Light", "Dark", "Score", "To", "Games", "State", "Unsure", "Source"):
        is_name = heading in ("Light", "Dark", "Source")
        table.add_column(heading, overflow="fold", no_wrap=not is_name)
    for row in rows:
        names, score = row["names"].values(), "{light}-{dark}".format_map(row["score"])
        day = row["details"]["date"] or (row["started"][:10] if row["started"] and row["source"] == AT_A_TABLE else "-")
        source = row["source"] + (f" +{len(row['files']) - 1}" if row["files"][1:] else "")
        length, unsure = row["length"] or "-", row["unsure"] or "-"
        cells = (row["id"], day, *names, score, length, row["games"], row["state"], unsure, source)
        table.add_row(*(Text(one_line(str(cell))) for cell in cells))
    return table
