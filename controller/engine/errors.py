"""Why GNU Backgammon gave no answer. The messages are fit to print."""

from controller.feedback.installing import INSTALL_GNUBG

NAME_IT = "If it lies in an unusual place, give that as `gnubg` under [programs] in settings.toml."


class EngineError(Exception):
    """No answer came. Refereeing does not depend on one."""


class EngineMissing(EngineError):
    def __init__(self) -> None:
        super().__init__(f"GNU Backgammon is not installed. {NAME_IT} To install it: {INSTALL_GNUBG}")


class EngineFailed(EngineError):
    """It crashed, took too long, or was asked about something that it cannot judge."""
