"""The record in sentences: one for each turn, result, breach, ruling and refusal."""

from controller.feedback.exercise import Choice
from controller.feedback.faults import cube_fault_text, fault_text, void_text
from controller.feedback.installing import INSTALL_GNUBG
from controller.feedback.language import N_, Language
from controller.match import events as ev
from controller.match.orders import Objection
from controller.match.rulings import rulings_in_force
from controller.match.state import MatchState
from controller.match.table_events import DirectorCalled, FlagFell
from controller.match.turns import CubeCall, Doubt, Entry, Illegal, Inference, Outcome, Turn
from controller.rules import CubeAction, Ending, Match, Play, notation

_CUBE_ACTIONS = {
    CubeAction.DOUBLE: N_("{name} doubles."),
    CubeAction.TAKE: N_("{name} takes."),
    CubeAction.DROP: N_("{name} drops."),
    CubeAction.BEAVER: N_("{name} beavers."),
    CubeAction.RACCOON: N_("{name} raccoons."),
}

_CUBE_CHOICES = {
    None: N_("No double"),
    CubeAction.DOUBLE: N_("Double"),
    CubeAction.TAKE: N_("Take"),
    CubeAction.DROP: N_("Drop"),
    CubeAction.BEAVER: N_("Beaver"),
    CubeAction.RACCOON: N_("Raccoon"),
}

_ILLEGAL = {
    Illegal.OPEN: N_("Illegal play."),
    Illegal.CORRECTED: N_("Illegal play, corrected."),
    Illegal.STOOD: N_("Illegal play, which stood."),
}

_DOUBTS = {
    Doubt.DICE: N_("Unsure of the dice."),
    Doubt.BOARD: N_("Unsure of the position."),
    Doubt.LEGALITY: N_("Unsure whether it was legal."),
    Doubt.MISSED: N_("This turn was not seen."),
    Doubt.CUBE: N_("Unsure of the cube."),
    Doubt.MISFIT: N_("After an edit, this no longer fits."),
    Doubt.PLAY: N_("The file gives no play that can be made here."),
    Doubt.POSITION: N_("The board is not known here, since an earlier play is missing."),
}

_INFERENCES = {
    Inference.DICE: N_("The dice were inferred."),
    Inference.CHECKERS: N_("Hidden checkers were inferred."),
    Inference.TURN: N_("The whole turn was inferred."),
}

_BREACHES = {
    ev.Breach.MISPLAY: N_("The board shows no legal play."),
    ev.Breach.WRONG_SET_UP: N_("The board was set up wrongly."),
    ev.Breach.ROLL_OUT_OF_TURN: N_("A roll was made out of turn."),
    ev.Breach.PREMATURE_ROLL: N_("A roll was made before the turn had ended."),
    ev.Breach.INVALID_ROLL_PLAYED: N_("A roll that was not valid was played."),
    ev.Breach.FORBIDDEN_DOUBLE: N_("That double is not allowed."),
    ev.Breach.PREMATURE_DOUBLE: N_("A double was made before the turn had ended. It stands."),
    ev.Breach.ROLL_BEFORE_ANSWER: N_("A roll was made before the double was answered."),
}

_RULINGS = {
    ev.Ruling.STANDS: N_("Ruling: the play stands."),
    ev.Ruling.REPLAY: N_("Ruling: the turn is played again."),
    ev.Ruling.REWIND: N_("Ruling: play goes back to an earlier turn."),
    ev.Ruling.SCORE: N_("Ruling: the score is adjusted."),
    ev.Ruling.CLOCK: N_("Ruling: the clock is adjusted."),
    ev.Ruling.FORFEIT: N_("Ruling: the match is forfeited."),
}

