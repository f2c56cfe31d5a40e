"""Where this computer has GNU Backgammon."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

_IN_A_MAC_APP = "Contents/MacOS/local/bin"
_named: Callable[[], str] = str


def ask_first(named: Callable[[], str]) -> None:
    """Sets, for the whole process, a function that gives the user's choice of program or folder, or an empty text."""
    global _named
    _named = named


def find_gnubg() -> str | None:
    """One that the user has named is given even if it is not there, so that the failure to start it says so."""
    if named := _named():
        path = Path(named)
        # On Windows, people know the window program. The one that takes commands lies beside it.
        folders = [path.parent] if path.name.lower() == "gnubg.exe" else [path, path / _IN_A_MAC_APP]
        return _first_in(folders) or named
    return _first_in([*map(Path, filter(None, os.get_exec_path())), *_installers_folders()])


def _first_in(folders: list[Path]) -> str | None:
    """The program's path in the first folder that has it. It is absolute, since gnubg starts in a folder of its own."""
    name = "gnubg-cli.exe" if sys.platform == "win32" else "gnubg"
    return next(filter(None, (shutil.which(str(folder.absolute() / name)) for folder in folders)), None)


def _installers_folders() -> list[Path]:
    """Windows's installer leaves PATH alone, and neither a service nor a Mac's desktop has the others on it."""
    if sys.platform == "win32":
        roots = filter(None, map(os.environ.get, ("LOCALAPPDATA", "ProgramFiles(x86)", "ProgramFiles")))
        return [Path(root, name) for root in roots for name in ("gnubg", "GNU Backgammon")]
    if sys.platform == "darwin":
        apps = [Path(root, "Applications/gnubg.app", _IN_A_MAC_APP) for root in ("/", Path.home())]
        return [Path("/opt/local/bin"), Path("/opt/homebrew/bin"), Path("/usr/local/bin"), *apps]
    return [Path("/usr/games")]
