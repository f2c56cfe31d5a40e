"""eXtreme Gammon's position ID. Its player X is light."""

import re

from controller.formats.errors import N_, FormatError, phrase, quoted
from controller.formats.situation import Situation, playable, possible
from controller.rules import BAR, Cube, Match, Position, Roll, Score, Side, Terms

EXAMPLE = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10"
SIGNS = {Side.LIGHT: 1, Side.DARK: -1, None: 0}
SIDES = {sign: side for side, sign in SIGNS.items()}
JACOBY, BEAVERS = 1, 2
"""Bits of the flags field in money play."""
WHOLE_XGID = re.compile(r"(?<![-a-zA-Z])[-a-zA-Z]{26}(?::(?:-?[0-9]++|[DBRdbr])){8,9}+(?![:a-zA-Z]|\s++:)")
"""An XGID among other text."""
BOTH_COLOURS = "[-a-zA-Z]{26}/[-a-zA-Z]{26}"
"""The pattern of what `write_both_colours` gives."""

_FIELDS = (
    ("[-a-zA-Z]{26}", N_("its board should be 26 letters and dashes, not {value}")),
    ("[0-9]|1[0-5]", N_("its cube should be 0 to 15, the cube's power of two, not {value}")),
    ("0|1|-1", N_("its cube owner should be 1, -1 or 0, not {value}")),
    ("1|-1", N_("its turn should be 1 or -1, not {value}")),
    ("[1-6]{2}|00|[DBRdbr]", N_("its dice should be two digits from 1 to 6, 00 or D, not {value}")),
    ("[0-9]{1,4}", N_("its first score should be a number, not {value}")),
    ("[0-9]{1,4}", N_("its second score should be a number, not {value}")),
    ("[0-3]", N_("its Crawford or Jacoby flag should be 0 to 3, not {value}")),
    ("[0-9]{1,4}", N_("its match length should be a number, not {value}")),
    ("[0-9]{1,2}", N_("its cube limit should be a number, not {value}")),
)
"""Each field's pattern, and the complaint if it does not match."""


def read_board(board: str) -> Position:
    """The position in the 26 characters of an XGID's board field."""
    if board[0].isupper() or board[BAR].islower():
        raise FormatError(phrase("a checker is on the opponent's bar"))
    light = tuple(ord(letter) - ord("A") + 1 if letter.isupper() else 0 for letter in board[1:])
    dark = tuple(ord(letter) - ord("a") + 1 if letter.islower() else 0 for letter in board[-2::-1])
    return possible(Position(light, dark))


def write_board(position: Position) -> str:
    """The board field. It has one colour to a point, so of two the more numerous is written."""
    return "".join(
        "-" if not light and not dark else chr(ord("A") + light - 1) if light >= dark else chr(ord("a") + dark - 1)
        for light, dark in zip((0, *position.light), (*position.dark[::-1], 0), strict=True)
    )


def write_both_colours(position: Position) -> str:
    """Our own form for a position with two colours on one point: a board field for each side's checkers."""
    empty = (0,) * BAR
    return f"{write_board(position._replace(dark=empty))}/{write_board(position._replace(light=empty))}"


def read_both_colours(text: str) -> Position:
    light, dark = map(read_board, text.split("/"))
    return Position(light.light, dark.dark)


def read_xgid(text: str) -> Situation:
    """The prefix `XGID=` and the last field may be left out. Labels and descriptions around it are skipped."""
    found = WHOLE_XGID.search(text)
    fields = (found[0] if found else re.sub("(?i)^xgid[=:]?", "", "".join(text.split()))).split(":")
    try:
        return _situation(fields)
    except FormatError as error:
        facts = {"text": quoted(text.strip(), 80), "cause": error.args[0], "example": EXAMPLE}
        raise FormatError(phrase("{text} is not a usable XGID: {cause}. An example is {example}", **facts)) from None


def _situation(fields: list[str]) -> Situation:
    if len(fields) not in (len(_FIELDS) - 1, len(_FIELDS)):
        counts = {"wanted": len(_FIELDS), "found": len(fields)}
        raise FormatError(phrase("it needs {wanted} fields between colons and has {found}", **counts))
    for value, (pattern, complaint) in zip(fields, _FIELDS, strict=False):
        if not re.fullmatch(pattern, value):
            raise FormatError(phrase(complaint, value=quoted(value)))
    cube, owner, turn, light, dark, flags, length = map(int, fields[1:4] + fields[5:9])
    dice = fields[4]
    terms = Terms(length) if length else Terms(jacoby=bool(flags & JACOBY), beavers=bool(flags & BEAVERS))
    match = Match(terms, Score(light, dark), Cube(2**cube, SIDES[owner]), crawford=length > 0 and flags == 1)
    roll = Roll(int(dice[0]), int(dice[1])) if dice.isdigit() and dice != "00" else None
    side = Side.LIGHT if turn == 1 else Side.DARK
    return Situation(read_board(fields[0]), side, roll, playable(match), doubled=dice.isalpha())


def write_xgid(situation: Situation) -> str:
    match, terms = situation.match, situation.match.terms
    fields = [
        write_board(situation.position),
        match.cube.value.bit_length() - 1,
        SIGNS[match.cube.owner],
        SIGNS[situation.turn],
        "D" if situation.doubled else situation.roll or "00",
        *match.score,
        JACOBY * terms.jacoby + BEAVERS * terms.beavers if terms.money else int(match.crawford),
        terms.length,
        10,
    ]
    return "XGID=" + ":".join(map(str, fields))