_REFUSALS: dict[Objection, str] = {
    Objection.MATCH_OVER: N_("The match is over."),
    Objection.NOT_BEGUN: N_("Set the board up first."),
    Objection.NOT_YOUR_TURN: N_("It is the other player's turn."),
    Objection.NO_ROLL: N_("No roll has been seen yet."),
    Objection.NO_DOUBLE: N_("No double is on offer."),
    Objection.DOUBLE_PENDING: N_("Take or drop the double first."),
    Objection.FORBIDDEN_DOUBLE: N_("That double is not allowed."),
    Objection.NOTHING_TO_UNDO: N_("There is nothing to undo."),
    Objection.NOTHING_TO_REDO: N_("There is nothing to redo."),
    Objection.STALE: N_("The record has changed meanwhile. Look again."),
    Objection.PLAY_MISSING: N_("First enter the earliest missing play."),
    Objection.NO_SUCH_TURN: N_("There is no such turn."),
    Objection.BOARD_HIDDEN: N_("Part of the board is hidden."),
    Objection.IMPOSSIBLE_POSITION: N_("No game can reach that position."),
    Objection.IMPOSSIBLE_SCORE: N_("That score is not possible in this match."),
    Objection.TOO_MUCH_RESIGNED: N_("That much can no longer be lost."),
    Objection.GAMMON_UNCONFIRMED: N_("Was that a gammon? Confirm it to end the match."),
    Objection.WATCHING_ONLY: N_("Spectators can only watch."),
    Objection.DIRECTOR_ONLY: N_("Only the director may do that."),
    Objection.BUSY: N_("The table is busy. Try again."),
    Objection.NO_CLOCK: N_("This match has no clock."),
    Objection.FLAG_DOWN: N_("A flag has fallen. Add time to that clock, or rule a forfeit."),
    Objection.NO_SUCH_MATCH: N_("That match cannot be resumed."),
    Objection.AID_OFF: N_("That help is switched off."),
    Objection.NOTHING_TO_ADVISE: N_("There is nothing to decide now."),
    Objection.ENGINE_MISSING: N_("Install GNU Backgammon first: {how}"),
    Objection.ENGINE_FAILED: N_("GNU Backgammon does not answer."),
    Objection.NOT_ITS_PLAY: N_("The computer chose another play."),
    Objection.NOT_FOR_COMPUTER: N_("The computer decides that for itself."),
    Objection.RESIGNED_TOO_LITTLE: N_("The computer refuses. Resign more, or play on."),
    Objection.NOTHING_TO_PRACTISE: N_("There is nothing to practise now."),
    Objection.PRACTISING: N_("Stop practising first."),
    Objection.CANNOT_SHUT_DOWN: N_("This computer cannot be shut down from here."),
}


def refusal_text(lang: Language, refusal: Objection) -> str:
    return lang.gettext(_REFUSALS[refusal], how=INSTALL_GNUBG)


def terms_text(lang: Language, match: Match) -> str:
    length = _length_text(lang, match)
    return lang.gettext("{terms}, Nackgammon", terms=length) if match.terms.nackgammon else length


def _length_text(lang: Language, match: Match) -> str:
    if match.terms.money:
        return lang.gettext("Single games")
    if match.crawford:
        return lang.gettext("Match to {length}, Crawford game", length=match.terms.length)
    return lang.gettext("Match to {length}", length=match.terms.length)


def play_text(lang: Language, turn: Turn) -> str:
    """A turn's roll and moves, such as `31: 8/5 6/5`."""
    return f"{turn.roll}: {moves_text(lang, turn)}" if turn.roll else moves_text(lang, turn)


def moves_text(lang: Language, turn: Turn) -> str:
    """A turn's moves, such as `8/5 6/5`, or why there are none."""
    _ = lang.gettext
    if turn.roll is None:
        return _("closed out") if turn.placed and turn.before.closed_out(turn.side) else _("roll not seen")
    return turn.play or (_("no move") if turn.placed or turn.written is not None else _("play not known"))


def choice_text(lang: Language, choice: Choice) -> str:
    """A play as players write it, or a cube decision."""
    return notation(choice.moves) if isinstance(choice, Play) else lang.gettext(_CUBE_CHOICES[choice])


def verdict_text(lang: Language, entry: Entry) -> str:
    """What was illegal or doubtful about an entry. Empty if nothing was."""
    sentences = [lang.gettext(_DOUBTS[doubt]) for doubt in entry.doubts]
    if isinstance(entry, Turn) and entry.illegal:
        sentences[:0] = [lang.gettext(_ILLEGAL[entry.illegal]), *([fault_text(lang, f)] if (f := entry.fault) else [])]
    return " ".join(sentences)


def inference_text(lang: Language, entry: Entry) -> str:
    return " ".join(lang.gettext(_INFERENCES[inference]) for inference in entry.inferred)


def entry_text(lang: Language, entry: Entry, state: MatchState) -> str:
    """Who did what, without the verdict."""
    if isinstance(entry, CubeCall):
        return lang.gettext(_CUBE_ACTIONS[entry.action], name=state.name(entry.side))
    return f"{state.name(entry.side)} {play_text(lang, entry)}"


