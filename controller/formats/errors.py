"""The one error of every reader."""


class FormatError(ValueError):
    """The text cannot be read as what it should be. Breaking the rules of the game is not this error."""


def quoted(text: str, most: int = 60) -> str:
    """A piece of the input that is safe to print in a message."""
    return repr(text if len(text) <= most else text[:most] + "...")
