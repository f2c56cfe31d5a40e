"""Snowie's `Illegal play (...)` marker, the one form in which a .mat file keeps the board after an illegal play."""

import re

from controller.formats.errors import FormatError, phrase
from controller.formats.situation import possible
from controller.rules import BAR, Match, Position, Roll, Side

FIELDS = 40
BOARD_FIELDS = slice(-28, -2)
"""The offender's bar, the next player's points 1 to 24, and that player's bar. Names before them may hold a `;`."""


def read_marker(fields_text: str, offender: Side) -> Position:
    fields = [field.strip() for field in fields_text.strip().removesuffix(";").split(";")]
    if len(fields) < FIELDS or not all(re.fullmatch("-?[0-9]{1,2}", field) for field in fields[BOARD_FIELDS]):
        raise FormatError(
            phrase("the 'Illegal play' marker should hold {count} fields with a board of 26 numbers", count=FIELDS)
        )
    board = [int(field) for field in fields[BOARD_FIELDS]]
    own = (*(max(-count, 0) for count in board[BAR - 1 : 0 : -1]), abs(board[0]))
    opposing = (*(max(count, 0) for count in board[1:BAR]), abs(board[BAR]))
    return possible(Position.seen_by(offender, own, opposing))


def write_marker(after: Position, offender: Side, match: Match, names: dict[Side, str], reply: Roll | None) -> str:
    """All is given from the side of the player who moves next, and `reply` is that player's roll."""
    following = offender.opponent
    fields = [
        match.terms.length,
        int(match.terms.money and match.terms.jacoby),
        int(match.terms.money and match.terms.beavers),
        0,
        int(offender is Side.DARK),
        # gnubg starts a new game at any line that holds "Game ".
        *(names[side].replace("Game ", "Game_") for side in (following, offender)),
        int(match.crawford),
        match.score.of(following),
        match.score.of(offender),
        match.cube.value,
        {following: 1, None: 0, offender: -1}[match.cube.owner],
        -after.at(offender, BAR),
        *(after.at(following, point) - after.at(offender, BAR - point) for point in range(1, BAR)),
        after.at(following, BAR),
        *((reply.high, reply.low) if reply else (0, 0)),
    ]
    return f"Illegal play ({''.join(f'{field};' for field in fields)})"
