"""The languages that display, page and report speak.

The gettext catalogues are read as they are written, so there is no compiled copy to go stale.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from controller.formats.errors import Phrase, message_of

LANGUAGES = ("en", "cs", "da", "es")
CATALOGUES = Path(__file__).with_name("catalogues")


def N_(message: str) -> str:
    """Marks a message in a table for extraction. It is translated where it is used."""
    return message


@dataclass(frozen=True, slots=True)
class Language:
    code: str = "en"
    messages: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    plurals: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False, repr=False)
    """For each English singular, the translation of each plural form."""
    plural_form: Callable[[int], str] = field(default=lambda n: "one" if n == 1 else "other", compare=False, repr=False)
    """Gives the CLDR name of the form that a number takes."""

    def gettext(self, message: str, /, **values: object) -> str:
        """The message translated, with its {placeholders} filled. Braces inside the values stay text."""
        return self.messages.get(message, message).format_map(values)

    def ngettext(self, singular: str, plural: str, n: int, /, **values: object) -> str:
        """Like `gettext`, in the form that the number asks for. The placeholder {n} is that number."""
        forms = self.plurals.get(singular, {"one": singular, "other": plural})
        return forms.get(self.plural_form(n), forms["other"]).format_map({"n": n, **values})

    def reworded(self, text: object) -> str:
        """A phrase, or the error that was raised with one, in this language. Any other text stays as it is."""
        if not isinstance(text := message_of(text), Phrase):
            return text
        return self.gettext(text.template, **{name: self.reworded(value) for name, value in text.values.items()})

    @property
    def template_globals(self) -> dict[str, object]:
        return {"_": self.gettext, "ngettext": self.ngettext, "lang": self.code}

    def for_scripts(self) -> dict[str, str | Mapping[str, str]]:
        """The catalogue as JSON data, with plural forms under the names that `Intl.PluralRules` gives them."""
        return {**self.messages, **self.plurals}


@cache
def language(code: str = "en") -> Language:
    """The language with this code, or English if we do not speak it."""
    if code not in LANGUAGES[1:]:
        return Language()
    # English tables are spared these imports.
    from babel import Locale
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{code}.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and entry.string and all(entry.string)]
    # A catalogue lists the forms in the order in which whole numbers first call for them.
    plural_form = Locale(code).plural_form
    forms = list(dict.fromkeys(map(plural_form, range(1, 100))))
    return Language(
        code,
        {str(entry.id): str(entry.string) for entry in entries if not entry.pluralizable},
        {entry.id[0]: dict(zip(forms, entry.string or (), strict=True)) for entry in entries if entry.pluralizable},
        plural_form,
    )
