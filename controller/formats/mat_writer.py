"""Writes a .mat file in the layout of GNU Backgammon, which other programs read too."""

import re
from collections.abc import Iterator

from controller.formats.record import CubeTurn, GameRecord, MatchRecord
from controller.formats.snowie import write_marker
from controller.formats.writing import Step, one_colour_a_point, one_line, steps
from controller.formats.xgid import write_board
from controller.rules import OPENING, CubeAction, Match, Side

LONGEST_NAME_BYTES = 31
"""gnubg cuts a longer name, even in the middle of a letter."""
LONGEST_TAG = 200


def write_mat(record: MatchRecord) -> str:
    names = {side: _name(record.name(side)) or side.title() for side in Side}
    lines = [f'; [{tag} "{value}"]' for tag, value in _tags(record, names)]
    lines += ["", f" {record.terms.length} point match"]
    for number, game in enumerate(record.games, 1):
        light, dark = (f"{names[side]} : {game.match.score.of(side)}" for side in Side)
        # The gap after even the longest name tells a reader that the columns have not been squeezed.
        lines += ["", f" Game {number}", f" {light:<28}   {dark}", *_game(game, names)]
    return "\n".join(lines) + "\n"


def _name(name: str) -> str:
    """Without the characters that the format gives a meaning to."""
    plain = one_line(re.sub(r'[:;#()\[\]{}"]|,(?=\s*[0-9+])', " ", name))
    return plain.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore").strip()


def _tags(record: MatchRecord, names: dict[Side, str]) -> Iterator[tuple[str, str]]:
    terms = record.terms
    for tag, value in record.tags:
        yield re.sub("[^A-Za-z0-9 ]", "", tag), one_line(value).replace('"', "'")[:LONGEST_TAG]
    yield "Player 1", names[Side.LIGHT]
    yield "Player 2", names[Side.DARK]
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


def _game(game: GameRecord, names: dict[Side, str]) -> Iterator[str]:
    cube = game.match.cube
    if game.start != OPENING or cube.owner:
        power = {Side.LIGHT: -1, None: 0, Side.DARK: 1}[cube.owner] * (cube.value.bit_length() - 1)
        yield f"; Set Pos={write_board(one_colour_a_point(game.start, Side.LIGHT))}/{power}"
    rows: list[list[str]] = []
    for side, cell in _cells(game, names):
        if side is Side.LIGHT or not rows or rows[-1][1]:
            rows.append(["", ""])
        rows[-1][side is Side.DARK] = cell
    ending = []
    if result := game.result:
        won = " and the match" if game.match.after_game(result.winner, result.points).winner else ""
        wins = f" Wins {result.points} point{'s' * (result.points != 1)}{won}"
        if result.winner is Side.DARK and rows and not rows[-1][1]:
            rows[-1][1] = wins  # On a line of its own after a drop, gnubg would score it twice.
        else:
            ending = [" " * (5 if result.winner is Side.LIGHT else 33) + wins]
    yield from (f"{number:3}) {left:<26}  {right}".rstrip() for number, (left, right) in enumerate(rows, 1))
    yield from ending


def _cells(game: GameRecord, names: dict[Side, str]) -> Iterator[tuple[Side, str]]:
    written = list(steps(game))
    for index, (step, match) in enumerate(written):
        following = written[index + 1][0] if index + 1 < len(written) else None
        if isinstance(step, CubeTurn):
            value = match.cube.value * (2 if step.action is CubeAction.DOUBLE else 1)
            # As gnubg does: after the word `Raccoons` its importer would wait for a `Takes`.
            word = "Beavers" if step.action is CubeAction.RACCOON else f"{step.action.title()}s"
            yield step.side, f" {word}" if step.action in (CubeAction.TAKE, CubeAction.DROP) else f" {word} => {value}"
        elif step.illegal_board:
            reply = following.roll if isinstance(following, Step) else None
            yield step.side, f"{step.roll}: {write_marker(step.illegal_board, step.side, match, names, reply)}"
        elif step.moves is None:
            yield step.side, f"{step.roll}: ????"
        else:
            yield step.side, " ".join([f"{step.roll}:", *(f"{m.start}/{m.end}{'*' * m.hit}" for m in step.moves)])
