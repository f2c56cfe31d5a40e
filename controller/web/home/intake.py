"""Takes a file of any kind: a video into the inbox, a photograph to the position page, a match into the library."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from controller.devices import photo_file
from controller.devices.photo_file import PhotoError, is_photo
from controller.devices.video import VideoError
from controller.feedback.findings import finding_lines
from controller.feedback.language import Language
from controller.formats import FormatError, read_match, read_position, write_xgid
from controller.library.journal import JournalError
from controller.library.storing import Fate, import_match
from controller.transcribing.folder import VIDEO_SUFFIXES
from controller.web.house import House
from controller.web.position.photographs import NoBoard


class Unusable(Exception):
    """The message is in the visitor's language, and names the file, the cause and what to do."""


@dataclass(frozen=True, slots=True)
class Taken:
    kind: Literal["video", "position", "match"]
    link: str
    """The address of the page that shows the file."""
    words: str
    findings: tuple[str, ...] = ()


def take(house: House, path: Path, name: str, lang: Language) -> Taken:
    """`name` is what its owner calls it. Raises Unusable."""
    _ = lang.gettext
    try:
        if Path(name).suffix.lower() in VIDEO_SUFFIXES:
            return _video(house, path, name, lang)
        if is_photo(path):
            link = f"/position?photo={house.photographs.add(path)}"
            return Taken("position", link, _("{name} has been read.", name=name))
        try:
            return _match(house, path, name, lang)
        except FormatError as error:
            with suppress(VideoError):
                return _video(house, path, name, lang)
            raise Unusable(lang.reworded(error).replace(str(path), name)) from None
    except VideoError:
        words = _("{name} cannot be played. It may be cut short: copy the recording again.", name=name)
    except PhotoError:
        limits = {"megabytes": photo_file.MOST_MEGABYTES, "megapixels": photo_file.MOST_MEGAPIXELS}
        words = _("{name} is cut short, or is over {megabytes} MB or {megapixels} megapixels.", name=name, **limits)
    except NoBoard:
        words = _("{name} shows no backgammon board. Take all of it from above.", name=name)
    except (OSError, JournalError):
        words = _("{name} cannot be stored. The disk is full or faulty, or the library is busy.", name=name)
    raise Unusable(words)


def _video(house: House, path: Path, name: str, lang: Language) -> Taken:
    house.inbox.add(path)
    return Taken("video", "/home", lang.gettext("{name} waits for its length and its players' names.", name=name))


def _match(house: House, path: Path, name: str, lang: Language) -> Taken:
    _ = lang.gettext
    if name.lower().endswith(".xgp"):
        link = f"/position?{urlencode({'xgid': write_xgid(read_position(path))})}"
        return Taken("position", link, _("{name} has been read.", name=name))
    replay = read_match(path)
    stored = import_match(house.library.catalogue, replay.record, name)
    if stored.fate is Fate.NEW:
        words = _("{name} is imported.", name=name)
    elif stored.fate is Fate.KNOWN:
        words = _("{name} was already stored.", name=name)
    else:
        words = _("{name} has updated the match that was already stored.", name=name)
    return Taken("match", f"/matches/{stored.match.number}", words, tuple(finding_lines(lang, replay)))
