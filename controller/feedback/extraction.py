"""Finds every translatable sentence in the sources. Run as a module, it brings the catalogues up to date."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from controller.feedback.language import CATALOGUES, LANGUAGES

SOURCES = Path(__file__).parents[1]
_METHODS = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract"), ("**.js", "javascript")]
_OPTIONS = {"**.js": {"parse_template_string": True, "jsx": False}, "**.html": {"silent": "false"}}
_KEYWORDS = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2)}


def extract() -> Catalog:
    """The English messages, each with the files that use it."""
    template = Catalog()
    for name, _, message, _, _ in extract_from_dir(SOURCES, _METHODS, _OPTIONS, _KEYWORDS):
        template.add(message, locations=[(name, 0)])
    return template


def update(code: str, template: Catalog) -> list[str]:
    """Rewrites one catalogue, and gives the messages that await a translation."""
    path = CATALOGUES / f"{code}.po"
    with path.open("rb") as file:
        catalogue = read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    entries = (entry for entry in catalogue if entry.id)
    return [str(entry.id) for entry in entries if not (entry.string and all(entry.string))]


if __name__ == "__main__":
    found = extract()
    for language_code in LANGUAGES[1:]:
        print(f"{language_code}.po: {len(update(language_code, found))} of {len(found)} messages to translate")
