"""What is wrong with a form, in the words of its labels. Pydantic's own messages and keys never reach a page."""

from collections.abc import Mapping, Sequence
from typing import Any

from controller.feedback.language import N_, Language
from controller.formats.errors import BadSetting, Phrase, message_of

Problem = Mapping[str, Any]
"""One of the errors of a pydantic `ValidationError`."""

_LABELS = {
    "light": N_("Light"),
    "dark": N_("Dark"),
    "length": N_("Match length"),
    "round": N_("Round"),
    "score": N_("Score"),
    "seconds": N_("Seconds to add"),
    "note": N_("Note for the record"),
    "roll": N_("The roll"),
    "table": N_("Table"),
    "password": N_("Password"),
}
_REASONS = {
    "greater_than_equal": N_("Give at least {ge}."),
    "less_than_equal": N_("Give at most {le}."),
    "less_than": N_("Give less than {lt}."),
    "string_too_long": N_("Use at most {max_length} characters."),
    "int_from_float": N_("Give a whole number."),
    "int_parsing": N_("Give a whole number."),
    "int_type": N_("Give a whole number."),
    "float_parsing": N_("Give a number."),
    "float_type": N_("Give a number."),
    "missing": N_("Fill this in."),
}


def form_complaint(lang: Language, problems: Sequence[Problem], labels: Mapping[str, str] = _LABELS) -> str:
    """Puts the first problem into words. `labels` are by a field's name, or by its whole path with dots."""
    problem = problems[0] if problems else {"loc": ()}
    names = [part for part in problem["loc"] if isinstance(part, str)]
    label = next((labels[name] for name in (".".join(names), *reversed(names)) if name in labels), None)
    reason = _reason(lang, problem)
    return (f"{lang.gettext(label)}: {reason}" if label else reason).encode(errors="replace").decode()


def _reason(lang: Language, problem: Problem) -> str:
    _ = lang.gettext
    kind, limits = problem.get("type"), problem.get("ctx", {})
    error = limits.get("error")
    if isinstance(words := error.words if isinstance(error, BadSetting) else message_of(error), Phrase):
        return lang.reworded(words)
    if kind in ("string_too_short", "too_short") and isinstance(problem["input"], str):
        least = limits["min_length"]
        return _("Fill this in.") if least == 1 else _("Use at least {n} characters.", n=least)
    if kind in _REASONS:
        return _(_REASONS[kind], **{key: f"{limit:g}" for key, limit in limits.items()})
    return _("That cannot be used. Check what you entered, or reload the page.")
