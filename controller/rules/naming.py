"""Plays as players write them."""

from collections import Counter
from collections.abc import Iterable

from controller.rules.plays import Move
from controller.rules.position import BAR, OFF


def point_name(point: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(point, str(point))


def notation(moves: Iterable[Move]) -> str:
    """The play as players write it, such as `bar/22 13/7*/5` or `8/5(2) 6/3*(2)`, naming only hits on the way."""
    ordered = sorted(moves, key=lambda move: (-move.start, -move.end))
    paths: list[list[int]] = []
    hits = {move.end for move in ordered if move.hit}
    for move in ordered:
        leading = [path for path in paths if path[-1] == move.start and path[-2] > move.start > move.end]
        if leading:
            leading[0].append(move.end)
        else:
            paths.append([move.start, move.end])
    unmarked = hits - {path[-1] for path in paths}
    shown: Counter[tuple[int, ...]] = Counter()
    for start, *stops, end in paths:
        shown[(start, *(stop for stop in stops if stop in unmarked), end)] += 1
        unmarked -= set(stops)
    words = []
    for (start, *stops), times in sorted(shown.items(), reverse=True):
        word = "/".join([point_name(start), *(point_name(stop) + "*" * (stop in hits) for stop in stops)])
        words.append(word if times == 1 else f"{word}({times})")
        hits -= set(stops)
    return " ".join(words)
