"""Writes an .sgf file as GNU Backgammon does."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from controller.formats import sgf_reader
from controller.formats.record import CubeTurn, GameRecord, MatchRecord, Turn
from controller.formats.writing import SetUp, Step, first_overruled, one_colour_a_point, one_line, steps
from controller.formats.xgid import write_both_colours
from controller.rules import CubeAction, Ending, Position, Side

REDOUBLES = (CubeAction.BEAVER, CubeAction.RACCOON)
COLOURS = {side: colour for colour, side in sgf_reader.COLOURS.items()}
LETTERS = {(side, sgf_reader.point_of(letter, side)): letter for side in Side for letter in ascii_lowercase}


def write_sgf(record: MatchRecord) -> str:
    trees = ("\n;".join([_root(record, index), *_standing(game)]) for index, game in enumerate(record.games))
    return "".join(f"(;{tree})\n" for tree in trees)


def _text(text: str) -> str:
    return re.sub(r"[\\\]:]", lambda special: "\\" + special[0], one_line(text))


def _root(record: MatchRecord, index: int) -> str:
    game, terms, tags = record.games[index], record.terms, dict(record.tags)
    rules = {
        "NoCube": not terms.cube,
        "Crawford": terms.crawford and not terms.money,
        "CrawfordGame": game.match.crawford,
        "Jacoby": terms.jacoby and terms.money,
        "Nackgammon": terms.nackgammon,
    }
    result, cube = game.result, game.match.cube
    properties = {
        "PW": _text(record.light) or "Light",
        "PB": _text(record.dark) or "Dark",
        **{name: _text(tags.get(tag, "")) for name, tag in sgf_reader.TAGS.items()},
        "RU": ":".join(rule for rule, used in rules.items() if used),
        "CV": str(cube.value) if cube.value > 1 and not cube.owner else "",
        "RE": f"{COLOURS[result.winner]}+{result.points}{'R' * _resigned(game)}" if result else "",
        sgf_reader.SCORE_RULED: "ruled" * game.score_ruled,
    }
    properties["DT"] = properties["DT"].replace(".", "-")
    score = game.match.score
    info = f"MI[length:{terms.length}][game:{index}][ws:{score.light}][bs:{score.dark}]"
    return f"FF[4]GM[6]CA[UTF-8]AP[gammoneye:1]{info}" + "".join(f"{n}[{v}]" for n, v in properties.items() if v)


def _resigned(game: GameRecord) -> bool:
    """gnubg scores a game that its moves do not finish only if it is marked as resigned."""
    last = [step for step, _ in steps(game)][-1:]
    by_set_up = any(isinstance(step, SetUp) or (isinstance(step, Step) and step.illegal_board) for step in last)
    unfollowed = any(isinstance(turn, Turn) and turn.after is None for turn in game.actions[-1:])
    given_up = game.result is not None and game.result.ending is Ending.RESIGNATION
    return by_set_up or unfollowed or given_up or game.result_ruled


def _standing(game: GameRecord) -> list[str]:
    """The game's nodes. Those that its result overrules are wrapped in a property that only we read."""
    overruled = first_overruled(game)
    return [node if index < overruled else f"{sgf_reader.OVERRULED}[{_text(node)}]" for index, node in _nodes(game)]


def _nodes(game: GameRecord) -> Iterator[tuple[int, str]]:
    """The game's nodes, each with the number of its step."""
    written = [step for step, _ in steps(game)]
    for index, (step, following) in enumerate(zip(written, [*written[1:], None], strict=False)):
        colour = COLOURS[step.side]
        if isinstance(step, CubeTurn):
            yield index, f"{colour}[{'double' if step.action in REDOUBLES else step.action}]"
            answered = isinstance(following, CubeTurn) and following.action in (CubeAction.RACCOON, CubeAction.DROP)
            if step.action in REDOUBLES and not answered:
                yield index, f"{COLOURS[step.side.opponent]}[take]"
        elif isinstance(step, SetUp):
            yield index, _board(step.position, step.side, step.side)
            if step is written[0] and (cube := game.match.cube).owner:
                yield index, f"CV[{cube.value}]"
                yield index, f"CP[{COLOURS[cube.owner].lower()}]"
        elif step.illegal_board:
            yield index, f"PL[{colour}]DI[{step.roll}]"
            yield index, _board(step.illegal_board, step.side, step.side.opponent)
        elif step.moves is None:
            yield index, f"PL[{colour}]" + (f"DI[{step.roll}]" if step.roll else "") + f"{sgf_reader.UNKNOWN_PLAY}[]"
        else:
            hops = "".join(LETTERS[step.side, move.start] + LETTERS[step.side, move.end] for move in step.moves)
            yield index, f"{colour}[{step.roll}{hops}]"


def _board(position: Position, player: Side, next_to_move: Side) -> str:
    node, board = f"PL[{COLOURS[player]}]AE[a:y]", one_colour_a_point(position, next_to_move)
    for side in Side:
        checkers = "".join(f"[{LETTERS[side, point]}]" * count for point, count in enumerate(board.of(side), 1))
        node += f"A{COLOURS[side]}{checkers}" if checkers else ""
    return f"{node}{sgf_reader.TRUE_BOARD}[{write_both_colours(position)}]" if position.fault else node
