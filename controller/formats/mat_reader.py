"""Reads the Jellyfish .mat format in the dialects of the programs and sites that write it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from controller.formats.errors import FormatError, message_of, on_line, phrase, quoted, warning
from controller.formats.mat_row import Cell, cut_row
from controller.formats.sheet import (
    MOST_AUTOMATIC_DOUBLES,
    BoardPlay,
    Claim,
    Entry,
    GameSheet,
    MatchSheet,
    WrittenSetUp,
    is_nackgammon,
)
from controller.formats.xgid import BOTH_COLOURS, read_board, read_both_colours
from controller.rules import Cube, Score, Side, Terms

RIGHT_COLUMN_GAP = 14
"""Blanks before a lone cell that put it in the right column. Left cells have up to 8 and right ones 26 or more."""
KEPT_TAGS = {tag.lower(): tag for tag in ("Event", "Site", "Round", "EventDate", "EventTime", "Transcriber")}
CRAWFORD_GAME = "Crawford game"
"""The words by which a ruled score's tag marks the Crawford game. That does not follow from earlier scores."""

_LENGTH = re.compile(r"\s*([0-9]{1,4})\s+points?\s+match\b", re.IGNORECASE)
_GAME = re.compile(r"\s*game\s+([0-9]{1,6})\s*$", re.IGNORECASE)
_SCORES = re.compile(r"(?=.*: ?[0-9]{1,6}$)(.*?): ?([0-9]{1,6}) (.*): ?([0-9]{1,6})")
_TAG = re.compile(r'\s*;\s*\[([^"]*)"(.*)"\s*\]')
_RULING = re.compile(r"game +([0-9]{1,6}) +(score|overruled)", re.IGNORECASE)
_SET_POSITION = re.compile(
    rf"\s*;\s*set pos=([-a-z]{{26}})/(-?[0-9]{{1,2}})(?: +both colours=({BOTH_COLOURS}))?", re.IGNORECASE
)
_ROW_NUMBER = re.compile(r"\s*[0-9]{1,4}\s?\)")
_REMARK = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|\s[;#]\s[^0-9-].*")


def read_mat(lines: Sequence[str]) -> MatchSheet:
    reader = _Reader(aligned=any(re.search(r"\S(?:\s{3}|\t\s|\s\t)\s*\S", line) for line in lines))
    for number, line in enumerate(lines, 1):
        try:
            reader.read(number, re.sub(r"[\s\ufffd]", " ", line.expandtabs()))
        except FormatError as error:
            raise FormatError(warning(on_line(number), message_of(error))) from None
    return reader.finish()


class _Reader:
    def __init__(self, *, aligned: bool) -> None:
        self.aligned = aligned
        """False when runs of blanks have been squeezed, as by a web page or an e-mail."""
        self.sheet = MatchSheet()
        self.length: int | None = None
        self.tags: dict[str, str] = {}
        self.rulings: dict[int | None, list[tuple[int, str, str]]] = {}
        """Our own tags, by the number of their game: the line, the kind and the value of each."""

    def read(self, number: int, line: str) -> None:
        games = self.sheet.games
        if not line.strip():
            return
        if games and (set_up := _SET_POSITION.match(line)):
            _set_up(games[-1].entries, number, set_up)
        elif tag := _TAG.match(line):
            self.tags.setdefault(tag[1].strip().lower(), tag[2].strip())
            if ruling := _RULING.fullmatch(tag[1].strip()):
                self.rulings.setdefault(int(ruling[1]), []).append((number, ruling[2].lower(), tag[2]))
        elif line.lstrip()[0] in ";#" and not (games and games[-1].score is None and _scores(line)):
            return
        elif game := _GAME.match(line):
            if self.length is None:
                raise FormatError(
                    phrase("a game begins before the match length. Add a line such as '7 point match' above it")
                )
            # A file that opens with a later game does not say whether the Crawford game has been played.
            crawford = False if not games and int(game[1]) > 1 else None
            self.sheet.add(GameSheet(number, crawford=crawford, number=int(game[1])))
        elif games and games[-1].score is None:
            self._read_scores(number, line)
        elif length := _LENGTH.match(line):
            if games:
                raise FormatError(phrase("a second match begins here. Put each match in a file of its own"))
            self.length = int(length[1])
        elif games:
            self._read_row(number, line)

    def _read_scores(self, number: int, line: str) -> None:
        scores = _scores(line)
        if not scores:
            raise FormatError(
                phrase("expected names and scores such as 'Ann : 0   Bob : 0', not {text}", text=quoted(line.strip()))
            )
        game = self.sheet.games[-1]
        game.line, game.score = number, Score(int(scores[2]), int(scores[4]))
        if len(self.sheet.games) == 1:
            # GamesGrid puts a rating after the name.
            self.sheet.light, self.sheet.dark = (re.sub(r", ?[0-9][0-9./ ]*$", "", scores[n]).strip() for n in (1, 3))

    def _read_row(self, number: int, line: str) -> None:
        line = _REMARK.sub(lambda remark: " " * len(remark[0]), line)
        numbered = _ROW_NUMBER.match(line)
        # Backgammon Galaxy may begin the row again on the same line, for its `Losses` and `Wins`.
        again = line.find(f" {numbered[0].strip()} ", numbered.end()) if numbered else -1
        for row in (line[:again], line[again:]) if again >= 0 else (line,):
            self._read_cells(number, row)

    def _read_cells(self, number: int, line: str) -> None:
        numbered = _ROW_NUMBER.match(line)
        start = numbered.end() if numbered else 0
        cells, rest = cut_row(line, start)
        if not numbered and not (cells and cells[0].words and cells[0].column == len(line) - len(line.lstrip())):
            skipped = phrase("{text} is not part of a game and was skipped", text=quoted(line.strip()))
            self.sheet.warnings.append(warning(on_line(number), skipped))
            return
        if sum(cell.words is not None for cell in cells) > 3:
            raise FormatError(
                phrase("cannot read {text}. A row holds one play of each player", text=quoted(line.strip()))
            )
        if rest:
            skipped = phrase("the words {text} were skipped", text=quoted(rest))
            self.sheet.warnings.append(warning(on_line(number), skipped))
        game = self.sheet.games[-1]
        sides = self._sides(game, cells, start)
        for cell, side in zip_longest(cells, sides[: len(cells)]):
            game.match_resigned |= cell.resigns_match
            entry = cell.read(number, side or Side.LIGHT)
            if isinstance(entry, Claim):
                game.claim = entry if side else replace(entry, winner=None)
            elif entry:
                game.entries.append(entry)

    def _sides(self, game: GameSheet, cells: list[Cell], start: int) -> list[Side | None]:
        """Whose the cells are. None where the layout cannot tell, which matters only for a result."""
        if cells and cells[0].column - start >= RIGHT_COLUMN_GAP + (0 if start else 5):
            return [Side.DARK, None, None]
        if len(cells) != 1:
            return [Side.LIGHT, Side.DARK, None]
        if self.aligned:
            return [Side.LIGHT if start or cells[0].column else None]
        return [Side.DARK if cells[0].is_play and not game.entries else None]

    def finish(self) -> MatchSheet:
        sheet, tags = self.sheet, self.tags
        if self.length is None:
            raise FormatError(
                phrase("it is not a match file: no line says 'N point match'. Export the match as .mat or .sgf")
            )
        if sheet.games and sheet.games[-1].score is None:
            raise FormatError(
                phrase("line {line}: the file breaks off before this game's score line", line=sheet.games[-1].line)
            )
        for game in sheet.games:
            for ruling in self.rulings.pop(game.number, ()):
                _read_ruling(game, *ruling)

        def switch(tag: str, *, unless_given: bool) -> bool:
            return tags[tag].lower() in ("on", "yes", "true", "1") if tag in tags else unless_given

        money = self.length == 0
        automatic = tags.get("automaticdoubles", "")
        sheet.terms = Terms(
            self.length,
            cube=tags.get("cubelimit") != "1",
            crawford=money or switch("crawford", unless_given=True),
            jacoby=money and switch("jacoby", unless_given=False),
            beavers=money and switch("beaver", unless_given=True),
            automatic_doubles=min(int(automatic), MOST_AUTOMATIC_DOUBLES)
            if re.fullmatch("[0-9]{1,4}", automatic)
            else 0,
            nackgammon=is_nackgammon(tags.get("variation") or "backgammon"),
        )
        sheet.jacoby_known = "jacoby" in tags or not money
        sheet.tags = [(KEPT_TAGS[tag], value) for tag, value in tags.items() if tag in KEPT_TAGS and value]
        return sheet


def _read_ruling(game: GameSheet, line: int, kind: str, text: str) -> None:
    """A score that a director set, or part of an ending that the result overrules: a side's cell, or a set-up."""
    if kind == "score":
        game.score_ruled, game.crawford = True, CRAWFORD_GAME.lower() in " ".join(text.lower().split())
        return
    game.result_ruled, (side, _, cell) = True, text.partition(":")
    if set_up := _SET_POSITION.match(text):
        _set_up(game.entries, line, set_up)
    elif (side := side.strip().lower()) in list(Side):
        entries = (each.read(line, Side(side)) for each in cut_row(cell, 0)[0])
        game.entries += [entry for entry in entries if entry and not isinstance(entry, Claim)]


def _scores(line: str) -> re.Match[str] | None:
    return _SCORES.fullmatch(" ".join(line.split()))


def _set_up(entries: list[Entry], line: int, words: re.Match[str]) -> None:
    """eXtreme Gammon's `; Set Pos=`. The cube is a power of two, and negative when the left player owns it.

    Our own `Both colours=` after it gives the true board, for the line and for a marker that has just given the same.
    """
    position, cube = read_board(words[1]), int(words[2])
    if words[3]:
        written, position = position, read_both_colours(words[3])
        if entries and isinstance(marker := entries[-1], BoardPlay) and marker.after == written:
            entries[-1] = replace(marker, after=position)
    owner = None if cube == 0 else Side.LIGHT if cube < 0 else Side.DARK
    entries.append(WrittenSetUp(line, position, Cube(2 ** abs(cube), owner) if owner else None))
