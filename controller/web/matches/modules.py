"""The scripts of a match's page, which are modules that import one another."""

import hashlib
import posixpath
import re
from functools import cache, partial
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"
SCRIPT = "match/page.js"

_IMPORT = re.compile(r'(?<=from ")\.[\w./-]+(?=")')


@cache
def page_modules() -> dict[str, str]:
    """Each one's text under its path in the static folder, which is also how the texts now name each other."""
    modules: dict[str, str] = {}
    waiting = [SCRIPT]

    def named(importer: str, found: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(importer), found[0])))
        return waiting[-1]

    while waiting:
        if (name := waiting.pop()) not in modules:
            modules[name] = _IMPORT.sub(partial(named, name), (STATIC / name).read_text(encoding="utf-8"))
    return modules


@cache
def edition() -> str:
    """A digest of all the scripts, so that a browser may keep for good what it got under it."""
    return hashlib.sha256(repr(page_modules()).encode()).hexdigest()[:12]
