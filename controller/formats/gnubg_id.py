"""GNU Backgammon's Position ID and Match ID. As when gnubg reads an XGID, light is its player 1."""

import base64
import re

from controller.formats.errors import FormatError, message_of, phrase, quoted
from controller.formats.situation import Situation, playable, possible
from controller.rules import BAR, Cube, Match, Position, Roll, Score, Side, Terms

EXAMPLE = "4HPwATDgc/ABMA:cInlAAAAAAAE"
PLAYERS = (Side.DARK, Side.LIGHT)
CENTRED = 3
PLAYING = 1
POSITION_BYTES, MATCH_BYTES = 10, 9

_LETTER = "[A-Za-z0-9+/]"
JOINED_IDS = re.compile(rf"(?<!{_LETTER})({_LETTER}{{14}})\s*+:\s*+({_LETTER}{{12}})(?!{_LETTER})")
"""`PositionID:MatchID` among other text."""
LONE_POSITION_ID, LONE_MATCH_ID = (
    re.compile(rf"(?<!{_LETTER}){_LETTER}{{{size}}}(?!{_LETTER}|(?:[- ]ID)?\s?[:\uff1a]\s*+\S)") for size in (14, 12)
)
"""An ID is told by its length, since its label may be in any language. A word before a colon is a label."""
DRAWING = re.compile(r"[+|][-0-9 ]{10}")
"""The edge of a board that is drawn in letters."""

_WIDTHS = {
    "cube": 4, "owner": 2, "turn": 1, "crawford": 1, "state": 3, "decides": 1, "doubled": 1, "resigned": 2,
    "high": 3, "low": 3, "length": 15, "dark": 15, "light": 15, "no_jacoby": 1,
}  # fmt: skip
"""The Match ID's fields in bits, from the lowest up."""


def _text(number: int, size: int) -> str:
    return base64.b64encode(number.to_bytes(size, "little")).decode().rstrip("=")


def _number(text: str) -> int:
    return int.from_bytes(base64.b64decode(text + "=="), "little")


def write_position_id(position: Position, turn: Side) -> str:
    bits = "".join("1" * count + "0" for count in position.of(turn.opponent) + position.of(turn))
    return _text(int(bits[: POSITION_BYTES * 8][::-1], 2), POSITION_BYTES)


def write_gnubg_id(situation: Situation) -> str:
    """`PositionID:MatchID`."""
    match, roll = situation.match, situation.roll
    fields = {
        "cube": match.cube.value.bit_length() - 1,
        "owner": PLAYERS.index(match.cube.owner) if match.cube.owner else CENTRED,
        "turn": PLAYERS.index(situation.turn),
        "crawford": match.crawford,
        "state": PLAYING,
        "decides": PLAYERS.index(situation.turn.opponent if situation.doubled else situation.turn),
        "doubled": situation.doubled,
        "high": roll.high if roll else 0,
        "low": roll.low if roll else 0,
        "length": match.terms.length,
        "dark": match.score.dark,
        "light": match.score.light,
        "no_jacoby": not (match.terms.money and match.terms.jacoby),
    }
    number = 0
    for name, width in reversed(_WIDTHS.items()):
        number = number << width | min(fields.get(name, 0), 2**width - 1)
    return f"{write_position_id(situation.position, situation.turn)}:{_text(number, MATCH_BYTES)}"


def read_gnubg_id(text: str) -> Situation:
    """`PositionID:MatchID`, or a Position ID alone, which puts light on roll in a money game.

    They may carry labels in any language, and its drawing of the board may follow.
    """
    ids = JOINED_IDS.search(text) or re.fullmatch(rf"({_LETTER}{{14}})(?::?({_LETTER}{{12}}))?", _unlabelled(text))
    try:
        if not ids:
            raise FormatError(phrase("it should be 14 characters, a colon and 12 characters"))
        if not ids[2]:
            return Situation(_position(ids[1], Side.LIGHT), Side.LIGHT)
        return _situation(ids[1], _number(ids[2]))
    except FormatError as error:
        raise FormatError(
            phrase(
                "{text} is not a usable GNU ID: {cause}. An example is {example}",
                text=quoted(text.strip()),
                cause=message_of(error),
                example=EXAMPLE,
            )
        ) from None


def _unlabelled(text: str) -> str:
    """A Position ID counts as alone only after a single label, so that a damaged Match ID is not overlooked."""
    text = DRAWING.split(text, maxsplit=1)[0].strip()
    position, match = LONE_POSITION_ID.search(text), LONE_MATCH_ID.search(text)
    if position and match:
        return f"{position[0]}:{match[0]}"
    if position and position.end() == len(text) and ":" not in text[: position.start()].rstrip(": \t"):
        return position[0]
    return "".join(text.split())


def _position(position_id: str, turn: Side) -> Position:
    runs = [len(ones) for ones in f"{_number(position_id):080b}"[::-1].split("0")]
    if len(runs) <= 2 * BAR or any(runs[2 * BAR :]):
        raise FormatError(phrase("it holds more than 30 checkers, or checkers beyond the last point"))
    return possible(Position.seen_by(turn, tuple(runs[BAR : 2 * BAR]), tuple(runs[:BAR])))


def _situation(position_id: str, number: int) -> Situation:
    field = {}
    for name, width in _WIDTHS.items():
        number, field[name] = divmod(number, 2**width)
    try:
        roll = Roll(field["high"], field["low"]) if field["high"] or field["low"] else None
    except ValueError as error:
        raise FormatError(str(error)) from None
    terms = Terms(field["length"], jacoby=not field["length"] and not field["no_jacoby"])
    cube = Cube(2 ** field["cube"], dict(enumerate(PLAYERS)).get(field["owner"]))
    match = Match(terms, Score(field["light"], field["dark"]), cube, bool(field["crawford"]) and not terms.money)
    turn = PLAYERS[field["turn"]]
    return Situation(_position(position_id, turn), turn, roll, playable(match), bool(field["doubled"]))
