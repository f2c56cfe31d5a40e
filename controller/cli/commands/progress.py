"""`gammoneye progress`: how well one player has played."""

import difflib
import json
from contextlib import closing
from typing import Annotated, Any

import typer
from rich.progress import track
from rich.table import Table
from rich.text import Text

from controller.cli.consoles import messages, results
from controller.cli.refusal import Refusal
from controller.cli.stored import refresh
from controller.cli.stored_progress import stored_progress
from controller.feedback.language import language
from controller.feedback.wording import choice_text
from controller.formats.writing import one_line
from controller.progress.analyst import Analyst
from controller.progress.players import PlayerBlunder, PlayerMatch, PlayerProgress, fresh_progress, player_names
from controller.progress.rating import Rating
from controller.progress.store import ProgressStore

LISTED_MATCHES = 20
LISTED_BLUNDERS = 5
"""So many blunders are listed on a terminal. The JSON has them all."""
SUGGESTED_NAMES = 8
BAR_PR = 1.0
"""What one cell of the terminal's chart stands for."""
LONGEST_BAR = 25


def command(
    name: Annotated[str, typer.Argument(help="As in the matches. Letter case does not matter.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    analysis: Annotated[bool, typer.Option(help="First have GNU Backgammon analyse the games that are new.")] = True,
) -> None:
    """Show a player's results, performance rating and worst decisions."""
    with stored_progress() as store:
        refresh(store.catalogue)
        progress = _find(store, name)
        if analysis and progress.unanalysed:
            _analyse(store, progress)
            progress = _find(store, name)
        for failure in sorted(set(map(str, store.failures.values()))):
            messages.print(f"Some games could not be analysed. {failure}")
    if as_json:
        print(json.dumps(_as_json(progress)))
    else:
        _show(progress)


def _find(store: ProgressStore, name: str) -> PlayerProgress:
    if progress := fresh_progress(store, name):
        return progress
    names = list(player_names(store.matches()))
    if not names:
        if store.catalogue.matches():
            raise Refusal(f"no match in {store.journal.path} has a named player. `gammoneye review` sets the names.")
        raise Refusal(f"{store.journal.path} holds no match yet. `gammoneye import FILE` or `gammoneye play` adds one.")
    likely = ", ".join(difflib.get_close_matches(name, names, SUGGESTED_NAMES) or names[:SUGGESTED_NAMES])
    raise Refusal(one_line(f"no match in {store.journal.path} has a player called {name}. Try one of: {likely}."))


def _analyse(store: ProgressStore, progress: PlayerProgress) -> None:
    games = len(set(progress.unanalysed))
    messages.print(f"GNU Backgammon is analysing {games} new game{'s' * (games != 1)}. Ctrl-C keeps those it has done.")
    with closing(Analyst(store)) as analyst:
        analysed = analyst.analyse([each.match for each in reversed(progress.matches)])
        for _ in track(analysed, "", games, console=messages, transient=True, disable=not messages.is_terminal):
            pass


def _as_json(progress: PlayerProgress) -> dict[str, Any]:
    return {
        "name": progress.name,
        "matches": len(progress.matches),
        "wins": progress.wins,
        "losses": progress.losses,
        **_rating_json(progress.rating),
        "phases": {phase: _rating_json(rating) for phase, rating in progress.phases.items()},
        "unanalysed_games": len(progress.unanalysed),
        "history": [_match_json(match) for match in progress.matches],
        "blunders": [_blunder_json(blunder) for blunder in progress.blunders],
    }


def _rating_json(rating: Rating) -> dict[str, float | None]:
    parts = {"pr": rating.overall, "checker_pr": rating.checker, "cube_pr": rating.cube}
    return {key: None if pr is None else round(pr, 2) for key, pr in parts.items()} | {"decisions": rating.decisions}


def _match_json(played: PlayerMatch) -> dict[str, Any]:
    return {
        "id": played.match.number,
        "date": played.match.day.isoformat(),
        "opponent": played.opponent,
        "length": played.match.terms.length,
        "score": played.score,
        "won": played.won,
        **_rating_json(played.rating),
    }


def _blunder_json(each: PlayerBlunder) -> dict[str, Any]:
    return {
        "xgid": each.xgid,
        "loss": round(each.blunder.loss, 3),
        "played": choice_text(language(), each.blunder.chosen),
        "best": choice_text(language(), each.blunder.best),
        "match": each.match.match.number,
        "game": each.game,
    }


def _show(progress: PlayerProgress) -> None:
    rating, count = progress.rating, len(progress.matches)
    won = f"{count} match{'es' * (count != 1)}, won {progress.wins}, lost {progress.losses}"
    results.print(one_line(f"{progress.name}: {won}."))
    parts = f"checker play {_pr(rating.checker)}, cube {_pr(rating.cube)}"
    results.print(f"PR {_pr(rating.overall)} ({parts}) over {rating.decisions} decisions. Lower is better.")
    if phases := [f"{phase} {_pr(each.overall)}" for phase, each in progress.phases.items() if each.decisions]:
        results.print(f"By phase of the game: {', '.join(phases)}.")
    if progress.unanalysed:
        results.print(f"Games not analysed: {len(progress.unanalysed)}.")
    table = Table("ID", "Date", "Opponent", "Score", "Checker", "Cube", "PR", "", box=None, pad_edge=False)
    for played in progress.matches[-LISTED_MATCHES:]:
        summary, rating = played.match, played.rating
        cells = (played.match.number, summary.day, played.opponent, "{}-{}".format(*played.score))
        bar = "#" * min(round((rating.overall or 0) / BAR_PR), LONGEST_BAR)
        ratings = (_pr(rating.checker), _pr(rating.cube), _pr(rating.overall), bar)
        table.add_row(*(Text(one_line(str(cell))) for cell in (*cells, *ratings)))
    results.print()
    results.print(table, soft_wrap=False)
    if progress.blunders:
        results.print("\nThe worst decisions:")
    for each in progress.blunders[:LISTED_BLUNDERS]:
        facts, roll = _blunder_json(each), each.blunder.situation.roll
        made = f"{roll}: {facts['played']}" if roll else facts["played"]
        results.print(
            f"{facts['loss']:.3f}  {made}; best is {facts['best']} (match {facts['match']}, game {each.game})"
        )
        results.print(f"       {each.xgid}")


def _pr(pr: float | None) -> str:
    return "-" if pr is None else f"{pr:.1f}"
