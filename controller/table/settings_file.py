"""Reads the settings file, and the event file that a tournament's tables share."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from tomlkit import TOMLDocument
from tomlkit.exceptions import ParseError, TOMLKitError

from controller.library.paths import find_paths
from controller.table.settings import Settings

MOST_BYTES = 100_000
"""Fifty times a file that sets every key."""
MOST_BITS = 512
"""The most bits in a number. It leaves room for a credential that is all digits."""

Tree = dict[str, Any]


class SettingsError(Exception):
    """The text names the file, the key and what is wrong with it. A form puts the `problems` into its own words."""

    def __init__(self, message: str, problems: Sequence[ErrorDetails] = ()) -> None:
        super().__init__(message)
        self.problems = problems


def load_settings(path: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Settings:
    """The event file's keys, then the table's own, then `overrides`. Without a path, the table's file may be absent."""
    usual = find_paths().settings
    own = _tree_of(read_document(path or usual), path or usual) if path or usual.exists() else {}
    return _with_event(own, path or usual, overrides or {})


def settings_in(document: TOMLDocument, path: Path) -> Settings:
    """The settings that there would be if the document were saved at the path."""
    return _with_event(_tree_of(document, path), path, {})


def _with_event(own: Tree, path: Path, overrides: Mapping[str, Any]) -> Settings:
    event: Tree = {}
    tournament = own.get("tournament")
    if isinstance(tournament, dict) and isinstance(name := tournament.get("event_file"), str) and name:
        event_path = path.parent / Path(name).expanduser()
        _checked(event := _tree_of(read_document(event_path), event_path), event_path)
        if "programs" in event:  # Whoever wrote it would choose what this computer runs.
            raise SettingsError(f"{event_path}: [programs] belongs in each computer's own settings. Move it to {path}")
    return _checked(_merged(_merged(event, own), overrides), path)


def named_gnubg() -> str:
    """The path that the table's settings give for GNU Backgammon, or nothing. Raises SettingsError."""
    named = load_settings().programs.gnubg
    return named and str(find_paths().home / Path(named).expanduser())


def read_document(path: Path) -> TOMLDocument:
    """A TOML file with its comments and layout. Raises SettingsError."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise SettingsError(f"{path}: larger than {MOST_BYTES // 1000} kB, so it is not a settings file")
        # Text that is copied from a web page has no-break spaces.
        return tomlkit.parse(text.replace("\u00a0", " "))
    except OSError as error:
        raise SettingsError(f"{path}: cannot read the settings: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8") from error
    except TOMLKitError as error:
        raise SettingsError(f"{path}: {str(error).rstrip('.')}{_key_at(text, error)}. {_TOML_HELP}") from error
    except RecursionError as error:
        raise SettingsError(f"{path}: nested too deeply to be a settings file") from error


_TOML_HELP = (
    'Lines look like [section], name = "text" in straight quotes, length = 7 or cube = false; a comment begins with #, '
    "and a path with backslashes goes in 'single quotes'"
)


def _key_at(text: str, error: TOMLKitError) -> str:
    """Names the key whose value the error is in. The value may be a credential, so it is left out."""
    if not isinstance(error, ParseError) or "already exists" in str(error):
        return ""
    key, equals, _ = "".join(text.splitlines()[error.line - 1 : error.line]).partition("=")
    return f", in the value of {key.strip()}" if equals else ""


def plain_key(key: str) -> str:
    """A key as the settings name it, however it was typed."""
    return key.strip().lower().replace("-", "_")


def _tree_of(document: TOMLDocument, path: Path) -> Tree:
    return _plain_keys(document.unwrap(), path)


def _plain_keys(tree: Tree, path: Path) -> Tree:
    plain: Tree = {}
    for key, value in tree.items():
        if (name := plain_key(key)) in plain:
            raise SettingsError(f"{path}: {name} is given twice")
        if _too_large(value):
            raise SettingsError(f"{path}: the number for {name} is far too large. Shorten it")
        plain[name] = _plain_keys(value, path) if isinstance(value, dict) else value
    return plain


def _too_large(value: object) -> bool:
    """True for a number that is too long to be printed, which a file can hold in hexadecimal."""
    if isinstance(value, list):
        return any(_too_large(list(item.values()) if isinstance(item, dict) else item) for item in value)
    return isinstance(value, int) and value.bit_length() > MOST_BITS


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> Tree:
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _merged(under[key], value) if both else value
    return merged


def _checked(tree: Tree, path: Path) -> Settings:
    if str(tree.get("version", 1)) != "1":
        raise SettingsError(f"{path}: version is {tree['version']!r}, and this release of gammoneye reads version 1")
    try:
        return Settings.model_validate(tree)
    except ValidationError as error:
        raise SettingsError(f"{path}: {'; '.join(map(_described, error.errors()))}", error.errors()) from None


def _described(error: ErrorDetails) -> str:
    key = ".".join(str(part) for part in error["loc"] if isinstance(part, str) and part != "[key]")
    if error["type"] == "extra_forbidden":
        return f"{key} is not a setting{_suggestion(key)}"
    if error["type"] == "model_type":
        return f"{key} is a section: write [{key}] on a line of its own, and its keys below"
    if error["type"] == "too_short" and isinstance(error["input"], str | int):
        return f"{key}: should have at least {error['ctx']['min_length']} characters"
    reason = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    return f"{key}: {reason}" if key else reason


def _suggestion(key: str) -> str:
    """The same key in another section, or else the nearest in spelling."""
    known = list(Settings.model_fields)
    for section, value in Settings():
        known += [f"{section}.{name}" for name, _ in value] if isinstance(value, BaseModel) else []
    elsewhere = [name for name in known if name.rpartition(".")[2] == key.rpartition(".")[2]]
    nearest = elsewhere or difflib.get_close_matches(key, known, 1)
    if not nearest:
        return ""
    section, _, name = nearest[0].rpartition(".")
    place = f" under [{section}]" if section else " above the first section" if elsewhere else ""
    return f" (did you mean {name}{place}?)"
