"""`gammoneye import`: match files from elsewhere, stored beside the refereed matches."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.consoles import messages, results
from controller.cli.refusal import EXIT_UNUSABLE
from controller.cli.stored_progress import stored_progress
from controller.feedback.findings import finding_lines
from controller.feedback.language import language
from controller.formats import FormatError, read_match
from controller.formats.writing import one_line
from controller.progress.importing import Importer


def command(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Match files: .mat, .sgf or .xg.")],
) -> None:
    """Store match files from other programs, each match once, so that they count for `progress` and practice."""
    unusable = added = False
    with stored_progress() as store:
        importer = Importer(store)
        for file in files:
            try:
                replay = read_match(file)
            except FormatError as error:
                messages.print(f"gammoneye: {error}")
                unusable = True
                continue
            record, imported = replay.record, importer.add(replay.record, file.name)
            added |= imported.new
            players = f"{record.light} {record.score.light}-{record.score.dark} {record.dark}"
            stored = "stored as" if imported.new else "already stored as"
            results.print(one_line(f"{file}: {players}, {stored} match {imported.number}."))
            for line in finding_lines(language(), replay):
                messages.print(one_line(f"{file}: {line}"))
        store.refresh()  # So that no table has to.
    if added:
        messages.print("`gammoneye progress NAME` analyses a player's matches. A table does so between games.")
    if unusable:
        raise typer.Exit(EXIT_UNUSABLE)