def judged_entry_text(lang: Language, entry: Entry, state: MatchState) -> str:
    """Who did what, and the verdict if there is one."""
    return " - ".join(filter(None, [entry_text(lang, entry, state), verdict_text(lang, entry)]))


def outcome_text(lang: Language, outcome: Outcome, state: MatchState) -> str:
    name, points = state.name(outcome.winner), outcome.points
    if outcome.ending is Ending.RESIGNATION:
        text = lang.ngettext(
            "{name} wins {n} point by resignation.", "{name} wins {n} points by resignation.", points, name=name
        )
    else:
        text = lang.ngettext("{name} wins {n} point.", "{name} wins {n} points.", points, name=name)
    return f"{text} {lang.gettext('Unsure of the result.')}" if outcome.unsure else text


def result_text(lang: Language, state: MatchState) -> str:
    """How a match that is over ended."""
    if state.winner is None:
        return lang.gettext("The match was abandoned.")
    if state.closed:
        return lang.gettext("{name} wins the match by forfeit.", name=state.name(state.winner))
    return lang.gettext("{name} wins the match.", name=state.name(state.winner))


def breach_text(lang: Language, flag: ev.Flagged) -> str:
    text = lang.gettext(_BREACHES[flag.breach])
    return f"{text} {cube_fault_text(lang, flag.cube_fault)}" if flag.cube_fault else text


def ruling_text(lang: Language, ruled: ev.Ruled, state: MatchState) -> str:
    """A ruling in words, with its player and amount where it names them."""
    _ = lang.gettext
    name = state.name(ruled.side) if ruled.side else ""
    match ruled.ruling:
        case ev.Ruling.STANDS if name:
            return _("Ruling: the play by {name} stands.", name=name)
        case ev.Ruling.REPLAY if name:
            return _("Ruling: {name} plays the turn again.", name=name)
        case ev.Ruling.REWIND if name:
            return _("Ruling: play goes back to an earlier turn by {name}.", name=name)
        case ev.Ruling.SCORE if ruled.score:
            score = f"{state.light} {ruled.score.light}, {state.dark} {ruled.score.dark}"
            return _("Ruling: the score is set to {score}.", score=score)
        case ev.Ruling.CLOCK if name and ruled.seconds:
            return _("Ruling: {seconds} s on the clock for {name}.", name=name, seconds=f"{ruled.seconds:+g}")
        case ev.Ruling.FORFEIT if name:
            return _("Ruling: {name} forfeits the match.", name=name)
    return _(_RULINGS[ruled.ruling])


def event_text(lang: Language, event: ev.Event, state: MatchState) -> str:
    """One line for an event, or nothing for one that is not worth a line.

    The state supplies the names, and says whether a ruling has been taken back.
    """
    _ = lang.gettext
    match event:
        case ev.MatchStarted():
            versus = _("{light} against {dark}", light=state.light, dark=state.dark)
            return f"{terms_text(lang, event.match)}: {versus}"
        case ev.GameStarted():
            return _("A game begins.")
        case ev.Voided():
            return void_text(lang, event.reason)
        case ev.Played(turn=entry) | ev.Cubed(call=entry):
            return judged_entry_text(lang, entry, state)
        case ev.Rewritten() if entries := ev.revised_entries(event):
            return _("Now on record: {turns}", turns="; ".join(judged_entry_text(lang, e, state) for e in entries))
        case ev.Rewritten(why=ev.Rewrite.EDIT):
            return _("A person corrected the record.")
        case ev.Rewritten(why=ev.Rewrite.REDO):
            return _("Brought back.")
        case ev.Rewritten():
            return _("Taken back.")
        case ev.GameEnded():
            return outcome_text(lang, event.outcome, state)
        case ev.Flagged():
            return breach_text(lang, event)
        case ev.Ruled():
            taken_back = event in state.rulings and event not in rulings_in_force(state)
            return " ".join(filter(None, [ruling_text(lang, event, state), event.note, taken_back * _("Taken back.")]))
        case ev.ScoreSet():
            return _("The score is now {light}-{dark}.", light=event.score.light, dark=event.score.dark)
        case ev.MatchClosed(winner=winner):
            if winner is None:
                return _("The match was abandoned.")
            return _("{name} wins the match by forfeit.", name=state.name(winner))
        case DirectorCalled():
            return _("The director has been called.")
        case FlagFell():
            return _("{name} is out of time.", name=state.name(event.side))
    return ""


def time_text(t: float) -> str:
    """A time in seconds as a video player shows it."""
    minutes, seconds = divmod(max(0, int(t)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
