"""What `transcribe` tells a person about the matches that it has refereed."""

from collections.abc import Iterator

from controller.cli.consoles import results
from controller.feedback import wording
from controller.feedback.language import Language
from controller.feedback.wording import time_text
from controller.match.events import Breach, GameStarted
from controller.match.state import MatchState, count_unsure
from controller.transcribing.request import TranscribedMatch, Transcript

LATE_START_S = 60.0
"""A recording that shows no game for this long may have begun in one that could not be made out."""


def print_verdicts(state: MatchState, lang: Language) -> None:
    for number, game in enumerate((game for game in state.games if game.entries), 1):
        score = game.opening.capped_score
        results.print(f"Game {number}: {state.light} {score.light}, {state.dark} {score.dark}", style="bold")
        for entry in game.entries:
            style = "red" if getattr(entry, "illegal", None) else "yellow" if entry.unsure else ""
            results.print(f"{time_text(entry.t):>7}  {wording.judged_entry_text(lang, entry, state)}", style=style)
        results.print(wording.outcome_text(lang, game.outcome, state) if game.outcome else "Unfinished.", end="\n\n")
    for flag in state.flags:
        if flag.breach is not Breach.MISPLAY:
            results.print(f"{time_text(flag.t):>7}  {wording.breach_text(lang, flag)}", style="red")
    results.print(f"Score: {_score(state)}", style="bold")


def advice(transcript: Transcript) -> Iterator[str]:
    """What to check, and how."""
    yield from transcript.notes
    yield from transcript.warnings
    for index, match in enumerate(transcript.matches):
        state, opened = match.state, match.events[0]
        begun = next((event for event in match.events if isinstance(event, GameStarted)), None)
        if begun and not index and begun.t - opened.t > LATE_START_S:
            yield f"The first game is seen at {time_text(begun.t)}. If play began earlier, give --start XGID."
        if begun and begun.position != state.match.terms.start and begun.position != getattr(opened, "position", None):
            yield "The first game was already under way. Check its first turn, the cube and the score (--score)."
        if any(game.entries and game.opening.winner for game in state.games):
            yield "Play went on after the match was won. Check --length and the results, or give --split."
        if transcript.stored and (unsure := count_unsure(state)):
            yield f"Unsure: {unsure}. To see the pictures and answer: gammoneye review {match.number}"


def summary(match: TranscribedMatch) -> str:
    state = match.state
    turns = sum(len(game.entries) for game in state.games)
    return f"match {match.number}, {_score(state)}, {turns} turn{'s' * (turns != 1)}, {count_unsure(state)} unsure"


def what_was_kept(transcript: Transcript) -> str:
    if not (transcript.matches and transcript.stored):
        return "Nothing was kept yet."
    return f"Kept up to {time_text(transcript.reached)}: {'; '.join(map(summary, transcript.matches))}."


def _score(state: MatchState) -> str:
    score = state.match.capped_score
    return f"{state.light} {score.light}, {state.dark} {score.dark}"
