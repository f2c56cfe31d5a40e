"""Reads eXtreme Gammon's own files: a match (.xg) or one position (.xgp). Its first player is light.

After a header and a thumbnail comes one zlib stream, which holds a row of records of equal size. The numbers in this
module are offsets into them, as the maker describes them at extremegammon.com/xgformat.aspx.
"""

import struct
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import IntEnum

from controller.formats.errors import FormatError, phrase
from controller.formats.sheet import (
    MOST_AUTOMATIC_DOUBLES,
    Blank,
    BoardPlay,
    Claim,
    GameSheet,
    MatchSheet,
    WrittenCube,
    WrittenPlay,
    WrittenSetUp,
    is_nackgammon,
)
from controller.formats.situation import Situation, playable, possible
from controller.formats.xgid import write_xgid
from controller.rules import BAR, Cube, CubeAction, Match, Position, Roll, Score, Side, Terms

MAGIC = b"RGMH"
RECORD_BYTES = 2560
MOST_INFLATED_BYTES = 100_000_000
"""About 500 games. A 9-point match of 13 games takes 2 MB."""
MONEY = 99_999
"""The length of a money session."""
HIGHEST_CUBE_POWER = 15
HIGHEST_NUMBER = 999_999
"""The highest score or game number that is believed."""
VARIATIONS = {0: "backgammon", 1: "nackgammon", 2: "hypergammon", 3: "longgammon"}
TAGS = {"Event": (622, 24), "Site": (1396, 24), "Round": (1654, 24), "Transcriber": (1960, 30)}
"""Where each text lies in the match header, and the first version of the format that has it."""
FIRST_UNICODE_VERSION = 24
DAY_ZERO = date(1899, 12, 30)
MARKED_ILLEGAL = 2
MATCH_RESIGNED, SETTLED = 104, 1000
"""Endings of a game. All from `SETTLED` up are settlements."""


class _Kind(IntEnum):
    MATCH = 0
    GAME = 1
    CUBE = 2
    ROLL = 3
    GAME_END = 4
    MATCH_END = 5
    MISSING = 6


def _damaged(cause: str) -> FormatError:
    return FormatError(
        phrase(
            "it is a damaged eXtreme Gammon file: {cause}. Save it there again, or export the match as text",
            cause=cause,
        )
    )


@dataclass(frozen=True, slots=True)
class _Record:
    data: memoryview

    @property
    def kind(self) -> int:
        return self.data[8]

    def number(self, at: int) -> int:
        return int.from_bytes(self.data[at : at + 4], "little", signed=True)

    def count(self, at: int, what: str, most: int = HIGHEST_NUMBER) -> int:
        if not 0 <= (number := self.number(at)) <= most:
            raise _damaged(f"{what} cannot be {number}")
        return number

    def side(self, at: int) -> Side:
        if abs(self.number(at)) != 1:
            raise _damaged(f"there is no player {self.number(at)}")
        return Side.LIGHT if self.number(at) > 0 else Side.DARK

    def text(self, at: int) -> str:
        return str(self.data[at : at + 258], "utf_16_le", "replace").partition("\0")[0].strip()

    def old_text(self, at: int) -> str:
        return str(self.data[at + 1 : at + 1 + min(self.data[at], 40)], "cp1252", "replace").strip()

    def board(self, at: int, viewer: Side = Side.LIGHT) -> Position | None:
        """The position at an offset of the record, or None if it is left blank."""
        counts = self.data[at : at + BAR + 1].cast("b")
        if not any(counts):
            return None
        own, opposing = (tuple(max(count, 0) for count in counts[1:]), tuple(max(-n, 0) for n in counts[-2::-1]))
        try:
            return possible(Position.seen_by(viewer, own, opposing))
        except FormatError as error:
            raise _damaged(str(error)) from None

    @property
    def mover(self) -> Side:
        """Like `before` and `cube`, this is for the records of the cube and of a roll."""
        return self.side(64 if self.kind == _Kind.ROLL else 12)

    @property
    def before(self) -> Position | None:
        return self.board(9 if self.kind == _Kind.ROLL else 36)

    @property
    def cube(self) -> Cube:
        """The cube, without automatic doubles."""
        power = self.number(108 if self.kind == _Kind.ROLL else 32)
        if abs(power) > HIGHEST_CUBE_POWER:
            raise _damaged(f"a cube cannot have been turned {abs(power)} times")
        return Cube(2 ** abs(power), None if power == 0 else Side.LIGHT if power > 0 else Side.DARK)

    @property
    def roll(self) -> Roll | None:
        dice = self.count(100, "a die", 6), self.count(104, "a die", 6)
        return Roll(*dice) if all(dice) else None

    @property
    def doubles(self) -> bool:
        return self.kind == _Kind.CUBE and self.number(16) == 1


