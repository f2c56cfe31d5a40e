"""Players who gave no name are called by their colours, in whatever language is being read."""

from collections.abc import Iterable
from dataclasses import replace

from controller.feedback.language import N_, Language
from controller.match.state import MatchState
from controller.rules import Side

_COLOURS = {Side.LIGHT: N_("Light"), Side.DARK: N_("Dark")}


def named_in(lang: Language, state: MatchState, spoken: Iterable[Language]) -> MatchState:
    """Translates the names that are colours, in English or a language in `spoken`. With none, it is the same object."""
    stored_in = (Language(), *spoken)
    light, dark = (
        lang.gettext(colour)
        if any(state.name(side) == each.gettext(colour) for each in stored_in)
        else state.name(side)
        for side, colour in _COLOURS.items()
    )
    return state if (light, dark) == (state.light, state.dark) else replace(state, light=light, dark=dark)
