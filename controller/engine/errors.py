"""Why GNU Backgammon gave no answer. The messages are fit to print."""

from controller.feedback.installing import INSTALL_GNUBG
from controller.feedback.language import Language
from controller.feedback.wording import refusal_text
from controller.formats.errors import Phrase
from controller.match.orders import Objection

NAME_IT = "If it lies in an unusual place, give that as `gnubg` under [programs] in settings.toml."


class EngineError(Exception):
    """No answer came. Refereeing does not depend on one."""

    def said_in(self, lang: Language) -> str:
        """One line for a page."""
        if isinstance(self, EngineMissing):
            return refusal_text(lang, Objection.ENGINE_MISSING)
        cause = self.args[0]
        return lang.reworded(cause) if isinstance(cause, Phrase) else refusal_text(lang, Objection.ENGINE_FAILED)


class EngineMissing(EngineError):
    def __init__(self) -> None:
        super().__init__(f"GNU Backgammon is not installed. {NAME_IT} To install it: {INSTALL_GNUBG}")


class EngineFailed(EngineError):
    """GNU Backgammon crashed, took too long, or was asked about something that it cannot judge."""
