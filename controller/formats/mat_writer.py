"""Writes a .mat file in the layout of GNU Backgammon, which other programs read too."""

import re
from collections.abc import Iterator
from itertools import count

from controller.formats.mat_reader import CRAWFORD_GAME
from controller.formats.record import CubeTurn, GameRecord, MatchRecord
from controller.formats.snowie import write_marker
from controller.formats.writing import SetUp, Step, first_overruled, one_colour_a_point, one_line, steps
from controller.formats.xgid import write_board, write_both_colours
from controller.rules import Cube, CubeAction, Match, Side

LONGEST_NAME_BYTES = 31
"""gnubg cuts a longer name, even in the middle of a letter."""
LONGEST_TAG = 200
TAG_ORDER = (
    "Site", "Event", "Round", "Player 1", "Player 2", "EventDate", "EventTime", "Variation", "Crawford", "Jacoby",
    "Beaver", "AutomaticDoubles", "CubeLimit", "Transcriber",
)  # fmt: skip
"""The tags in the order in which eXtreme Gammon writes them. Any others follow."""


def write_mat(record: MatchRecord) -> str:
    names = {side: _name(record.name(side)) or side.title() for side in Side}
    tags = sorted(_tags(record, names), key=lambda tag: (*TAG_ORDER, tag[0]).index(tag[0]))
    lines = [f'; [{tag} "{value}"]' for tag, value in (*tags, *_rulings(record, names))]
    lines += ["", f" {record.terms.length} point match"]
    deciding = None if record.undecided else _deciding_game(record)
    for number, game in enumerate(record.games, 1):
        light, dark = (f"{names[side]} : {game.match.score.of(side)}" for side in Side)
        # The gap after even the longest name tells a reader that the columns have not been squeezed.
        lines += ["", f" Game {number}", f" {light:<28}   {dark}", *_game(game, names, decides=number == deciding)]
    return "\n".join(lines) + "\n"


def _deciding_game(record: MatchRecord) -> int | None:
    """The number of the game that won the match. After it, a ruling on the score may have opened the match again."""
    for number, game in reversed(list(enumerate(record.games, 1))):
        if not game.match.winner:
            won = game.result and game.match.after_game(game.result.winner, game.result.points).winner
            return number if won else None
    return None


def _name(name: str) -> str:
    """The name without the characters that the format gives a meaning to."""
    plain = one_line(re.sub(r'[:;#()\[\]{}"]|,(?=\s*[0-9+])', " ", name))
    return plain.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore").strip()


def _tags(record: MatchRecord, names: dict[Side, str]) -> Iterator[tuple[str, str]]:
    terms = record.terms
    for tag, value in record.tags:
        text = one_line(value).replace('"', "'")[:LONGEST_TAG]
        yield re.sub("[^A-Za-z0-9 ]", "", tag), text.replace("-", ".") if tag == "EventDate" else text
    yield "Player 1", names[Side.LIGHT]
    yield "Player 2", names[Side.DARK]
    yield "Variation", "NackGammon" if terms.nackgammon else "Backgammon"
    switches = {"Jacoby": terms.jacoby, "Beaver": terms.beavers}
    if not terms.money:
        # The format cannot say that the Crawford game came before the record begins, but this has the same effect.
        first = record.games[0].match if record.games else Match(terms)
        past = Match.starting(terms, first.score).crawford and not first.crawford
        switches = {"Crawford": terms.crawford and not past}
    yield from ((tag, "On" if on else "Off") for tag, on in switches.items())
    if terms.money and terms.automatic_doubles:
        yield "AutomaticDoubles", str(terms.automatic_doubles)
    if not terms.cube:
        yield "CubeLimit", "1"


def _rulings(record: MatchRecord, names: dict[Side, str]) -> Iterator[tuple[str, str]]:
    """The rulings as tags, because gnubg complains of any comment inside a game."""
    for number, game in enumerate(record.games, 1):
        if game.score_ruled:
            yield f"Game {number} Score", "Set by a ruling" + f", {CRAWFORD_GAME}" * game.match.crawford
        overruled = first_overruled(game)
        for index, side, cell in _cells(game, names):
            if index >= overruled:
                yield f"Game {number} Overruled", f"{side}: {cell.strip()}" if side else cell


def _game(game: GameRecord, names: dict[Side, str], *, decides: bool) -> Iterator[str]:
    lines: list[list[str] | str] = []
    """Rows of two cells, and the lines that stand between rows."""
    overruled = first_overruled(game)
    for index, side, cell in _cells(game, names):
        if index >= overruled:
            break
        if side is None:
            lines.append(cell)
        elif side is Side.DARK and (row := _open_row(lines)):
            row[1] = cell
        else:
            lines.append([cell, ""] if side is Side.LIGHT else ["", cell])
    if result := game.result:
        wins = f" Wins {result.points} point{'s' * (result.points != 1)}{' and the match' if decides else ''}"
        if result.winner is Side.DARK and (row := _open_row(lines)):
            row[1] = wins  # On a line of its own after a drop, gnubg would score it twice.
        else:
            lines.append(" " * (5 if result.winner is Side.LIGHT else 33) + wins)
    numbers = count(1)
    for line in lines:
        yield line if isinstance(line, str) else f"{next(numbers):3}) {line[0]:<26}  {line[1]}".rstrip()


def _open_row(lines: list[list[str] | str]) -> list[str] | None:
    """The last line, if it is a row whose right cell is free."""
    return lines[-1] if lines and isinstance(lines[-1], list) and not lines[-1][1] else None


def _set_position(set_up: SetUp, cube: Cube) -> str:
    """The `Set Pos` line. If its board was made fit for other programs, the true one follows, which gnubg skips."""
    position, power = (
        set_up.position,
        {Side.LIGHT: -1, None: 0, Side.DARK: 1}[cube.owner] * (cube.value.bit_length() - 1),
    )
    line = f"; Set Pos={write_board(one_colour_a_point(position, set_up.side))}/{power}"
    return f"{line} Both colours={write_both_colours(position)}" if position.fault else line


def _cells(game: GameRecord, names: dict[Side, str]) -> Iterator[tuple[int, Side | None, str]]:
    """Each cell with the number of its step and its column, or with None a whole line."""
    written = list(steps(game))
    for index, (step, match) in enumerate(written):
        following = written[index + 1][0] if index + 1 < len(written) else None
        if isinstance(step, CubeTurn):
            value = match.cube.value * (2 if step.action is CubeAction.DOUBLE else 1)
            # As gnubg does: after the word `Raccoons` its importer would wait for a `Takes`.
            word = "Beavers" if step.action is CubeAction.RACCOON else f"{step.action.title()}s"
            yield (
                index,
                step.side,
                f" {word}" if step.action in (CubeAction.TAKE, CubeAction.DROP) else f" {word} => {value}",
            )
        elif isinstance(step, SetUp):
            yield index, None, _set_position(step, match.cube)
        elif step.illegal_board:
            reply = following.roll if isinstance(following, Step) else None
            board = one_colour_a_point(step.illegal_board, step.side.opponent)
            yield index, step.side, f"{step.roll}: {write_marker(board, step.side, match, names, reply)}"
            if step.illegal_board.fault:
                yield index, None, _set_position(SetUp(step.side.opponent, step.illegal_board), match.cube)
        elif step.moves is None:
            yield index, step.side, f"{step.roll or '00'}: ????"
        else:
            yield (
                index,
                step.side,
                " ".join([f"{step.roll}:", *(f"{m.start}/{m.end}{'*' * m.hit}" for m in step.moves)]),
            )
