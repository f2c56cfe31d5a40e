"""Reads a round's pairings from a CSV file, as a spreadsheet or a program for draws saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import charset_normalizer

from controller.feedback.language import Language
from controller.formats.writing import one_line

MOST_BYTES = 1_000_000
MOST_ROWS = 10_000
"""The most rows in a file, which is ten rounds on a thousand tables."""
WINDOWS_ENCODINGS = {"cs": "cp1250"}
"""What Excel means by plain CSV for the readers of a language, where that is not Windows-1252."""
COLUMNS = ("table", "light", "dark", "length", "round")
"""The order of the columns in a file with no headings."""

_PLAYER = "(player|name|hrac|spiller|jugador)"
_HEADINGS = {
    "table": "(table|board|stul|bord|mesa)(no|nr|number|name)?",
    "light": f"(light|white|first)(player|name)?|{_PLAYER}(1|a|one|s)?(name)?|p1|pairing|hraci|spillere|jugadores",
    "dark": f"(dark|black|second)(player|name)?|{_PLAYER}(2|b|two|s)?(name)?|p2|opponent",
    "length": "(match)?(length|to)|delka|længde|longitud",
    "round": "(round|rd|kolo|runde|ronda)(no|nr|number)?",
}
"""The pattern of each column's heading, in lower case and without accents, spaces and signs."""
_POINTS = "(match)?points|pts|body|point|puntos"
"""A heading for the match's length, or for what each player has won so far."""
_VERSUS = re.compile(r" (?:vs?\.?|[-\N{EN DASH}]) ", re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Row = tuple[int, list[str]]
"""A line's number and its cells."""


class UnreadablePairings(Exception):
    """The message names the cause and what to do."""


class _StrayQuote(Exception):
    """A quotation mark opens and does not close. The argument is the number of its line."""


@dataclass(frozen=True, slots=True)
class Pairing:
    """One row, as it was typed."""

    line: int
    table: str = ""
    light: str = ""
    dark: str = ""
    length: str = ""
    round: str = ""


def read_pairings(data: bytes, lang: Language) -> list[Pairing]:
    """The rows of a CSV file, unchecked: the preview says what is wrong with each. Raises UnreadablePairings."""
    _ = lang.gettext
    encodings = ["utf_8", "utf_16", WINDOWS_ENCODINGS.get(lang.code, "cp1252")]
    text = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1000).best()
    if data.startswith(_WORKBOOKS) or text is None:
        raise UnreadablePairings(_("This is not a CSV file. In the spreadsheet, choose Save as, then CSV UTF-8."))
    try:
        lines = io.StringIO(f"{text}\n", newline="").readlines()
        rows = _rows(lines, max("\t;,", key=lambda delimiter: _count_rows(lines, delimiter)))
    except _StrayQuote as stray:
        words = _("Line {line}: a quotation mark opens and does not close. Remove it.", line=stray.args[0])
        raise UnreadablePairings(words) from None
    except csv.Error as error:
        raise UnreadablePairings(_("The file cannot be read as CSV ({error}). Save it again.", error=error)) from None
    if len(rows) > MOST_ROWS:
        raise UnreadablePairings(_("The file has more than {n} rows. Give one round at a time.", n=MOST_ROWS))
    for line, cells in rows:
        if (columns := _columns(cells)) and "light" not in columns:
            raise UnreadablePairings(_("Line {line}: head the players' columns Light and Dark.", line=line))
    if not (pairings := list(_pairings(rows))):
        raise UnreadablePairings(_("No pairings were found. The columns are table, two players, length and round."))
    return pairings


def _count_rows(lines: list[str], delimiter: str) -> int:
    """How many lines the delimiter splits into cells. Quotes are ignored, since a stray one may hide the rows."""
    return sum(sum(bool(cell.strip()) for cell in line.split(delimiter)) > 1 for line in lines if delimiter in line)


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    """The rows in which two or more cells are filled. That leaves out titles and empty rows."""
    reader, rows, done = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [], 0
    try:
        for cells in reader:
            first, done = done + 1, reader.line_num
            if any("\n" in cell or "\r" in cell for cell in cells) and _is_stray(
                lines[first - 1 : done], cells, delimiter
            ):
                raise _StrayQuote(first)
            if sum(map(bool, typed := [one_line(cell) for cell in cells])) > 1:
                rows.append((first, typed))
    except csv.Error:
        if '"' in lines[done]:  # The cell that it opened has grown too large.
            raise _StrayQuote(done + 1) from None
        raise
    return rows


def _is_stray(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """True if a row runs over a line's end by mistake. A spreadsheet's cell may, but closes and holds no whole row."""
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return any(cell.count(delimiter) >= max(2, len(cells) - 1) and len(cell.splitlines()) > 1 for cell in cells)


def _pairings(rows: list[Row]) -> Iterator[Pairing]:
    """Headings may come again, as above each round. What stands above the first is a title."""
    headings = {line: columns for line, cells in rows if (columns := _columns(cells))}
    columns = {} if headings else {name: at for at, name in enumerate(COLUMNS)}
    for line, cells in rows:
        if line in headings:
            columns = headings[line]
        elif columns:
            fields = {name: cells[at] for name, at in columns.items() if at < len(cells)}
            if not fields.get("dark") and len(both := _VERSUS.split(fields.get("light", ""))) == 2:
                fields["light"], fields["dark"] = both
            numbers = {name: _plain(fields[name]) for name in ("table", "length", "round") if name in fields}
            yield Pairing(line, **fields | numbers)


def _columns(cells: list[str]) -> dict[str, int]:
    """Where each column is, if this row is one of headings."""
    columns: dict[str, int] = {}
    words = ["".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell.casefold()))) for cell in cells]
    for at, word in enumerate(words):
        fitting = (name for name, pattern in _HEADINGS.items() if name not in columns and re.fullmatch(pattern, word))
        if name := next(fitting, None):
            columns[name] = at
    points = [at for at, word in enumerate(words) if re.fullmatch(_POINTS, word)]
    # Standings come with each player, so there are two, or one stands between the players.
    if len(points) == 1 and not columns.get("light", 0) < points[0] < columns.get("dark", 0):
        columns.setdefault("length", points[0])
    return columns if "table" in columns and len(columns) > 1 else {}


def _plain(cell: str) -> str:
    """A whole number as its digits, though a spreadsheet wrote 7.0 or 7,00, or a keyboard full-width ones."""
    number = re.fullmatch(r"(\d{1,9})(?:[.,]0+)?", cell)
    return str(int(number[1])) if number else cell
