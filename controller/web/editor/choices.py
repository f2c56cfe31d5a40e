"""What the editor offers: the plays that answer a typed roll, and the turns that could fill a gap."""

import re
from contextlib import suppress

from controller.feedback.language import N_, Language
from controller.feedback.wording import moves_text
from controller.formats import FormatError
from controller.formats.mat_row import read_hops
from controller.match.conflicts import up_to
from controller.match.gaps import end_of_guesses, fill_gap
from controller.match.orders import TypedTurn
from controller.match.ranking import Agreement, ranked_plays
from controller.match.state import Game
from controller.match.transcript import Json, position_json, roll_json
from controller.match.turns import Turn
from controller.rules import Judgement, Play, Position, Roll, Side, judge_hops, notation
from controller.web.matches.turns_json import arrows_json

MOST_LISTED = 40
"""Small doubles have hundreds of plays. Typing a move narrows them down."""

_TYPED = re.compile(r"\s*([1-6])[- ]?([1-6])(?![0-9/])\s*:?(.*)", re.DOTALL)
_AGREEMENTS = {
    Agreement.FITS_THE_FILE: N_("fits the later plays"),
    Agreement.LEADS_ON: N_("fits the next turn"),
    Agreement.AS_RECORDED: N_("as on record"),
    Agreement.SAME_MOVES: N_("the same moves"),
}


def typed_choices(lang: Language, game: Game, start: int, stop: int, side: Side, text: str) -> list[Json]:
    """The plays that fit text such as `62` or `62 24/18`, to replace entries `start` to `stop`. `0` is no roll."""
    _ = lang.gettext
    before = up_to(game, start).position
    if text.strip() == "0":
        return [_choice(lang, before, start, stop, [TypedTurn(side, None, before)])]
    if not (typed := _TYPED.fullmatch(text)):
        return []
    roll, moves = Roll(int(typed[1]), int(typed[2])), typed[3].lower()
    written = _written(before, side, roll, moves)
    exact = written.after if written and not written.fault else None
    candidates = [
        candidate
        for candidate in ranked_plays(game, start, stop, side, roll)
        if candidate.play.after == exact or _begins_with(candidate.play, moves)
    ]
    choices = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.play.after != exact)[:MOST_LISTED]:
        # A play that joins up with what was seen next leaves no room for the guesses in between.
        until = end_of_guesses(game, stop) if candidate.agreement is Agreement.LEADS_ON else stop
        note = {"text": _(_AGREEMENTS[candidate.agreement]), "tone": "good"} if candidate.agreement else None
        choices.append(_choice(lang, before, start, until, [TypedTurn(side, roll, candidate.play.after)], note))
    if written and written.fault and written.after:
        illegal = {"text": _("illegal"), "tone": "bad"}
        choices.append(_choice(lang, before, start, stop, [TypedTurn(side, roll, written.after)], illegal))
    return choices


def why_none(lang: Language, text: str) -> str:
    """Says why `typed_choices` has no answer to the text."""
    _ = lang.gettext
    if typed := _TYPED.fullmatch(text):
        return _("{moves} is no play of {roll} in this position.", moves=typed[3].strip(), roll=typed[1] + typed[2])
    return _("A roll is two numbers from 1 to 6, such as 62. Its moves may follow, such as 62 24/18.")


def gap_choices(lang: Language, game: Game, start: int) -> list[Json]:
    gap, before = fill_gap(game, start), up_to(game, start).position
    return [_choice(lang, before, gap.start, gap.stop, list(filling)) for filling in gap.fillings]


def _choice(
    lang: Language, before: Position, start: int, stop: int, typed: list[TypedTurn], note: dict[str, str] | None = None
) -> Json:
    turns, position = [], before
    for turn in typed:
        turns.append(Turn(0.0, turn.side, turn.roll, position, turn.after))
        position = turn.after
    moves = turns[0].moves if len(turns) == 1 else ()
    return {
        "start": start,
        "stop": stop,
        "entries": [{"side": t.side, "roll": roll_json(t.roll), "after": position_json(t.after)} for t in turns],
        "words": [moves_text(lang, turn) for turn in turns],
        "note": note,
        "after": position_json(position),
        "arrows": arrows_json(before, position, moves, turns[0].side) if len(turns) == 1 else None,
    }


def _written(before: Position, side: Side, roll: Roll, moves: str) -> Judgement | None:
    with suppress(FormatError):
        if hops := read_hops(moves):
            return judge_hops(before, side, roll, hops)
    return None


def _begins_with(play: Play, moves: str) -> bool:
    """True if each typed word begins one of the play's moves, joined as players write them or die by die."""
    words = " ".join([notation(play.moves), *(notation([move]) for move in play.moves)]).replace("*", "").split()
    typed = re.sub(r"\b(25|b)/", "bar/", re.sub(r"/0\b", "/off", moves.replace("*", "").replace("-", "/")))
    return all(any(word.startswith(begun) for word in words) for begun in typed.split())
