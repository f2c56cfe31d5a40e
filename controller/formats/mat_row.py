"""One row of a .mat file, cut into cells. Column widths vary by producer, so cells are found by their words."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from controller.formats.errors import FormatError, message_of, phrase, quoted
from controller.formats.sheet import Blank, BoardPlay, Claim, Entry, GarbledCell, WrittenCube, WrittenPlay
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
    (?<![0-9])(?:(?P<high>[1-6])-?(?P<low>[1-6])|(?P<unrolled>00|\?\?))\ ?:(?:\ *(?:
        (?P<illegal>illegal\ +(?:play|move))(?:\ *\((?P<marker>.{{0,400}}?;\ ?[0-9];\ ?[0-9];?\ ?)\))?
        | (?P<dance>can(?:\ ?no|['\u2019]?)t\ +(?:move|enter) | no\ +(?:legal\ +)?(?:move|play)s?)
        | (?P<unknown>\?++(?:\ \?++)*(?!:) | \.{{3,}} | \u2026 | unknown | not\ +(?:recorded|seen))
        | (?P<hops>(?:{_UNNAMED_HOP.replace(" ", "[ ]")}[ ,!?]*?(?=$|[^ ,!?]|\?\?:))+)
    ))?
    | \b(?P<cube>{"|".join(CUBE_WORDS)})(?:e?s)?\b(?:(?:\ *(?:[=-]*>|=|to)\ *|\ )(?P<value>[0-9]{{1,6}})\b(?!\ ?:))?
    | \b(?P<result>wins?|losses|loses)\b(?:\ +(?P<points>[0-9]{{1,9}})\b(?:\ +points?(?:\(s\))?)?)?
        (?P<match>\ +(?:and\ +)?(?:the\ +)?match)?
    | \b(?P<resigns>resign|forfeit)(?:s|ed)?\b
        (?:\ (?:(?:the|a)\ )?(?P<resigned>game|match|normal|single|gammon|backgammon|[0-9]{{1,6}}\ points?)\b)*
    | (?<![^ ])(?P<unseen>\?{{3,}})
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GARBLE = re.compile(r"[0-9/:(]")
"""Text with one of these may be a damaged play. Other text is only a remark."""


@dataclass(frozen=True, slots=True)
class Cell:
    column: int
    words: re.Match[str] | None
    garble: str = ""
    """The part that cannot be read, which is all of it if there are no `words`."""

    @property
    def is_play(self) -> bool:
        return self.words is not None and any(self.words.group("high", "unrolled", "unseen"))

    @property
    def resigns_match(self) -> bool:
        if not (self.words and self.words["resigns"]):
            return False
        what = (self.words["resigned"] or "").lower()
        return what == "match" or (self.words["resigns"].lower() == "forfeit" and not what)

    def read(self, line: int, side: Side) -> Entry | Claim | None:
        """The cell's entry, or None for a bare `Resigns`, since the `Wins` that follows says it all."""
        words = self.words
        if words is None or self.garble:
            return GarbledCell(line, f"cannot read {quoted(self.garble)}. A play looks like '31: 8/5 6/5'")
        if self.is_play:
            try:
                return _read_play(words, line, side)
            except FormatError as error:
                return GarbledCell(line, message_of(error))
        if words["cube"]:
            return WrittenCube(line, side, CUBE_WORDS[words["cube"].lower()], int(words["value"] or 0) or None)
        if words["result"]:
            winner = side if words["result"].lower().startswith("win") else side.opponent
            return Claim(line, winner, int(words["points"]) if words["points"] else None, bool(words["match"]))
        return None


def _read_play(words: re.Match[str], line: int, side: Side) -> WrittenPlay | BoardPlay:
    if not words["high"]:
        return WrittenPlay(line, side, None, blank=Blank.UNKNOWN)
    roll = Roll(int(words["high"]), int(words["low"]))
    if words["illegal"]:
        return BoardPlay(line, side, roll, read_marker(words["marker"], side) if words["marker"] else None)
    blank = Blank.CANNOT_MOVE if words["dance"] else Blank.UNKNOWN if words["unknown"] else Blank.EMPTY
    return WrittenPlay(line, side, roll, read_hops(words["hops"] or ""), blank)


def cut_row(text: str, start: int) -> tuple[list[Cell], str]:
    """The cells from `start` on, and the remarks that lie between or after them."""
    cells: list[Cell] = []
    remarks: list[str] = []
    for words in [*_CELL.finditer(text, start), None]:
        between = text[start : words.start() if words else len(text)]
        for piece in re.finditer(r"\S+(?: {1,2}(?![0-9]+:)\S+)*", between):
            column = start + piece.start()
            last = cells[-1] if cells else None
            if not _GARBLE.search(piece[0]):
                remarks.append(piece[0])
            elif last and last.is_play and ":" not in piece[0] and not text[:column].endswith("   "):
                cells[-1] = replace(last, garble=piece[0])
            else:
                cells.append(Cell(column, None, piece[0]))
        if words:
            cells.append(Cell(words.start(), words))
            start = words.end()
    return cells, " ".join(remarks)


@lru_cache(8192)
def read_hops(text: str) -> tuple[Move, ...]:
    """The hops in a play's text, such as `bar/22* 13/7/5(2)`."""

    def point(word: str) -> int:
        if word in POINT_WORDS:
            return POINT_WORDS[word]
        if int(word) > BAR:
            raise FormatError(phrase("there is no point {word} in {text}", word=word, text=quoted(text.strip())))
        return int(word)

    hops: list[Move] = []
    for hop in re.finditer(_HOP, text.lower()):
        stops = [point(word) for word in re.findall(_POINT, hop["path"])]
        hits = ["*" in stop for stop in re.split("[/-]", hop[0])[1:]]
        hops += [Move(*ends, hit) for ends, hit in zip(pairwise(stops), hits, strict=True)]
        hops += [Move(*ends) for ends in pairwise(stops)] * (int(hop["times"] or 1) - 1)
    # Some programs write `0/0` for a die that is left over when the last checker is off.
    return tuple(hop for hop in hops if hop != Move(OFF, OFF))
