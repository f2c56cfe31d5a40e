"""What the table says now: one caption about the game, and at most one banner about anything else."""

from dataclasses import dataclass
from enum import StrEnum

from controller.feedback import wording
from controller.feedback.exercise import Solution
from controller.feedback.faults import fault_text, lesson_text, void_text
from controller.feedback.language import N_, Language
from controller.feedback.view import CubeHint, Trouble, View
from controller.match.events import Flagged, Voided
from controller.match.orders import Objection
from controller.referee.progress import Phase
from controller.rules import BAR, OFF, Fault, Shift, Side, notation
from vision.observation import Hindrance

MOST_MISPLACED = 4
"""With more checkers out of place than this, the players are still setting up, and naming one would not help."""


class Tone(StrEnum):
    PLAIN = "plain"
    GOOD = "good"
    ADVICE = "advice"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Caption:
    headline: str
    detail: str = ""
    tone: Tone = Tone.PLAIN
    remedy: str = ""
    """What to do about an error."""
    lesson: str = ""
    """The rule behind an error, for beginners."""


_VIEW_FAULTS = {
    "small": N_("The board is too small in the picture. Lower the camera."),
    "tilted": N_("The view is too slanted. Move the camera over the board."),
    "dark": N_("The picture is too dark. Add light."),
    "glare": N_("There is glare on the board. Move the lamp aside."),
    "blurred": N_("The picture is out of focus."),
    "cut-off": N_("Part of the board is outside the picture."),
    "edge-hidden": N_("The edge of the board is hidden. The camera must see the base of every point."),
}

_HINDRANCES = {
    Hindrance.NO_BOARD: (N_("Looking for the board"), N_("Put the whole board under the camera.")),
    Hindrance.DARK: (N_("Too dark"), N_("The picture is black. Add light, or uncover the lens.")),
    Hindrance.COVERED: (N_("Board covered"), N_("Something hides most of the board. Take it away.")),
    Hindrance.UNSTEADY: (N_("Unsteady picture"), N_("Steady the camera, or use a lamp that does not flicker.")),
    Hindrance.OTHER_BOARD: (N_("Another board"), N_("To play on this one, choose Find the board again.")),
    Hindrance.TURNED: (N_("Picture turned"), N_("Turn the camera back, or wait a moment.")),
}

_CUBE_ADVICE = {
    CubeHint.NO_DOUBLE: N_("Do not double."),
    CubeHint.DOUBLE: N_("Double."),
    CubeHint.TOO_GOOD: N_("Too good to double: play on for a gammon."),
    CubeHint.TAKE: N_("Take the double."),
    CubeHint.DROP: N_("Drop the double."),
}


def caption_for(view: View) -> Caption:
    return _interruption(view) or _practice(view) or _coaching(view) or _game(view)


def banner_for(view: View) -> Caption | None:
    """A passing notice, a standing warning, or nothing."""
    lang, state = view.language, view.state
    if isinstance(view.notice, Objection):
        return Caption(wording.refusal_text(lang, view.notice), tone=Tone.WARNING)
    if isinstance(view.notice, Voided):
        return Caption(lang.gettext("The roll {roll} was not played.", roll=view.notice.roll), tone=Tone.WARNING)
    if view.notice:
        tone = Tone.ERROR if isinstance(view.notice, Flagged) else Tone.ADVICE
        return Caption(wording.event_text(lang, view.notice, state), tone=tone)
    if Trouble.DISK_FULL in view.troubles:
        return Caption(lang.gettext("The disk is full or faulty. Play goes on, but is not saved."), tone=Tone.ERROR)
    if view.director_called and not view.paused:
        return Caption(lang.gettext("The director has been called."), tone=Tone.WARNING)
    if view.progress.hidden and view.live and not view.silent:
        return Caption(lang.gettext("Points or dice are hidden. Uncover them to go on."), tone=Tone.WARNING)
    if view.question:
        text = lang.gettext("Is this right? {turn}", turn=wording.entry_text(lang, view.question, state))
        return Caption(text, tone=Tone.WARNING)
    if state.unconfirmed_gammon is not None:
        return Caption(lang.gettext("Was that a gammon? Confirm it to end the match."), tone=Tone.WARNING)
    if view.clock_held:
        return Caption(lang.gettext("The clock is stopped. Choose Resume to start it."), tone=Tone.WARNING)
    if view.view_faults and view.progress.phase is Phase.SET_UP:
        return Caption(view_fault_text(view), tone=Tone.WARNING)
    return None


def view_fault_text(view: View) -> str:
    return view.language.gettext(_VIEW_FAULTS[view.view_faults[0].replace("_", "-")])