@dataclass(frozen=True, slots=True)
class _Game:
    header: _Record
    turns: list[_Record]
    """The game's records: one for the cube before every roll, doubled or not, and one for the roll."""
    end: _Record | None = None

    @property
    def score(self) -> Score:
        return Score(self.header.count(12, "a score"), self.header.count(16, "a score"))

    @property
    def automatic_doubles(self) -> int:
        """Older files hold debris here."""
        return ties if 0 <= (ties := self.header.number(64)) <= MOST_AUTOMATIC_DOUBLES else 0


def read_xg(data: bytes) -> MatchSheet:
    """The file has no lines, so an entry's `line` is its turn in its game, and 0 stands for the game as a whole."""
    header, games = _contents(data)
    if _is_one_turn(games) and not games[0].end:
        xgid = write_xgid(_situation(header, games[0]))
        raise FormatError(
            phrase(
                "it holds one position and no match. `gammoneye plays` takes this file, or its ID: {xgid}", xgid=xgid
            )
        )
    terms, version = _terms(header, games), header.number(552)
    light, dark = (
        (header.text(at) if version >= FIRST_UNICODE_VERSION else "") or header.old_text(old)
        for at, old in ((880, 9), (1138, 50))
    )
    # A session that XG imported from a site has the Jacoby rule off, whatever was played.
    sheet = MatchSheet(terms, light, dark, jacoby_known=terms.jacoby or not terms.money, has_lines=False)
    sheet.tags = [(tag, text) for tag, (at, since) in TAGS.items() if version >= since and (text := header.text(at))]
    with suppress(OverflowError, ValueError):
        if (days := int(struct.unpack_from("<d", header.data, 128)[0])) > 0:
            sheet.tags.append(("EventDate", (DAY_ZERO + timedelta(days)).isoformat()))
    for game in games:
        sheet.add(_game_sheet(game, terms))
    if games and not games[0].header.data[20]:
        sheet.games[0].crawford = False
    return sheet


def read_xgp(data: bytes) -> Situation:
    if not data.startswith(MAGIC):
        raise FormatError(phrase("it is not a position file of eXtreme Gammon. Give the XGID instead"))
    header, games = _contents(data)
    if not _is_one_turn(games):
        raise FormatError(phrase("it holds a match, not one position. Give an .xgp file or an XGID"))
    return _situation(header, games[0])


def _contents(data: bytes) -> tuple[_Record, list[_Game]]:
    """The match's header, and the games."""
    start = sum(int.from_bytes(data[at : at + 4], "little") for at in (8, 20))
    inflater = zlib.decompressobj()
    try:
        stream = memoryview(inflater.decompress(data[start:], MOST_INFLATED_BYTES + 1))
    except zlib.error:
        raise _damaged(phrase("the match cannot be unpacked")) from None
    if len(stream) > MOST_INFLATED_BYTES:
        raise FormatError(
            phrase(
                "it unpacks to over {most} MB, too much for a match. Export the match as text",
                most=MOST_INFLATED_BYTES // 10**6,
            )
        )
    if not (inflater.eof and stream) or len(stream) % RECORD_BYTES:
        raise _damaged(phrase("it breaks off"))
    header, *records = (_Record(stream[at : at + RECORD_BYTES]) for at in range(0, len(stream), RECORD_BYTES))
    if header.kind != _Kind.MATCH:
        raise _damaged(phrase("the match has no header"))
    games: list[_Game] = []
    for record in records:
        playing = bool(games) and not games[-1].end
        if record.kind == _Kind.GAME:
            games.append(_Game(record, []))
        elif playing and record.kind in (_Kind.CUBE, _Kind.ROLL):
            games[-1].turns.append(record)
        elif playing and record.kind == _Kind.GAME_END:
            games[-1] = replace(games[-1], end=record)
        elif record.kind not in (_Kind.MATCH_END, _Kind.MISSING):
            raise _damaged(phrase("its records are out of order"))
    return header, games


