"""Writes eXtreme Gammon's binary format from its description, for what no real file at hand shows."""

import struct
import zlib

from controller.formats import CubeTurn
from controller.rules import BAR, CubeAction, Side, find_play

SIGNS = {Side.LIGHT: 1, Side.DARK: -1, None: 0}
ANSWERS = {CubeAction.DROP: 0, CubeAction.TAKE: 1, CubeAction.BEAVER: 2, CubeAction.RACCOON: 2}


def packed(kind, fields):
    """One record. A field is a 32-bit number, text or bytes, under its offset."""
    record = bytearray(2560)
    record[8] = kind
    return changed(record, fields)


def changed(record, fields):
    for at, value in fields.items():
        if isinstance(value, str):
            value = value.encode("utf_16_le")
        data = value if isinstance(value, bytes) else struct.pack("<i", value)
        record[at : at + len(data)] = data
    return record


def board(position, viewer=Side.LIGHT):
    own, opposing = (0, *position.of(viewer)), (*position.of(viewer.opponent)[::-1], 0)
    return struct.pack(f"{BAR + 1}b", *(mine - theirs for mine, theirs in zip(own, opposing, strict=True)))


def records_of(match):
    terms = match.terms
    switches = bytes([terms.crawford, terms.jacoby, terms.beavers, bool(terms.automatic_doubles)])
    header = {92: terms.length or 99_999, 96: int(terms.nackgammon), 100: switches, 552: 30, 612: 10 * terms.cube}
    records = [packed(0, header | {880: match.light, 1138: match.dark})]
    for number, game in enumerate(match.games, 1):
        ties = 0 if game.match.cube.owner else game.match.cube.value.bit_length() - 1
        light, dark = game.match.score
        records.append(packed(1, {12: light, 16: dark, 20: bytes([game.match.crawford]), 48: number, 64: ties}))
        records += _turns(game, ties)
        if game.result:
            records.append(packed(4, {24: SIGNS[game.result.winner], 28: game.result.points, 32: 1}))
    return records


def _turns(game, ties):
    records, position, match, answers = [], game.start, game.match, 0
    for action in game.actions:
        cube = SIGNS[match.cube.owner] * (match.cube.value.bit_length() - 1 - ties)
        if not records or records[-1][8] == 3:
            records.append(packed(2, {12: SIGNS[action.side], 16: 0, 20: -1, 32: cube, 36: board(position)}))
        if isinstance(action, CubeTurn):
            answers = 0 if action.action is CubeAction.DOUBLE else answers + 1
            answer = {16 + 4 * answers: ANSWERS[action.action], 20 + 4 * answers: 1} if answers else {16: 1}
            changed(records[-1], answer)
            match = match.after_cube(action.side, action.action)
            continue
        fields = {9: board(position), 64: SIGNS[action.side], 100: action.roll.low, 104: action.roll.high, 108: cube}
        if action.after:
            legal = find_play(position, action.side, action.roll, action.after)
            fields |= {35: board(action.after, action.side), 2308: b"\1", 2480: 0 if legal else 2}
            position = action.after
        records.append(packed(3, fields))
    return records


def xg_file(records, thumbnail=b"\xff\xd8 no picture"):
    header = changed(bytearray(8232), {0: b"RGMH", 8: 8232, 20: len(thumbnail)})
    return bytes(header) + thumbnail + zlib.compress(b"".join(records), 1) + b"other streams"