def hindrance_caption(lang: Language, hindrance: Hindrance | None) -> Caption:
    headline, detail = _HINDRANCES[hindrance or Hindrance.NO_BOARD]
    return Caption(lang.gettext(headline), lang.gettext(detail), Tone.WARNING)


def _interruption(view: View) -> Caption | None:
    """Whatever keeps the game from going on."""
    _ = view.language.gettext
    if Trouble.CAMERA_DEAD in view.troubles and view.phone_camera:
        detail = _("The board is not being watched. Wake the phone, and keep its page in front.")
        return Caption(_("The phone is gone"), detail, Tone.ERROR)
    if Trouble.CAMERA_DEAD in view.troubles:
        return Caption(_("No camera"), _("The board is not being watched. Check the camera's cable."), Tone.ERROR)
    if Trouble.CAMERA_FROZEN in view.troubles:
        return Caption(_("Camera frozen"), _("The board is not being watched. Reconnecting."), Tone.ERROR)
    if view.tournament and view.clock and view.clock.flagged and not view.state.over:
        detail = _("{name} is out of time.", name=view.state.name(view.clock.flagged))
        return Caption(_("Flag fall"), detail, Tone.ERROR)
    if view.paused:
        detail = _("The director has been called.") if view.director_called else _("The board is not being watched.")
        return Caption(_("Paused"), detail, Tone.WARNING)
    if Trouble.CAMERA_STARTING in view.troubles:
        detail = _("Open the camera's link on the phone.") if view.phone_camera else _("Waiting for the camera.")
        return Caption(_("Starting"), detail)
    if Trouble.NO_BOARD in view.troubles:
        return hindrance_caption(view.language, view.hindrance)
    return None


def _practice(view: View) -> Caption | None:
    """The caption of practice. There is none while the position is being played, when the table speaks as in a game."""
    _ = view.language.gettext
    if (exercise := view.coaching.exercise) is None:
        return None
    if exercise.solution:
        return _solution(view, exercise.solution)
    if exercise.answered:
        return Caption(_("Thinking"), tone=Tone.ADVICE)
    match view.progress.phase:
        case Phase.SET_UP:
            tally = _("{solved} of {tried} right", solved=exercise.solved, tried=exercise.tried)
            return Caption(
                tally if exercise.tried else _("Practice"),
                _("Set up the position shown."),
                Tone.PLAIN,
                _next_shift(view),
            )
        case Phase.ROLL:
            return Caption(_("Double or not?"), _("Answer in the menu or on the page."), Tone.ADVICE)
        case Phase.DOUBLED:
            return Caption(_("Take or drop?"), _("Answer in the menu or on the page."), Tone.ADVICE)
    return None


def _solution(view: View, solution: Solution) -> Caption:
    _ = view.language.gettext
    best, loss = wording.choice_text(view.language, solution.best), format(solution.loss, ".3f")
    onwards = _("Press a turn button to go on.")
    if solution.right:
        detail = best if solution.chosen == solution.best else _("As good as {best}.", best=best)
        return Caption(_("Right"), detail, Tone.GOOD, onwards)
    remedy = _("Follow the lights, or press a turn button.") if view.progress.put_back else onwards
    return Caption(_("That cost {loss}", loss=loss), _("Best: {best}.", best=best), Tone.WARNING, remedy)


def _coaching(view: View) -> Caption | None:
    _ = view.language.gettext
    coaching, progress = view.coaching, view.progress
    if progress.fault or progress.phase is Phase.RESTORE:
        return None
    if coaching.blunder:
        detail = _("That cost {loss} in equity. Undo takes it back.", loss=format(coaching.blunder.loss, ".3f"))
        return Caption(_("Blunder"), detail, Tone.WARNING)
    if coaching.cube_advice:
        return Caption(_("Hint"), _(_CUBE_ADVICE[coaching.cube_advice]), Tone.ADVICE)
    if suggestion := coaching.suggestion:
        play = notation(suggestion.moves) or _("No legal move.")
        if suggestion.side is coaching.computer:
            return Caption(_("{name} plays", name=view.state.name(suggestion.side)), play, Tone.ADVICE)
        return Caption(_("Hint"), play, Tone.ADVICE)
    if coaching.thinking:
        return Caption(_("Thinking"), tone=Tone.ADVICE)
    if progress.phase is Phase.ROLL and coaching.computer and not progress.void:
        side = progress.side or coaching.starter
        detail = _("Throw both dice for the computer.") if side is coaching.computer else _("Throw both dice.")
        if side and not progress.side:
            return Caption(_("{name} begins", name=view.state.name(side)), detail)
        if side is coaching.computer and not (coaching.computer_throws or view.state.position.closed_out(side)):
            return Caption(_("{name} to roll", name=view.state.name(side)), detail)
    return None


