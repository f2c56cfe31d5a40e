"""`gammoneye matches`: what the journal holds."""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
from rich.cells import cell_len

from controller.cli.consoles import messages
from controller.cli.refusal import Refusal
from controller.cli.stored import refresh, stored_matches
from controller.formats.writing import one_line
from controller.library.catalogue import Catalogue, search
from controller.library.paths import find_paths
from controller.library.summary import Summary

AT_A_TABLE = "table"
"""The source of a match that was neither transcribed nor imported."""
HEADINGS = ("ID", "Played", "Light", "Dark", "Score", "To", "Games", "State", "Unsure", "Source")


def command(
    most: Annotated[int, typer.Option(min=1, help="How many of the newest matches to list.")] = 50,
    page: Annotated[int, typer.Option(min=1, help="2 lists those before them, and so on.")] = 1,
    name: Annotated[str, typer.Option(metavar="TEXT", help="Only with these words in a name or the event.")] = "",
    delete: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Delete a match and its pictures for good. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete without asking.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """List the stored matches, the newest last, or delete some."""
    with stored_matches() as journal:
        refresh(catalogue := Catalogue(journal))
        if delete:
            _delete(catalogue, delete, ask=sys.stdin.isatty() and not yes)
            return
        stored, copies = catalogue.matches(), catalogue.copies()
    found = search(stored, name)
    listed = found[(page - 1) * most : page * most][::-1]
    if as_json:
        print(json.dumps([_as_json(match, copies) for match in listed]))
    elif listed:
        print(_table(listed, copies))
    elif not stored:
        messages.print(f"No matches are stored in {journal.path}. `gammoneye play` and `transcribe` add them.")
    else:
        messages.print(
            f"There is no page {page}." if found else one_line(f"No match has a player or event like {name}.")
        )
    for match in listed:
        if not match.started:
            messages.print(f"The date of match {match.number} is garbled in {journal.path}. Its play is whole.")
    if len(found) > page * most:
        these = f"the newest {most}" if page == 1 else str(most)
        messages.print(f"These are {these} of {len(found)}; --page {page + 1} or --most lists more.")


def _delete(catalogue: Catalogue, numbers: list[int], *, ask: bool) -> None:
    """A wrong ID deletes none of them."""
    # These load OpenCV, for which a list should not wait.
    from controller.progress.store import ProgressError, ProgressStore
    from controller.record.evidence import EvidencePictures

    paths, stored = find_paths(), {match.number: match for match in catalogue.matches()}
    if missing := [number for number in numbers if number not in stored]:
        raise Refusal(f"{paths.journal} holds no match {missing[0]}. `gammoneye matches` lists what it holds.")
    matches = [stored[number] for number in dict.fromkeys(numbers)]
    if ask:
        messages.print(_table(matches, catalogue.copies()))
        typer.confirm("Delete for good, with the pictures?", abort=True, err=True)
    for match in matches:
        catalogue.journal.delete(match.number)
        EvidencePictures(paths.evidence).delete(match.number)
        messages.print(f"Deleted match {match.number}.")
        try:
            ProgressStore(paths.progress, catalogue).forget(match)
        except ProgressError as error:
            messages.print(f"Its players' names may remain in {error}")


def _as_json(match: Summary, copies: Mapping[int, int]) -> dict[str, Any]:
    details = match.details
    return {
        "id": match.number,
        "started": match.started and match.started.isoformat(),
        "names": {"light": match.light, "dark": match.dark},
        "length": match.terms.length,
        "score": match.score._asdict(),
        "games": match.games,
        "winner": match.winner,
        "state": match.standing,
        "source": match.recording or AT_A_TABLE,
        "files": match.files,
        "unsure": match.unsure,
        "details": {key: getattr(details, key) for key in details.__dataclass_fields__},
        "copy_of": copies.get(match.number),
    }


def _table(matches: Sequence[Summary], copies: Mapping[int, int]) -> str:
    """Laid out here, since Rich takes a millisecond for each row."""
    rows = [HEADINGS, *(_cells(match, copies.get(match.number)) for match in matches)]
    widths = [max(map(cell_len, column)) + 1 for column in zip(*rows, strict=True)]
    padded = ((cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)) for row in rows)
    return "\n".join("".join(cells).rstrip() for cells in padded)


def _cells(match: Summary, original: int | None) -> tuple[str, ...]:
    source = one_line(match.recording) or AT_A_TABLE
    source += f" +{len(match.files) - 1}" if match.files[1:] else ""
    source += f", a copy of {original}" if original else ""
    names, score = map(one_line, (match.light, match.dark)), f"{match.score.light}-{match.score.dark}"
    length, unsure = match.terms.length or "-", match.unsure or "-"
    cells = (match.number, one_line(match.day_of_play) or "-", *names, score, length, match.games, match.standing)
    return tuple(map(str, (*cells, unsure, source)))
