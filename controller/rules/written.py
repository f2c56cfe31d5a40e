"""Judging a play from the hops that a match file gives for it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from controller.rules.dice import Roll
from controller.rules.faults import Fault, Reason, diagnose, first_fault
from controller.rules.plays import Move, is_legal, legal_plays, moved
from controller.rules.position import BAR, OFF, Position, Side


class Judgement(NamedTuple):
    after: Position | None
    """None when the hops leave no position that a game can go on from."""
    fault: Fault | None


def judge_hops(before: Position, side: Side, roll: Roll, hops: Sequence[Move]) -> Judgement:
    """A hop may cover several dice, come in any order and lack its `*`: only the resulting position counts."""
    moves = _with_hits(before, side, hops)
    starts, ends = [hop.start for hop in hops], [hop.end for hop in hops]
    for point in dict.fromkeys(starts):
        if starts.count(point) - ends.count(point) > before.at(side, point):
            return Judgement(None, Fault(Reason.NO_CHECKER, point, moves=moves))
    after = moved(before, side, moves)
    if is_legal(before, side, roll, after):
        return Judgement(after, None)
    hits = {move.end for move in moves if move.hit}
    with_hits_on_the_way = [
        play.after
        for play in legal_plays(before, side, roll)
        if play.after.of(side) == after.of(side) and hits <= {move.end for move in play.moves if move.hit}
    ]
    if with_hits_on_the_way:
        return Judgement(min(with_hits_on_the_way, key=lambda position: position.at(side.opponent, BAR)), None)
    seen = diagnose(before, side, roll, after)
    assert seen is not None
    fault = replace(first_fault(before, side, roll, after, moves), moves=moves, put_back=seen.put_back)
    return Judgement(None if after.fault else after, fault)


def _with_hits(before: Position, side: Side, hops: Sequence[Move]) -> tuple[Move, ...]:
    """The hops, each marked as a hit exactly if it is the first to land on a blot."""
    opposing = before.of(side.opponent)
    blots = {hop.end for hop in hops if OFF < hop.end < BAR and opposing[BAR - 1 - hop.end] == 1}
    moves = []
    for hop in hops:
        moves.append(Move(hop.start, hop.end, hop.end in blots))
        blots.discard(hop.end)
    return tuple(moves)
