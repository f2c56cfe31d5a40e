"""`gammoneye import`: match files from elsewhere, stored beside the refereed matches."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.consoles import messages, results
from controller.cli.refusal import EXIT_UNUSABLE
from controller.cli.stored import refresh, stored_matches
from controller.feedback.findings import finding_lines
from controller.feedback.language import language
from controller.formats import FormatError, read_match
from controller.formats.writing import one_line
from controller.library.catalogue import Catalogue
from controller.library.storing import Fate, import_match

_FATES = {
    Fate.NEW: "stored as match {}",
    Fate.KNOWN: "already stored as match {}",
    Fate.REPLACED: "already stored as match {}, which now follows this file",
    Fate.COMPLETED: "already stored as match {}, which has gained what it lacked",
}


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Match files: .mat, .sgf or .xg.")],
) -> None:
    """Store match files from other programs, each match once, so that they count for `progress` and practice."""
    unusable = added = False
    with stored_matches() as journal:
        refresh(catalogue := Catalogue(journal))
        for file in files:
            try:
                replay = read_match(file)
            except FormatError as error:
                messages.print(f"gammoneye: {error}")
                unusable = True
                continue
            record, imported = replay.record, import_match(catalogue, replay.record, file.name)
            added |= imported.fate is not Fate.KNOWN
            players = f"{record.light} {record.score.light}-{record.score.dark} {record.dark}"
            results.print(one_line(f"{file}: {players}, {_FATES[imported.fate].format(imported.match.number)}."))
            for line in finding_lines(language(), replay):
                messages.print(one_line(f"{file}: {line}"))
    if added:
        messages.print("`gammoneye progress NAME` analyses a player's matches. A table does so between games.")
    if unusable:
        raise typer.Exit(EXIT_UNUSABLE)
