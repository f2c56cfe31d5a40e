"""The one error of every reader, and messages that can be translated after they were made."""


class FormatError(ValueError):
    """The text cannot be read as what it should be. Breaking the rules of the game is not this error."""


def quoted(text: str, most: int = 60) -> str:
    """A piece of the input that is safe to print in a message."""
    return repr(text if len(text) <= most else text[:most] + "...")


class Phrase(str):
    """An English message that remembers how it was made, so that a page can say it in another language."""

    template: str
    values: dict[str, object]


def phrase(template: str, /, **values: object) -> Phrase:
    """The template with its {placeholders} filled. A value may be a phrase itself."""
    text = Phrase(template.format_map(values))
    text.template, text.values = template, values
    return text


class BadSetting(ValueError):
    """A setting cannot be used. The message names keys of the file, and `words` say the same to somebody at a form."""

    def __init__(self, message: str, words: Phrase) -> None:
        super().__init__(message)
        self.words = words


def message_of(thing: object) -> str:
    """Like `str`, but a phrase stays one, also when an error was raised with it."""
    words = thing.args[0] if isinstance(thing, Exception) and thing.args else thing
    return words if isinstance(words, Phrase) else str(thing)


def on_line(line: int) -> Phrase:
    return phrase("line {line}", line=line)


def warning(place: Phrase, what: str) -> Phrase:
    """What is wrong at a place in a match file, such as `line 9: the game is unfinished`."""
    return phrase("{place}: {what}", place=place, what=what)


def N_(template: str) -> str:
    """Marks a template in a table for the translators."""
    return template
