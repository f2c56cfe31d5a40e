"""Reads a match file of any kind, told by its contents."""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from controller.formats import oldmoves, sgf_reader, xg_reader
from controller.formats.errors import FormatError, message_of, on_line, phrase, warning
from controller.formats.mat_reader import read_mat
from controller.formats.replay import Replay, replay
from controller.formats.sheet import MatchSheet
from controller.formats.situation import Situation

MOST_BYTES = 20_000_000
"""An analysed 25-point match is about 2 MB, and a .mat of a thousand games 3 MB."""
MOST_LINES = 200_000
"""A thousand games take about 35,000."""
LONGEST_LINE = 2_000
"""Characters in a line of a text file. A row with two of Snowie's markers has about 400."""
WINDOWS_1252 = "cp1252"
WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be"]
WINDOWS_SUPERSETS = {"iso88591": WINDOWS_1252, "latin1": WINDOWS_1252, "shiftjis": "cp932", "gb2312": "gbk"}
"""Programs on Windows declare the standard encoding, and write letters that only their own has."""
OTHER_FORMATS = {
    rb'\s*\{[^}]{0,200}"BGF"': phrase("it is BGBlitz's own file. Open it there and export the match as .mat"),
    rb"PK\x03\x04|\x1f\x8b": phrase("it is a compressed file. Unpack it, and give the match file inside"),
    rb"%PDF|\{\\rtf": phrase("it is a PDF or RTF document. Save the match as plain text"),
}
"""How files begin that people take for match files, and what to do about each."""
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
"""What a listing that was saved from a terminal has around its words."""
KINDS = phrase("a .mat, .sgf or .xg file")

_Read = TypeVar("_Read")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, declared: str = "") -> Decoded:
    """Text in UTF-8 or UTF-16, or else in the `declared` encoding, or without one in Windows-1252.

    No other encoding is guessed: a match file has only two names to go by, and Åke's would pass for Chinese.
    """
    import charset_normalizer  # It takes 3 MB, which the reading of a film has no use for.

    # Almost any even number of bytes is valid UTF-16, but there every digit comes with a zero byte.
    encodings = ["utf_8", declared or WINDOWS_1252, *WIDE_ENCODINGS * (0 in data)]
    # To the library, a page of numbers and strokes looks like a wrong decoding, so no amount of that rules one out.
    best = charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1000).best()
    if best is None:
        raise FormatError(
            phrase(
                "it is not text in UTF-8, UTF-16 or {encoding}. "
                "If it has names in another encoding, save it again as UTF-8",
                encoding=declared or "Windows-1252",
            )
        )
    return Decoded(str(best), best.encoding)


def _declared_encoding(data: bytes) -> str:
    """What an .sgf file's `CA` names, if that is an encoding besides Unicode's. Else the empty string."""
    found = sgf_reader.ENCODING.search(data)
    name = found[1].decode().lower() if found else ""
    try:
        name = codecs.lookup(WINDOWS_SUPERSETS.get(re.sub("[-_ ]", "", name), name)).name
    except LookupError:
        return ""
    return "" if name.startswith(("utf", "ascii")) else name


def read_match(path: Path) -> Replay:
    """Replays a .mat, .sgf, .xg or FIBS file. The error's message names the file."""
    return _read_file(path, _replay_bytes, KINDS)


def read_position(path: Path) -> Situation:
    """The position in eXtreme Gammon's .xgp file. The error's message names the file."""
    return _read_file(path, xg_reader.read_xgp, phrase("an .xgp file"))


def _read_file(path: Path, read: Callable[[bytes], _Read], wanted: str) -> _Read:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise FormatError(
                phrase(
                    "it is over {most} MB, too large for a match. Give {wanted}",
                    most=MOST_BYTES // 10**6,
                    wanted=wanted,
                )
            )
        return read(data)
    except OSError as error:
        raise FormatError(
            phrase("{path}: {cause}. Give the path of {wanted}", path=path, cause=error.strerror, wanted=wanted)
        ) from None
    except FormatError as error:
        raise FormatError(phrase("{path}: {cause}.", path=path, cause=message_of(error))) from None


def _replay_bytes(data: bytes) -> Replay:
    if data.startswith(xg_reader.MAGIC):
        return replay(xg_reader.read_xg(data))
    for opening, advice in OTHER_FORMATS.items():
        if re.match(opening, data):
            raise FormatError(advice)
    declared = _declared_encoding(data)
    text, encoding = decode(data, declared)
    checked = replay_text(text)
    if declared or encoding != WINDOWS_1252:
        return checked
    line = next((number for number, row in enumerate(data.splitlines(), 1) if not row.isascii()), 1)
    what = phrase("the file is not UTF-8, and was read as Windows-1252. If a name looks wrong, save it as UTF-8")
    return replace(checked, warnings=(*checked.warnings, warning(on_line(line), what)))


def replay_text(text: str) -> Replay:
    return replay(_read(re.sub(r"\r\n?", "\n", TERMINAL_COLOUR.sub("", text))))


def _read(text: str) -> MatchSheet:
    if not text.strip():
        raise FormatError(phrase("it is empty. Export the match again"))
    if sgf_reader.START.search(text):
        return sgf_reader.read_sgf(text)
    if text.count("\n") > MOST_LINES:
        raise FormatError(
            phrase(
                "it has over {most} lines, too many for a match. Put each match in a file of its own",
                most=f"{MOST_LINES:,}",
            )
        )
    lines = [line.rstrip() for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise FormatError(
                phrase("line {line} is too long for a match file. Export the match as .mat or .sgf", line=number)
            )
    if any(oldmoves.SCORE.match(" ".join(line.split())) for line in lines):
        return oldmoves.read_oldmoves(lines)
    return read_mat(lines)
