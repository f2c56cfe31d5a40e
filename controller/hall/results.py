"""How each match stands, and all of that as CSV."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from controller.match.state import MatchState, count_unsure
from controller.rules import Side

COLUMNS = ("table", "started", "light", "dark", "length", "light_score", "dark_score", "winner", "ending", "round")
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*+[-=+@\t\r])""")
"""Where a spreadsheet would find a formula. Much of Europe's split at semicolons, and then heed no quotes."""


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
    """Turns, outcomes and games past the match's end that await a person. For the director alone."""
    round: str = ""
    scored: bool = True
    """True once a game has ended, or the match is over."""

    @classmethod
    def of(cls, table: str, started: datetime, state: MatchState) -> Self | None:
        """How a match stands, or None while nothing has been played or ruled."""
        scored = bool(state.past or state.over or state.game.score_ruled)
        if not (scored or state.game.entries):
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
            unsure=count_unsure(state) + (state.overrun is not None and state.over),
            round=state.details.round,
            scored=scored,
        )


def as_csv(results: Iterable[MatchResult]) -> bytes:
    """The results as CSV. It has a byte order mark, without which Excel garbles accents."""
    rows: list[Iterable[object]] = [COLUMNS]
    for result in results:
        winner = getattr(result, result.winner) if result.winner else ""
        row = dict(result) | {"started": result.started.isoformat(), "winner": winner}
        rows.append([row[column] for column in COLUMNS])
    return "".join(f"{','.join(map(_cell, row))}\r\n" for row in rows).encode("utf-8-sig", errors="replace")


def _cell(value: object) -> str:
    """Text stays text, whichever separator the reader splits at. The csv module would quote for the comma alone."""
    text = _FORMULA.sub("'", str(value))
    return '"' + text.replace('"', '""') + '"' if set(text) & set(',;"\t\r\n') else text
