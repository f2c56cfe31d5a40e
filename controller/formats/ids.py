"""Position IDs of either kind, as people copy them: with labels, or with the program's description below."""

import re
from collections.abc import Iterator

from controller.formats.gnubg_id import DRAWING, JOINED_IDS, LONE_MATCH_ID, LONE_POSITION_ID, read_gnubg_id
from controller.formats.situation import Situation
from controller.formats.xgid import WHOLE_XGID, read_xgid

_LABEL = re.compile(r"(?<![a-z])id\b|(?-i:[a-z]ID\b)", re.IGNORECASE)
_LABELLED_POSITION = re.compile(rf"(?:[:=\uff1a]|\bid)\s*+{LONE_POSITION_ID.pattern}", re.IGNORECASE)
_DESCRIPTION = re.compile(rf"[XO]\s?:.*\s[XO]\s?:|score is\b|{DRAWING.pattern}", re.IGNORECASE)
"""How the text begins that eXtreme Gammon and GNU Backgammon copy after an ID: the players, the score or the board."""


def is_xgid(text: str) -> bool:
    """True if the text is meant as an XGID, usable or not."""
    if "XGID" in text.upper() or WHOLE_XGID.search(text):
        return True
    is_gnubgs = any(form.search(text) for form in (JOINED_IDS, _LABELLED_POSITION, _LABEL))
    return not is_gnubgs and ("-" in text or text.count(":") > 1)


def read_id(text: str) -> Situation:
    return read_xgid(text) if is_xgid(text) else read_gnubg_id(text)


def split_ids(text: str) -> Iterator[tuple[int, str]]:
    """Each ID in a list, with its line number. Descriptions, empty lines and lines that begin with `#` are left out."""
    held: tuple[int, str] | None = None
    describing = False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        described = bool(_DESCRIPTION.match(line))
        labelled = not described and _LABELLED_POSITION.search(line) and (not describing or _LABEL.search(line))
        is_id = labelled or "XGID" in line.upper() or WHOLE_XGID.search(line) or JOINED_IDS.search(line)
        if held and not is_id and (describing or described):
            describing = True
        elif held and not is_id and _completes(held[1], line):
            held = held[0], f"{held[1]} {line}"
        else:
            yield from filter(None, [held])
            held, describing = (number, line), False
    yield from filter(None, [held])


def _completes(first: str, line: str) -> bool:
    """True if the line is meant as the Match ID of a Position ID that stands alone on the line before."""
    alone = LONE_POSITION_ID.search(first) and not LONE_MATCH_ID.search(first) and not is_xgid(first)
    return bool(alone and (LONE_MATCH_ID.search(line) or _LABEL.search(line)))
