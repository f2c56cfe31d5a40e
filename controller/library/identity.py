"""When two records are of one match: when they have the same play, or one has a beginning of the other's."""

from collections.abc import Iterator
from itertools import product

from controller.library.journal import Origin
from controller.library.names import letters
from controller.library.summary import MARK, Play, Summary, length

TELLING_ACTIONS = 6
"""Two matches share their first six plays by chance about once in a hundred million. With fewer, names must agree."""
SAME_MOMENT_S = 10.0
"""Two readings of one video put the end of its first turn no further apart than this."""

Key = tuple[object, ...]


def same_match(one: Summary, other: Summary) -> bool:
    """A corrected match is still the match that it was before each correction."""
    if one.origin is other.origin is Origin.TABLE:
        return False
    filmed = same_footage(one, other)
    if one.files and one.files == other.files and (one.span[1] < other.span[0] or other.span[1] < one.span[0]):
        return False
    for own, theirs in product(one.plays, other.plays):
        short, long = sorted((own, theirs), key=length)
        if _is_telling(one, own) and _is_telling(other, theirs):
            # A video that was cut short, or read by another release, may differ anywhere after its opening.
            found = _opening(short) == _opening(long) and (filmed or _alike(short, long))
        elif filmed and one.recording == other.recording:
            found = "".join(long).startswith("".join(short)[:-MARK])
        else:
            found = _alike(short, long) and _same_occasion(one, other)
        if found:
            return True
    return False


def same_footage(one: Summary, other: Summary) -> bool:
    """Of two records of one match: True if they were made from the same film, under whatever name."""
    return one.origin is other.origin is Origin.RECORDING and abs(one.span[0] - other.span[0]) < SAME_MOMENT_S


def keys_of(match: Summary) -> Iterator[tuple[Key, Key]]:
    """Pairs of a key to file the match under and one to look up. Whatever may be the same match is found so."""
    names = frozenset((letters(match.light), letters(match.dark)))
    for play in match.plays:
        opening = _opening(play)
        short, long = ("short", names, opening[:MARK]), ("long", names, opening[:MARK])
        if _is_telling(match, play):
            yield (opening,), (opening,)
            yield long, short
        else:
            yield short, short
            yield short, long
    if match.origin is Origin.RECORDING:
        film = "film", match.recording, _opening(match.plays[0])[:MARK]
        yield film, film


def _is_telling(match: Summary, play: Play) -> bool:
    """After a gap in the first game, the opening would run on into the second."""
    return length(play[:1] if match.broken else play) >= TELLING_ACTIONS


def _opening(play: Play) -> str:
    return "".join(game[: TELLING_ACTIONS * MARK] for game in play[:TELLING_ACTIONS])[: TELLING_ACTIONS * MARK]


def _alike(one: Play, other: Play) -> bool:
    """True if one's games are all in the other, in order. A game may break off, as it does at an unrecorded play."""
    fewer, more = sorted((one, other), key=len)
    rest = iter(more)
    return all(any(game.startswith(each) or each.startswith(game) for each in rest) for game in fewer)


def _same_occasion(one: Summary, other: Summary) -> bool:
    """For a play too short to tell: the same players, day and length, and the same games as far as they have ended."""
    short, long = sorted((one, other), key=lambda match: match.extent)
    names = [{letters(match.light), letters(match.dark)} for match in (one, other)]
    if names[0] != names[1] or (one.day_of_play, one.terms.length) != (other.day_of_play, other.terms.length):
        return False
    if short.extent == long.extent:
        return sorted(one.score) == sorted(other.score)
    ended = 0 if one.broken or other.broken else short.results
    return all(short.players) and short.plays[0][:ended] == long.plays[0][:ended]
