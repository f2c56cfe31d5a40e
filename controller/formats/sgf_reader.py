"""Reads the .sgf files that GNU Backgammon saves. White is light."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from controller.formats.errors import FormatError, message_of, on_line, phrase, quoted, warning
from controller.formats.mat_row import CUBE_WORDS
from controller.formats.sheet import (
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
from controller.formats.situation import possible
from controller.formats.xgid import BOTH_COLOURS, read_both_colours
from controller.rules import BAR, OFF, Cube, Move, Position, Roll, Score, Side, Terms

_TREE = re.compile(r"\(\s*+;\s*+(?=[A-Z]++\s*+\[)")
START = re.compile(rf"^[ \t]*+{_TREE.pattern}", re.MULTILINE)
ENCODING = re.compile(rb"[;\]]\s*+CA\s*+\[\s*+([-\w :.]{1,40}?)\s*+\]")
COLOURS = {"W": Side.LIGHT, "B": Side.DARK}
TAGS = {"EV": "Event", "PC": "Site", "RO": "Round", "DT": "EventDate", "AN": "Transcriber"}
UNKNOWN_PLAY, TRUE_BOARD = "XU", "XB"
"""Our own properties: a turn whose play is not known, and a board with two colours on one point."""
SCORE_RULED, OVERRULED = "XS", "XO"
"""Our own properties for a score that a ruling set, and for a node that the game's result overrules."""
BACKGAMMON = "6"
MOST_TOKENS = 50_000
"""Nodes, properties and values in one game. An analysed game of 200 turns has about 4,000."""

_TOKEN = re.compile(r"\s*+(?:(?P<mark>[();])|(?P<name>[A-Za-z]++)|\[(?P<value>(?:[^\\\]]++|\\.)*+)\])", re.DOTALL)


@dataclass(slots=True)
class _Node:
    line: int
    properties: dict[str, list[str]] = field(default_factory=dict)

    def first(self, name: str) -> str:
        return "".join(self.properties.get(name, [])[:1]).strip()


def point_of(letter: str, side: Side) -> int:
    """`a` to `x` are White's points 1 to 24, `y` is the bar and `z` is off."""
    index = ord(letter) - ord("a") + 1
    return index % (BAR + 1) if index >= BAR or side is Side.LIGHT else BAR - index


def read_sgf(text: str) -> MatchSheet:
    sheet = MatchSheet()
    for nodes in _games(text):
        reader = _GameReader(GameSheet(nodes[0].line))
        for node in nodes:
            try:
                if node is nodes[0]:
                    _read_root(node, sheet, reader.game)
                reader.game.result_ruled |= OVERRULED in node.properties
                for each in [node, *next(_games(f"(;{node.first(OVERRULED)})"), ())]:
                    reader.read(replace(each, line=node.line))
            except FormatError as error:
                raise FormatError(warning(on_line(node.line), message_of(error))) from None
        sheet.add(reader.finish())
    return sheet


def _games(text: str) -> Iterator[list[_Node]]:
    """The main line of each game tree. Text between the trees is skipped."""
    at, line = 0, 1
    while start := _TREE.search(text, at):
        line += text.count("\n", at, start.start())
        at, depth, tokens, main_line = start.start(), 0, 0, True
        nodes: list[_Node] = []
        values: list[str] = []
        while depth or not nodes:
            token = _TOKEN.match(text, at)
            if not token:
                rest = text[at:].lstrip()
                line += text.count("\n", at, len(text) - len(rest)) if rest else 0
                cause = (
                    phrase("cannot read {text}", text=quoted(rest, 20))
                    if "]" in rest
                    else phrase("the file breaks off inside a game")
                )
                raise FormatError(phrase("line {line}: {cause}. Save the match again", line=line, cause=cause))
            if (tokens := tokens + 1) > MOST_TOKENS:
                raise FormatError(
                    phrase("line {line}: the game is far longer than any real one. Save the match again", line=line)
                )
            at, line = token.end(), line + token[0].count("\n")
            depth += (token["mark"] == "(") - (token["mark"] == ")")
            main_line = main_line and token["mark"] != ")"
            if main_line and token["mark"] == ";":
                nodes.append(_Node(line))
            elif main_line and token["name"]:
                values = nodes[-1].properties.setdefault(token["name"].upper(), [])
            elif main_line and token["value"] is not None:
                values.append(re.sub(r"\\(.)", r"\1", token["value"], flags=re.DOTALL))
        yield nodes


def _number(text: str, what: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text.strip()):
        raise FormatError(phrase("the {what} should be a number, not {text}", what=what, text=quoted(text)))
    return int(text.strip())