def _terms(header: _Record, games: list[_Game]) -> Terms:
    length = 0 if header.number(92) == MONEY else header.count(92, "the length of a match", 9_999)
    money, doubles = length == 0, [record for game in games for record in game.turns if record.doubles]
    cubeless = header.number(612) == 0 and header.number(552) >= FIRST_UNICODE_VERSION and not doubles
    return Terms(
        length,
        cube=not cubeless,
        crawford=money or bool(header.data[100]),
        jacoby=money and bool(header.data[101]),
        beavers=money and (bool(header.data[102]) or any(record.number(20) == 2 for record in doubles)),
        automatic_doubles=max((game.automatic_doubles for game in games), default=0) * money * bool(header.data[103]),
        nackgammon=is_nackgammon(VARIATIONS.get(header.number(96), "unknown")),
    )


def _is_one_turn(games: list[_Game]) -> bool:
    return len(games) == 1 and 0 < len(games[0].turns) <= 2


def _situation(header: _Record, game: _Game) -> Situation:
    last, terms = game.turns[-1], _terms(header, [game])
    position = last.before or game.header.board(21)
    if not position:
        raise _damaged(phrase("its board is empty"))
    match = playable(Match(terms, game.score, last.cube, crawford=bool(game.header.data[20]) and not terms.money))
    return Situation(position, last.mover, last.roll if last.kind == _Kind.ROLL else None, match, last.doubles)


def _game_sheet(game: _Game, terms: Terms) -> GameSheet:
    sheet = GameSheet(0, game.score, number=game.header.count(48, "the number of a game"))
    entries, position, turn = sheet.entries, None, 0
    stake = 2**game.automatic_doubles if terms.automatic_doubles else 1
    records = [record for record in game.turns if record.kind == _Kind.ROLL or record.doubles] or game.turns
    for record in records:
        before, side = record.before, record.mover
        if record is records[0]:
            # The game header's own board is blank in many transcribed files.
            cube = replace(record.cube, value=record.cube.value * stake)
            position = before or terms.start
            entries.append(WrittenSetUp(0, None if position == terms.start else position, cube))
        elif before and before != position:
            entries.append(WrittenSetUp(turn := turn + 1, position := before))
        if record.kind == _Kind.ROLL:
            # The hops are not used: they lack hits on the way, and what an illegal play moved backwards.
            roll, after = record.roll, record.board(35, side) if record.data[2308] else None
            turn += 1
            if roll and after:
                entries.append(BoardPlay(turn, side, roll, after, marked=record.number(2480) == MARKED_ILLEGAL))
                position = after
            else:
                entries.append(WrittenPlay(turn, side, roll, blank=Blank.UNKNOWN))
                position = None if roll else position
        for action in _cube_actions(record):
            entries.append(WrittenCube(turn := turn + 1, side, action))
            side = side.opponent
    if (end := game.end) and end.number(24):
        ending = end.number(32)
        sheet.match_resigned = ending == MATCH_RESIGNED
        sheet.claim = Claim(0, end.side(24), end.count(28, "a game's worth"), settled=ending >= SETTLED)
    return sheet


def _cube_actions(record: _Record) -> list[CubeAction]:
    """A double and the answers to it, by each player in turn."""
    if not record.doubles:
        return []
    actions = [CubeAction.DOUBLE]
    for at, redouble in ((20, [CubeAction.BEAVER]), (24, [CubeAction.RACCOON]), (28, [])):
        answer = record.number(at)
        if answer != 2:
            # A beaver or raccoon that is accepted is no action of its own.
            return actions + {0: [CubeAction.DROP], 1: [CubeAction.TAKE] * (at == 20)}.get(answer, [])
        actions += redouble
    return actions