def _game(view: View) -> Caption:
    _ = view.language.gettext
    state, progress = view.state, view.progress
    name = state.name(progress.side) if progress.side else ""
    if state.over:
        return Caption(_("Match over"), wording.result_text(view.language, state), Tone.GOOD)
    if view.silent and progress.phase is not Phase.RESTORE:
        return Caption(_("Game {number}", number=len(state.past) + 1))
    if progress.fault:
        return _illegal(view, progress.fault)
    match progress.phase:
        case Phase.SET_UP:
            return _set_up(view)
        case Phase.RESTORE:
            detail = _("The board differs from the record.")
            return Caption(_("Restore the board"), detail, Tone.WARNING, _next_shift(view))
        case Phase.DOUBLED:
            doubler, value = state.name(state.on_roll or Side.LIGHT), state.match.cube.value * 2
            headline = _("{name} doubles to {value}", name=doubler, value=value)
            return Caption(headline, _("{name}: take or drop?", name=name), Tone.WARNING)
        case Phase.MOVE:
            return Caption(_("{name} to play", name=name) if name else _("Opening roll"), _what_remains(view))
        case _ if progress.void:
            return Caption(_("Throw again"), void_text(view.language, progress.void), Tone.WARNING)
        case _ if not name:
            return Caption(_("Opening roll"), _("Each player throws one die."))
        case _ if view.aids.legal_plays and progress.side and state.position.closed_out(progress.side):
            return Caption(_("{name} is closed out", name=name), _("No need to roll."))
        case _:
            last = wording.entry_text(view.language, state.game.entries[-1], state) if state.game.entries else ""
            return Caption(_("{name} to roll", name=name), last)


def _illegal(view: View, fault: Fault) -> Caption:
    _ = view.language.gettext
    if view.opponent_chooses and view.progress.side:
        remedy = _("{name} chooses: it stands, or is played again.", name=view.state.name(view.progress.side.opponent))
    elif view.tournament:
        remedy = _("Correct it before the next roll, or it stands.")
    else:
        remedy = _("Put the checkers back and play again.") if view.progress.put_back else _("Play the roll.")
    lesson = lesson_text(view.language, fault.reason) if view.aids.explanations else ""
    return Caption(_("Illegal play"), fault_text(view.language, fault), Tone.ERROR, remedy, lesson)


def _set_up(view: View) -> Caption:
    _ = view.language.gettext
    state = view.state
    if state.past and (outcome := state.past[-1].outcome):
        headline = _("Set up game {number}", number=len(state.past) + 1)
        return Caption(headline, wording.outcome_text(view.language, outcome, state), Tone.GOOD, _next_shift(view))
    usual = state.position == state.match.terms.start
    detail = _("Set up the opening position.") if usual else _("Set up the position shown.")
    return Caption(_("Set up the board"), detail, Tone.PLAIN, _next_shift(view))


def _next_shift(view: View) -> str:
    shifts = view.progress.put_back
    if len(shifts) > MOST_MISPLACED:
        return view.language.ngettext("{n} checker is out of place.", "{n} checkers are out of place.", len(shifts))
    return _shift_text(view, shifts[0]) if shifts else ""


def _shift_text(view: View, shift: Shift) -> str:
    _ = view.language.gettext
    values = {"name": view.state.name(shift.side), "start": shift.start, "end": shift.end}
    if shift.end == BAR:
        return _("{name}: a checker belongs on the bar.", **values)
    if shift.start == BAR:
        return _("{name}: a checker does not belong on the bar.", **values)
    if shift.start == OFF:
        return _("{name}: a checker is missing on the {end} point.", **values)
    if shift.end == OFF:
        return _("{name}: one checker too many on the {start} point.", **values)
    return _("{name}: move a checker from the {start} point to the {end} point.", **values)


def _what_remains(view: View) -> str:
    _ = view.language.gettext
    progress, stage = view.progress, view.progress.stage
    if stage is None:
        return "" if progress.roll or view.tournament else _("No roll has been seen yet.")
    if not stage.complete:
        dice = ", ".join(map(str, stage.remaining))
        # A roll that was entered, or kept by Undo, never had dice to lift. Under a clock, lifting them means nothing.
        if not (progress.dice_lying or view.state.roll_by_hand or view.clock):
            return _("The roll stands, though the dice are gone. Still to play: {dice}", dice=dice)
        return _("Still to play: {dice}", dice=dice) if stage.moves else ""
    if not stage.moves:
        return _("No legal move.")
    if progress.dice_lying and not view.clock:
        return _("{play}. Lift the dice to end the turn.", play=notation(stage.moves))
    return _("{play}. Press a turn button to end the turn.", play=notation(stage.moves))
