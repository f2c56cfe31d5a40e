"""When two records are of one match: when they have the same play, or one has a beginning of the other's."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import product

from controller.library.journal import Origin
from controller.library.names import letters
from controller.library.summary import MARK, Play, Summary

SAME_MOMENT_S = 10.0
"""Two readings of one video put the end of its first turn no further apart than this."""

Key = tuple[object, ...]


def same_match(one: Summary, other: Summary) -> bool:
    """A corrected match is still the match that it was before each correction."""
    if one.origin is other.origin is Origin.TABLE:
        return False
    if one.files and one.files == other.files and (one.span[1] < other.span[0] or other.span[1] < one.span[0]):
        return False
    filmed = bool(one.files) and same_footage(one, other)
    for own, theirs in product(one.plays, other.plays):
        if own.opening and theirs.opening:
            # A video that was cut short, or read by another release, may differ anywhere after its opening.
            found = own.opening == theirs.opening and (filmed or _alike(own, theirs))
        elif filmed and one.recording == other.recording:
            short, long = sorted(("".join(own.games), "".join(theirs.games)), key=len)
            found = long.startswith(short[:-MARK])
        else:
            found = _alike(own, theirs) and _same_occasion(one, other)
        if found:
            return True
    return False


def same_footage(one: Summary, other: Summary) -> bool:
    """True if two records of one match were made from the same film, under whatever name."""
    return one.origin is other.origin is Origin.RECORDING and abs(one.span[0] - other.span[0]) < SAME_MOMENT_S


def keys_of(match: Summary) -> Iterator[tuple[Key, Key]]:
    """Pairs of a key to file the match under and one to look up. Whatever may be the same match is found so."""
    for play in match.plays:
        if play.opening:
            yield (play.opening,), (play.opening,)
        for occasion in _occasions(match, play):
            yield (bool(play.opening), occasion), (False, occasion)
            if not play.opening:
                yield (False, occasion), (True, occasion)


def with_kin(matches: Collection[Summary]) -> list[Summary]:
    """The matches that share a key with another. Only these can be copies, which spares most comparisons."""
    openings = Counter(opening for match in matches for opening in {play.opening for play in match.plays})
    short = {key for match in matches for play in match.plays if not play.opening for key in _occasions(match, play)}
    return [
        match
        for match in matches
        if any(
            not play.opening or openings[play.opening] > 1 or (short and not short.isdisjoint(_occasions(match, play)))
            for play in match.plays
        )
    ]


def _occasions(match: Summary, play: Play) -> Iterator[Key]:
    """What must agree where one of two plays is too short to tell."""
    first = play.games[0][:MARK] if play.games else ""
    yield frozenset((letters(match.light), letters(match.dark))), match.day_of_play, first
    if match.origin is Origin.RECORDING:
        yield match.recording, first


def _alike(one: Play, other: Play) -> bool:
    """True if one's games are all in the other, in order. A game may break off, as it does at an unrecorded play."""
    fewer, more = (one, other) if len(one.games) <= len(other.games) else (other, one)
    rest = iter(more.games)
    for game in fewer.games:
        for each in rest:
            if game[:MARK] == each[:MARK] and (game.startswith(each) or each.startswith(game)):
                break
        else:
            return False
    return True


def _same_occasion(one: Summary, other: Summary) -> bool:
    """True if two short records have the same players, day and length, and the same finished games."""
    short, long = sorted((one, other), key=lambda match: match.extent)
    names = [{letters(match.light), letters(match.dark)} for match in (one, other)]
    if names[0] != names[1] or (one.day_of_play, one.terms.length) != (other.day_of_play, other.terms.length):
        return False
    if short.extent == long.extent:
        return sorted(one.score) == sorted(other.score)
    ended = 0 if one.broken or other.broken else short.results
    return all(short.players) and short.plays[0].games[:ended] == long.plays[0].games[:ended]
