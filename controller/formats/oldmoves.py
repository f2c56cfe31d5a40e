"""Reads the listing that FIBS prints for `oldmoves`."""

import re
from collections.abc import Sequence

from controller.formats.errors import FormatError, message_of, on_line, phrase, quoted, warning
from controller.formats.mat_row import CUBE_WORDS, read_hops
from controller.formats.sheet import Blank, Claim, GameSheet, MatchSheet, WrittenCube, WrittenPlay
from controller.rules import BAR, OFF, Move, Roll, Score, Side, Terms
from controller.rules.dice import FACES

SCORE = re.compile(r"score is ([0-9]{1,4})-([0-9]{1,4}) in an? (?:([0-9]{1,4}) point|unlimited)", re.IGNORECASE)
_NAMES = re.compile(r"(\S+) is X - (\S+) is O", re.IGNORECASE)
_ACTION = re.compile(r"([XO]): (?:\(([1-6]) ([1-6])\))?(.*)", re.IGNORECASE)


def read_oldmoves(lines: Sequence[str]) -> MatchSheet:
    """Whoever is X in the first game is light."""
    sheet = MatchSheet()
    x_side = Side.LIGHT
    for number, line in enumerate((" ".join(line.split()) for line in lines), 1):
        if score := SCORE.match(line):
            sheet.terms = Terms(int(score[3] or 0))
            sheet.add(GameSheet(number, _score(int(score[1]), int(score[2]), sheet.games[-1:])))
        elif sheet.games and (names := _NAMES.match(line)):
            if len(sheet.games) == 1:
                sheet.light, sheet.dark = names.groups()
            x_side = Side.DARK if names[1] == sheet.dark != sheet.light else Side.LIGHT
        elif sheet.games and (action := _ACTION.match(line)):
            try:
                _read_action(sheet.games[-1], number, action, x_side)
            except FormatError as error:
                raise FormatError(warning(on_line(number), message_of(error))) from None
    return sheet


def _score(first: int, second: int, previous: Sequence[GameSheet]) -> Score:
    """FIBS gives the two numbers in either order. The loser of the game before has the one that did not change."""
    score = Score(first, second)
    for game in previous:
        if game.score and game.claim and game.claim.winner:
            loser = game.claim.winner.opponent
            return score if score.of(loser) == game.score.of(loser) else Score(second, first)
    return score


def _read_action(game: GameSheet, line: int, action: re.Match[str], x_side: Side) -> None:
    side = x_side if action[1].upper() == "X" else x_side.opponent
    words = [word.removesuffix("s") for word in action[4].lower().split()] or [""]
    if action[2]:
        roll, blank = Roll(int(action[2]), int(action[3])), Blank.CANNOT_MOVE if "move" in words else Blank.EMPTY
        game.entries.append(WrittenPlay(line, side, roll, _hops(action[4]), blank))
    elif words[0] in CUBE_WORDS:
        game.entries.append(WrittenCube(line, side, CUBE_WORDS[words[0]]))
    elif words[0] == "win":
        game.claim = Claim(line, side, None)
    elif "resign" not in words:
        raise FormatError(
            phrase("cannot read {text}. A play looks like 'X: (3 1) 17-20 19-20'", text=quoted(action[0]))
        )


def _hops(text: str) -> tuple[Move, ...]:
    """A listing's hops. Both players' points are numbered from one end, so a hop's direction tells whose they are."""
    hops = read_hops(text)
    if hops and not 0 < hops[0].start - hops[0].end <= max(FACES):
        return tuple(Move(_mirrored(hop.start), _mirrored(hop.end)) for hop in hops)
    return hops


def _mirrored(point: int) -> int:
    return BAR - point if OFF < point < BAR else point
