"""What importing pairings would do at each table, for the director to check first."""

import re
from collections import Counter
from collections.abc import Sequence

from controller.feedback.language import LANGUAGES, Language, language
from controller.hall.floor import TableCard
from controller.hall.messages import Assignment, TableView, in_play
from controller.hall.pairings import Pairing
from controller.hall.results import MatchResult
from controller.match.fields import LONGEST_MATCH, LONGEST_NAME
from controller.match.transcript import Json

_BYES = {"", "-", "bye"}
_LENGTH = re.compile(r"\D*+(?<![-.,])([0-9]{1,3}+)\D*+")
"""One number among any words, such as 7, "match to 7" and "7 points (final)". It never backtracks."""


class _Skipped(Exception):
    """Why a row is left out, and how much that matters."""

    def __init__(self, words: str, tone: str = "bad") -> None:
        self.words, self.tone = words, tone


class Preview:
    def __init__(
        self, cards: Sequence[TableCard], results: Sequence[MatchResult], usual_length: int, lang: Language
    ) -> None:
        self._usual_length = usual_length
        self._lang = lang
        self._played = {_identity(result) for result in results if result.ending in ("played", "forfeit")}
        self._named = {card.name: card for card in cards}
        self._alike: dict[str, list[TableCard]] = {}
        for card in cards:
            for key in {card.name.casefold(), _number(card.name)} - {""}:
                self._alike.setdefault(key, []).append(card)

    def rows(self, pairings: Sequence[Pairing]) -> list[Json]:
        """A row that can be carried out has a `form` for `POST /round`."""
        rows = [(pairing, self._card(pairing.table)) for pairing in pairings]
        tables = Counter((pairing.round, card.name) for pairing, card in rows if card and not _is_bye(pairing))
        players = Counter((each.round, name.casefold()) for each in pairings for name in (each.light, each.dark))
        return [self._row(pairing, card, tables, players) for pairing, card in rows]

    def _row(
        self, row: Pairing, card: TableCard | None, tables: Counter[tuple[str, str]], players: Counter[tuple[str, str]]
    ) -> Json:
        _ = self._lang.gettext
        shown: Json = {"line": row.line, "table": card.name if card else row.table, "round": row.round}
        shown |= {"light": row.light, "dark": row.dark, "length": row.length or self._usual_length, "form": None}
        try:
            length = self._checked_length(row)
            if card is None:
                raise _Skipped(_("No single table of this name or number has reported."))
            if tables[row.round, card.name] > 1:
                raise _Skipped(_("This table has two matches in the round."))
            if twice := next((name for name in (row.light, row.dark) if players[row.round, name.casefold()] > 1), None):
                raise _Skipped(_("{name} is listed twice in the round.", name=twice))
            words, renames = self._action(row, card)
        except _Skipped as skipped:
            return shown | {"tone": skipped.tone, "words": skipped.words}
        form = {key: shown[key] for key in ("table", "light", "dark", "round")} | {"length": length, "renames": renames}
        return shown | {
            "length": length,
            "tone": "warn" if renames or card.silent else "good",
            "words": words,
            "form": form,
        }

    def _checked_length(self, row: Pairing) -> int:
        _ = self._lang.gettext
        if _is_bye(row):
            raise _Skipped(_("There is no opponent."), "")
        if max(map(len, (row.light, row.dark, row.round))) > LONGEST_NAME:
            raise _Skipped(_("A name or round has more than {n} letters.", n=LONGEST_NAME))
        number = _LENGTH.fullmatch(row.length or str(self._usual_length))
        if not number or int(number[1]) > LONGEST_MATCH:
            raise _Skipped(_("The length must be a whole number up to {n}.", n=LONGEST_MATCH))
        return int(number[1])

    def _action(self, row: Pairing, card: TableCard) -> tuple[str, str | None]:
        """What would happen, and the match that it would rename."""
        _ = self._lang.gettext
        state, wanted = card.so_far.state, _identity(row)
        if wanted in self._played:
            raise _Skipped(_("It has been played."), "")
        there = card.assignment if card.assignment and not card.refused else None
        if (there and _identity(there) == wanted) or (not state.over and _identity(card.status.true) == wanted):
            raise _Skipped(_("It is on the table already."), "")
        if not in_play(state):
            return _("Starts when the table answers.") if card.silent else _("Starts now."), None
        unnamed = any((state.light, state.dark) == _usual_names(code) for code in LANGUAGES)
        if unnamed or (state.light, state.dark, state.details.round) == (row.light, row.dark, ""):
            return _(
                "Names the match in play, which stays one to {length}.", length=state.match.terms.length
            ), card.status.playing
        raise _Skipped(_("{light} and {dark} are still playing there.", light=state.light, dark=state.dark))

    def _card(self, table: str) -> TableCard | None:
        """The table of this name, in any case, or the only one with this number in its name."""
        alike = self._alike.get(table.casefold()) or self._alike.get(_number(table), [])
        return self._named.get(table) or (alike[0] if len(alike) == 1 else None)


def _is_bye(row: Pairing) -> bool:
    return bool({row.light.casefold().strip("()"), row.dark.casefold().strip("()")} & _BYES)


def _number(name: str) -> str:
    """The number in a name such as "Table 07" or "7". Empty for "7b" or "A7", which may be other tables."""
    found = re.fullmatch(r"(?:[^\W\d]{3,}+[ .#_-]*+|#)?([0-9]++)", name)
    return (found[1].lstrip("0") or "0") if found else ""


def _identity(match: Pairing | Assignment | TableView | MatchResult) -> tuple[str, frozenset[str]]:
    return match.round, frozenset((match.light.casefold(), match.dark.casefold()))


def _usual_names(code: str) -> tuple[str, str]:
    _ = language(code).gettext
    return _("Light"), _("Dark")
