"""Reads a match file of any kind, told by its contents."""

import json
import re
from dataclasses import replace
from pathlib import Path

from controller.formats import oldmoves, sgf_reader
from controller.formats.errors import FormatError
from controller.formats.mat_reader import read_mat
from controller.formats.replay import Replay, replay
from controller.formats.sheet import Sheet

MOST_BYTES = 20_000_000
"""An analysed 25-point match is about 2 MB, and a .mat of a thousand games 3 MB."""
LONGEST_LINE = 2_000
"""Characters in a line of a text file. A row with two of Snowie's markers has about 400."""


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16. Other encodings differ only in the letters of names."""
    return data.decode(json.detect_encoding(data), errors="replace")


def read_match(path: Path) -> Replay:
    """Replays a .mat, .sgf or FIBS file. The error's message names the file."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise FormatError(f"it is over {MOST_BYTES // 10**6} MB, too large for a match. Give a .mat or .sgf file")
        return replay_text(decode(data))
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}. Give the path of a .mat or .sgf file") from None
    except FormatError as error:
        raise FormatError(f"{path}: {error}.") from None


def replay_text(text: str) -> Replay:
    text = re.sub(r"\r\n?", "\n", text)
    sheet = _read(text)
    if not sheet.games:
        raise FormatError("it holds no game. Export the match again")
    checked = replay(sheet)
    if (lost := text.find("\ufffd")) < 0:
        return checked
    line = text.count("\n", 0, lost) + 1
    warning = f"line {line}: accented letters are lost, because the file is not UTF-8. Save it again as UTF-8"
    return replace(checked, warnings=(*checked.warnings, warning))


def _read(text: str) -> Sheet:
    if not text.strip():
        raise FormatError("it is empty. Export the match again")
    if sgf_reader.START.search(text):
        return sgf_reader.read_sgf(text)
    lines = [line.rstrip() for line in text.split("\n")]
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise FormatError(f"line {number} is too long for a match file. Export the match as .mat or .sgf")
    if any(oldmoves.SCORE.match(line.lstrip()) for line in lines):
        return oldmoves.read_oldmoves(lines)
    return read_mat(lines)
