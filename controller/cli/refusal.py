"""How a command says that it cannot use its input."""

EXIT_FAULT_FOUND = 1
EXIT_UNUSABLE = 2


class Refusal(Exception):
    """The input cannot be used. The message names the file, the cause and what to do."""
