"""`gammoneye export`: write a stored match to a file."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.consoles import messages
from controller.cli.exporting import match_file
from controller.cli.refusal import Refusal
from controller.cli.stored import stored_matches
from controller.library.journal import StoredMatch
from controller.record.export import ExportError, check_output, save
from controller.table.settings_file import SettingsError


def command(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The file to write: .mat, .sgf, .html, .json, or .zip for a bug report."),
    ],
    number: Annotated[int | None, typer.Argument(metavar="[ID]", help="As `gammoneye matches` lists it.")] = None,
    last: Annotated[bool, typer.Option("--last", help="The match that was played or transcribed last.")] = False,
    analysis: Annotated[bool, typer.Option(help="Have GNU Backgammon analyse the match for an HTML report.")] = True,
) -> None:
    """Write a stored match, finished or not, as a match file, a report, JSON or a bug report."""
    if last == (number is not None):
        raise Refusal("give either the ID of a match or --last. `gammoneye matches` lists the IDs.")
    try:
        check_output(output)
        match = _find(number)
        save(output, match_file(output, match.number, match.events, match.started, analysed=analysis))
    except (ExportError, SettingsError) as error:
        raise Refusal(str(error)) from None
    messages.print(f"Wrote match {match.number} to {output}.")


def _find(number: int | None) -> StoredMatch:
    with stored_matches() as journal:
        match = journal.last_played() if number is None else journal.match(number)
    if match is None:
        missing = "match that was played or transcribed" if number is None else f"match {number}"
        raise Refusal(f"{journal.path} holds no {missing}. `gammoneye matches` lists what it holds.")
    if match.damaged:
        messages.print(f"Match {match.number} is damaged in the journal; it is written up to the damage.")
    if not match.dated:
        messages.print(f"The date of match {match.number} is garbled in {journal.path}. `gammoneye review` can set it.")
    return match
