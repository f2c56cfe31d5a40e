"""When two names are one player's, and when a name is nobody's."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

COLOURS = (("light", "dark"), ("světlý", "tmavý"), ("lys", "mørk"), ("claro", "oscuro"))
"""What a table calls players who gave no name, in each of its languages."""
_STAND_IN_PAIRS = [set(pair) for pair in (*COLOURS, ("white", "black"), ("o", "x"))]
_STAND_IN = re.compile(r"[-?. ]*|player ?[12]?|unknown|anonymous|n\.? ?n\.?")
_GUESSED_ENCODING = "cp1252"
"""What a match file that is not Unicode is read as."""


def player_key(name: str) -> str:
    """Names that differ only in letter case, spacing or how an accent was typed belong to one player."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


@lru_cache(4096)
def players_of(light: str, dark: str) -> tuple[str, str]:
    """The key of each player, or "" for one who is unnamed. Mørk and White are also surnames, so the pair counts."""
    keys = player_key(light), player_key(dark)
    if set(keys) in _STAND_IN_PAIRS:
        return "", ""
    first, second = (
        "" if _STAND_IN.fullmatch(key) or key in colours else key
        for key, colours in zip(keys, zip(*COLOURS, strict=True), strict=True)
    )
    return first, second


@lru_cache(4096)
def letters(text: str) -> str:
    """What is left of a name however it is typed or exported: no case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def mends(new: str, old: str) -> bool:
    """True if `old` looks like a name that was read in the wrong encoding, and `new` like one that was not."""
    if _has_gaps(new) or new == old:
        return False
    with suppress(UnicodeError):
        if old.encode(_GUESSED_ENCODING).decode() == new:
            return True
    return _has_gaps(old) or (not old.isascii() and _may_be_guessed(old) and not _may_be_guessed(new))


def _has_gaps(name: str) -> bool:
    return "?" in name or "\N{REPLACEMENT CHARACTER}" in name


def _may_be_guessed(name: str) -> bool:
    return len(name.encode(_GUESSED_ENCODING, "ignore")) == len(name)
