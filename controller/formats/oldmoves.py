"""Reads the listing that FIBS prints for `oldmoves`."""

import re
from collections.abc import Sequence

from controller.formats.errors import FormatError, quoted
from controller.formats.mat_row import CUBE_WORDS, read_hops
from controller.formats.sheet import Claim, GameSheet, Sheet, WrittenCube, WrittenPlay
from controller.rules import Roll, Score, Side, Terms

SCORE = re.compile(r"score is ([0-9]{1,4})-([0-9]{1,4}) in an? (?:([0-9]{1,4}) point|unlimited)", re.IGNORECASE)
_NAMES = re.compile(r"(\S+) is X - (\S+) is O", re.IGNORECASE)
_ACTION = re.compile(r"([XO]): (?:\(([1-6]) ([1-6])\))?(.*)", re.IGNORECASE)


def read_oldmoves(lines: Sequence[str]) -> Sheet:
    """Whoever is X in the first game is light. Points are numbered from O's side."""
    sheet = Sheet()
    x_side = Side.LIGHT
    for number, line in enumerate((" ".join(line.split()) for line in lines), 1):
        if score := SCORE.match(line):
            sheet.terms = Terms(int(score[3] or 0))
            sheet.games.append(GameSheet(number, Score(int(score[1]), int(score[2]))))
        elif sheet.games and (names := _NAMES.match(line)):
            game = sheet.games[-1]
            if len(sheet.games) == 1:
                sheet.light, sheet.dark = names.groups()
            x_side = Side.DARK if names[1] == sheet.dark != sheet.light else Side.LIGHT
            if x_side is Side.DARK and game.score:
                game.score = Score(game.score.dark, game.score.light)
        elif sheet.games and (action := _ACTION.match(line)):
            try:
                _read_action(sheet.games[-1], number, action, x_side)
            except FormatError as error:
                raise FormatError(f"line {number}: {error}") from None
    return sheet


def _read_action(game: GameSheet, line: int, action: re.Match[str], x_side: Side) -> None:
    is_x = action[1].upper() == "X"
    side = x_side if is_x else x_side.opponent
    word = action[4].strip().lower().partition(" ")[0].removesuffix("s")
    if action[2]:
        roll = Roll(int(action[2]), int(action[3]))
        game.entries.append(WrittenPlay(line, side, roll, read_hops(action[4], mirrored=is_x)))
    elif word in CUBE_WORDS:
        game.entries.append(WrittenCube(line, side, CUBE_WORDS[word]))
    elif word in ("win", "resign"):
        game.claim = Claim(line, side if word == "win" else side.opponent, None)
    else:
        raise FormatError(f"cannot read {quoted(action[0])}. A play looks like 'X: (3 1) 17-20 19-20'")
