"""How each match stands, and all of that as CSV."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from controller.match.state import MatchState, count_unsure
from controller.rules import Side

COLUMNS = ("table", "started", "light", "dark", "length", "light_score", "dark_score", "winner", "ending", "round")
FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


class MatchResult(BaseModel):
    model_config = ConfigDict(frozen=True)

    table: str
    started: datetime
    light: str
    dark: str
    length: int
    light_score: int
    dark_score: int
    winner: Side | None
    ending: Literal["played", "forfeit", "abandoned", "unfinished"]
    unsure: int
    """Turns and outcomes that await a person. For the director alone."""
    round: str = ""

    @classmethod
    def of(cls, table: str, started: datetime, state: MatchState) -> Self | None:
        """None until a game has ended, since even that a game has begun is a verdict on its set-up."""
        if not (state.past or state.over):
            return None
        ending: Literal["played", "forfeit", "abandoned", "unfinished"] = "played" if state.over else "unfinished"
        if state.closed:
            ending = "forfeit" if state.winner else "abandoned"
        score = state.match.capped_score
        return cls(
            table=table,
            started=started,
            light=state.light,
            dark=state.dark,
            length=state.match.terms.length,
            light_score=score.light,
            dark_score=score.dark,
            winner=state.winner,
            ending=ending,
            unsure=count_unsure(state),
            round=state.details.round,
        )


def as_csv(results: Iterable[MatchResult]) -> bytes:
    """With a byte order mark, without which Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for result in results:
        winner = getattr(result, result.winner) if result.winner else ""
        row = dict(result) | {"started": result.started.isoformat(), "winner": winner}
        writer.writerow(_inert(row[column]) for column in COLUMNS)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_SIGNS) else cell
