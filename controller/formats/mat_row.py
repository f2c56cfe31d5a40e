"""One row of a .mat file, cut into cells. Column widths vary by producer, so cells are found by their words."""

import re
from dataclasses import dataclass
from itertools import pairwise

from controller.formats.errors import FormatError, quoted
from controller.formats.sheet import Claim, Entry, MarkedPlay, WrittenCube, WrittenPlay
from controller.formats.snowie import read_marker
from controller.rules import BAR, OFF, CubeAction, Move, Roll, Side

CUBE_WORDS = {
    "double": CubeAction.DOUBLE,
    "redouble": CubeAction.DOUBLE,
    "take": CubeAction.TAKE,
    "accept": CubeAction.TAKE,
    "drop": CubeAction.DROP,
    "pass": CubeAction.DROP,
    "reject": CubeAction.DROP,
    "beaver": CubeAction.BEAVER,
    "raccoon": CubeAction.RACCOON,
}
POINT_WORDS = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}

_POINT = r"(?:[0-9]{1,2}(?![0-9])|bar|off|b|o)"
_HOP = rf"(?P<path>{_POINT}(?:\*? ?[/-] ?{_POINT})+)(?: ?\*)*(?: ?\((?P<times>[1-4])\))?\**"
_UNNAMED_HOP = re.sub(r"\?P<\w+>", "?:", _HOP)
_CELL = re.compile(
    rf"""
    (?P<high>[1-6])-?(?P<low>[1-6])\ ?:(?:\ *(?:
        illegal\ +play\ *\((?P<marker>.{{0,400}}?;\ ?[0-9];\ ?[0-9];?\ ?)\)
        | can(?:no|['\u2019])t\ +move | no\ +(?:move|play) | \?+
        | (?P<hops>(?:{_UNNAMED_HOP.replace(" ", "[ ]")}[ ,!?]*)+)
    ))?
    | (?P<cube>{"|".join(CUBE_WORDS)})(?:e?s)?\b(?:\ *(?:=>|->|to)\ *(?P<value>[0-9]{{1,6}})\b)?
    | (?P<result>wins?|losses|loses)\b(?:\ +(?P<points>[0-9]{{1,6}})\b(?:\ +points?)?)?(?:\ +(?:and\ +)?the\ +match)?
    | (?:resign|forfeit)s?\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Cell:
    words: re.Match[str]

    @property
    def column(self) -> int:
        return self.words.start()

    @property
    def is_play(self) -> bool:
        return self.words["high"] is not None

    def read(self, line: int, side: Side) -> Entry | Claim | None:
        """None for a bare `Resigns`, since the `Wins` that follows says it all."""
        words = self.words
        if self.is_play:
            roll = Roll(int(words["high"]), int(words["low"]))
            if words["marker"]:
                return MarkedPlay(line, side, roll, read_marker(words["marker"], side))
            return WrittenPlay(line, side, roll, read_hops(words["hops"] or ""))
        if words["cube"]:
            return WrittenCube(line, side, CUBE_WORDS[words["cube"].lower()], int(words["value"] or 0) or None)
        if words["result"]:
            winner = side if words["result"].lower().startswith("win") else side.opponent
            return Claim(line, winner, int(words["points"]) if words["points"] else None)
        return None


def cut_row(text: str, start: int) -> tuple[list[Cell], str]:
    """The cells from `start` on, and whatever text lies between or after them."""
    cells = [Cell(words) for words in _CELL.finditer(text, start)]
    return cells, " ".join(_CELL.sub(" ", text[start:]).split())


def read_hops(text: str) -> tuple[Move, ...]:
    """Such as `bar/22* 13/7/5(2)`."""

    def point(word: str) -> int:
        if word in POINT_WORDS:
            return POINT_WORDS[word]
        if int(word) > BAR:
            raise FormatError(f"there is no point {word} in {quoted(text.strip())}")
        return int(word)

    hops: list[Move] = []
    for hop in re.finditer(_HOP, text.lower()):
        stops = [point(word) for word in re.findall(_POINT, hop["path"])]
        hops += [Move(start, end) for start, end in pairwise(stops)] * int(hop["times"] or 1)
    return tuple(hops)
