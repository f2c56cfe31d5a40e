"""What the table says aloud. Like every output it is made from a view, so it says no more than its page may show."""

from controller.feedback import wording
from controller.feedback.captions import Tone, banner_for, caption_for
from controller.feedback.language import Language
from controller.feedback.view import View
from controller.match.turns import CubeCall
from controller.referee.progress import Phase
from controller.rules import BAR, OFF, CubeAction, Move

_WORTH_INTERRUPTING = (Tone.WARNING, Tone.ERROR)


def spoken_sentences(view: View) -> list[str]:
    """All that is worth saying of this moment. The page speaks each sentence once, when it first appears."""
    sentences = [*_result(view), _answer_to_double(view), _roll(view), _computers_play(view)]
    caption, banner = caption_for(view), banner_for(view)
    if caption.tone in _WORTH_INTERRUPTING:
        sentences.append(f"{caption.headline}. {caption.detail}")
    # A question about an unsure turn quotes notation, which a voice makes nonsense of.
    if banner and banner.tone in _WORTH_INTERRUPTING and (view.notice or not view.question):
        sentences.append(banner.headline)
    return [sentence for sentence in sentences if sentence]


def _result(view: View) -> list[str]:
    state, lang = view.state, view.language
    if not state.past or (state.game.entries and not state.over):
        return [wording.result_text(lang, state)] if state.over else []
    outcome, score = state.past[-1].outcome, state.match.capped_score
    return [
        wording.outcome_text(lang, outcome, state) if outcome else "",
        f"{state.light} {score.light}, {state.dark} {score.dark}.",
        wording.result_text(lang, state) if state.over else "",
    ]


def _answer_to_double(view: View) -> str:
    """The double itself is the caption. A silent table's record runs behind, so there it would come at a wrong time."""
    last = view.state.game.entries[-1] if view.state.game.entries else None
    if view.silent or not isinstance(last, CubeCall) or last.action is CubeAction.DOUBLE:
        return ""
    return wording.entry_text(view.language, last, view.state)


def _roll(view: View) -> str:
    """Announces the roll.

    The sentence stays while the play is illegal, so that it is not said again when the checkers are put back.
    """
    progress, _ = view.progress, view.language.gettext
    if progress.phase not in (Phase.MOVE, Phase.ILLEGAL) or not (progress.roll and progress.side):
        return ""
    name = view.state.name(progress.side)
    return _("{name} rolls {high} and {low}.", name=name, high=progress.roll.high, low=progress.roll.low)


def _computers_play(view: View) -> str:
    suggestion, _ = view.coaching.suggestion, view.language.gettext
    if not suggestion or suggestion.side is not view.coaching.computer:
        return ""
    if not suggestion.moves:
        return _("No legal move.")
    moves = ", ".join(_move(view.language, move) for move in suggestion.moves)
    return _("{name} plays {moves}.", name=view.state.name(suggestion.side), moves=moves)


def _move(lang: Language, move: Move) -> str:
    _ = lang.gettext
    if move.end == OFF:
        return _("{start} off", start=move.start)
    words = _("bar to {end}", end=move.end) if move.start == BAR else _("{start} to {end}", **move._asdict())
    return _("{move} with a hit", move=words) if move.hit else words