def _read_root(root: _Node, sheet: MatchSheet, game: GameSheet) -> None:
    if root.first("GM") != BACKGAMMON:
        raise FormatError(phrase("this .sgf file holds another game than backgammon"))
    info = {key.strip().lower(): value for key, _, value in (v.partition(":") for v in root.properties.get("MI", []))}
    rules = {rule.strip() for rule in root.first("RU").lower().split(":")}
    game.score = Score(*(_number(info.get(key, "0"), "score") for key in ("ws", "bs")))
    game.number = int(info["game"]) + 1 if re.fullmatch("[0-9]{1,6}", info.get("game", "")) else None
    if result := re.match(r"([WB])\+([0-9]{1,6})?", root.first("RE").upper()):
        game.claim = Claim(root.line, COLOURS[result[1]], int(result[2]) if result[2] else None)
    game.score_ruled = SCORE_RULED in root.properties
    if game.score_ruled or not sheet.games:
        game.crawford = "crawfordgame" in rules
    if sheet.games:
        return
    length = _number(info.get("length", "0"), "match length")
    money = length == 0
    crawford = money or "crawford" in rules
    nackgammon = is_nackgammon(next((rule for rule in sorted(rules) if "gammon" in rule), "backgammon"))
    jacoby = money and "jacoby" in rules
    sheet.terms = Terms(length, "nocube" not in rules, crawford, jacoby, beavers=money, nackgammon=nackgammon)
    sheet.light, sheet.dark = root.first("PW"), root.first("PB")
    sheet.tags = [(tag, root.first(name)) for name, tag in TAGS.items() if root.first(name)]


class _GameReader:
    def __init__(self, game: GameSheet) -> None:
        self.game = game
        self.cube = Cube()
        self.thrown: BoardPlay | None = None
        """Dice that were set and not played: an illegal play if a board follows, else the roll before resigning."""

    def read(self, node: _Node) -> None:
        if "CV" in node.properties or "CP" in node.properties:
            self._read_cube(node)
        if "AW" in node.properties or "AB" in node.properties:
            position = possible(Position(*(_counts(node, "A" + colour, side) for colour, side in COLOURS.items())))
            if re.fullmatch(BOTH_COLOURS, node.first(TRUE_BOARD)):
                position = read_both_colours(node.first(TRUE_BOARD))
            thrown, self.thrown = self.thrown, None
            self.game.entries.append(replace(thrown, after=position) if thrown else WrittenSetUp(node.line, position))
        roll = Roll(*map(int, node.first("DI"))) if re.fullmatch("[1-6]{2}", node.first("DI")) else None
        if (player := COLOURS.get(node.first("PL").upper())) and UNKNOWN_PLAY in node.properties:
            self.game.entries.append(WrittenPlay(node.line, player, roll, blank=Blank.UNKNOWN))
        elif player and roll:
            if self.thrown and self.thrown.side is not player:
                self._leave_unplayed(self.thrown)
            self.thrown = BoardPlay(node.line, player, roll, None)
        for colour, side in COLOURS.items():
            if colour in node.properties:
                if self.thrown and self.thrown.side is not side:
                    self._leave_unplayed(self.thrown)
                self.thrown = None
                self.game.entries.append(_action(node.line, side, node.first(colour).lower()))

    def _read_cube(self, node: _Node) -> None:
        value = _number(node.first("CV"), "cube") if "CV" in node.properties else self.cube.value
        if value.bit_count() != 1:
            raise FormatError(phrase("a cube cannot show {value}", value=value))
        owner = COLOURS.get(node.first("CP").upper()) if "CP" in node.properties else self.cube.owner
        self.cube = Cube(value, owner)
        self.game.entries.append(WrittenSetUp(node.line, cube=self.cube))

    def finish(self) -> GameSheet:
        if self.thrown:
            self._leave_unplayed(self.thrown)
        return self.game

    def _leave_unplayed(self, thrown: BoardPlay) -> None:
        self.game.entries.append(WrittenPlay(thrown.line, thrown.side, thrown.roll, blank=Blank.UNKNOWN))


def _counts(node: _Node, name: str, side: Side) -> tuple[int, ...]:
    letters = [value.strip().lower() for value in node.properties.get(name, [])]
    if not all(re.fullmatch("[a-z]?", letter) for letter in letters):
        raise FormatError(phrase("{name} should list one letter for each checker", name=name))
    points = [point_of(letter, side) for letter in letters if letter]
    return tuple(points.count(point) for point in range(OFF + 1, BAR + 1))


def _action(line: int, side: Side, text: str) -> WrittenPlay | WrittenCube:
    if text in CUBE_WORDS:
        return WrittenCube(line, side, CUBE_WORDS[text])
    if not re.fullmatch("[1-6]{2}(?:[a-z]{2}){0,15}", text):
        raise FormatError(phrase("cannot read the move {text}. A play looks like W[31hefe]", text=quoted(text)))
    points = [point_of(letter, side) for letter in text[2:]]
    return WrittenPlay(line, side, Roll(int(text[0]), int(text[1])), tuple(map(Move, points[::2], points[1::2])))
