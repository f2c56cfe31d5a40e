"""Why GNU Backgammon gave no answer. The messages are fit to print."""

INSTALL = "sudo apt install gnubg"


class EngineError(Exception):
    """No answer came. Refereeing does not depend on one."""


class EngineMissing(EngineError):
    def __init__(self) -> None:
        super().__init__(f"GNU Backgammon is not installed. On Debian, Ubuntu or Pi OS: {INSTALL}")


class EngineFailed(EngineError):
    """It crashed, took too long, or was asked about something that it cannot judge."""
