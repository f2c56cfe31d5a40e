"""The settings file's sections and their defaults, which suit a home. docs/builder/settings.md describes each key."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, SecretStr, model_validator

from controller.devices.settings import DeviceSettings, Section
from controller.feedback.advice import BLUNDER
from controller.feedback.view import Aids
from controller.formats.errors import BadSetting, phrase
from controller.library.archive import EVIDENCE_MB
from controller.match.fields import LONGEST_MATCH, LONGEST_NAME
from controller.referee.options import HOME, Options
from controller.rules import Score, Terms
from controller.table.hall_settings import HallSettings

TOURNAMENT_LENGTH = 7
"""The length of a match in a tournament whose settings name none."""


def _plain(word: object) -> object:
    return "-".join(word.lower().replace("_", " ").split()) if isinstance(word, str) else word


Word = BeforeValidator(_plain)
"""One of a few words, however it was capitalised or joined."""
Name = Annotated[str, Field(max_length=LONGEST_NAME)]


class TableSettings(Section):
    name: Name = ""
    mute: bool = False


class MatchSettings(Section):
    length: int | None = Field(default=None, ge=0, le=LONGEST_MATCH)
    light: Name = ""
    dark: Name = ""
    cube: bool = True
    crawford: bool = True
    jacoby: bool = False
    beavers: bool = False
    automatic_doubles: int = Field(default=0, ge=0, le=6)
    nackgammon: bool = False


class TournamentSettings(Section):
    enabled: bool = False
    event_file: str = ""
    director_credential: SecretStr | None = Field(default=None, min_length=8)
    alerts: Annotated[Literal["at-once", "silent"], Word] = "at-once"
    illegal_plays: Annotated[Literal["legal-moves", "responsible-moves"], Word] = "legal-moves"
    dice_on_checkers: bool = False
    right_half_only: bool = True
    premature_rolls: Annotated[Literal["stand", "repeat"], Word] = "stand"
    set_up_stands_after: int = Field(default=HOME.set_up_stands_after, ge=0, le=20)
    starting_score: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)


class ClockSettings(Section):
    enabled: bool = False
    seconds_per_point: float = Field(default=120, ge=1, le=3600)
    delay_s: float = Field(default=12, ge=0, le=120)


class CoachSettings(Section):
    legal_plays: bool = True
    explanations: bool = True
    pip_counts: bool = False
    hints: bool = True
    blunder_warnings: bool = False
    blunder_loss: float = Field(default=BLUNDER, gt=0, le=1)


class StorageSettings(Section):
    evidence_mb: int = Field(default=EVIDENCE_MB, ge=0)


def _as_typed(path: str) -> str:
    if not path.isprintable():
        raise ValueError("a path with backslashes goes in 'single quotes'")
    return path


class ProgramSettings(Section):
    gnubg: Annotated[str, AfterValidator(_as_typed)] = ""


class WebSettings(Section):
    enabled: bool = True
    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8765, ge=0, le=65535)
    names: tuple[str, ...] = ()


class Settings(DeviceSettings):
    version: int = 1
    language: Annotated[Literal["en", "cs", "da", "es"], Word] = "en"
    table: TableSettings = TableSettings()
    match: MatchSettings = MatchSettings()
    tournament: TournamentSettings = TournamentSettings()
    clock: ClockSettings = ClockSettings()
    coach: CoachSettings = CoachSettings()
    storage: StorageSettings = StorageSettings()
    programs: ProgramSettings = ProgramSettings()
    web: WebSettings = WebSettings()
    hall: HallSettings = HallSettings()

    @property
    def terms(self) -> Terms:
        """The terms of a match that nobody has said anything else about."""
        match = self.match
        usual = TOURNAMENT_LENGTH if self.tournament.enabled else 0
        length = usual if match.length is None else match.length
        return Terms(
            length, match.cube, match.crawford, match.jacoby, match.beavers, match.automatic_doubles, match.nackgammon
        )

    def terms_after(self, last: Terms) -> Terms:
        """What to offer for the next match. At home, whatever the settings do not name stays as it was."""
        if self.tournament.enabled:
            return self.terms
        named = self.match.model_dump(exclude_unset=True, exclude_none=True)
        return replace(last, **{key: named[key] for key in asdict(last) if key in named})

    @property
    def starting_score(self) -> Score:
        return Score(*self.tournament.starting_score) if self.tournament.enabled else Score()

    @property
    def silent(self) -> bool:
        return self.tournament.enabled and self.tournament.alerts == "silent"

    @property
    def options(self) -> Options:
        rules = self.tournament
        if not rules.enabled:
            return HOME
        return Options(
            lifting_ends_turn=True,
            dice_on_checkers=rules.dice_on_checkers,
            right_half_only=rules.right_half_only,
            premature_roll_stands=rules.premature_rolls == "stand",
            set_up_stands_after=rules.set_up_stands_after,
            discreet=self.silent,
        )

    @property
    def aids(self) -> Aids:
        coach = self.coach
        if self.tournament.enabled:
            return Aids()
        return Aids(coach.legal_plays, coach.pip_counts, coach.explanations, coach.hints)

    def changed(self, section: str, changes: Mapping[str, object]) -> Self:
        """A copy with some keys of one section changed. Those that are None stay."""
        given = {key: value for key, value in changes.items() if value is not None}
        return self.model_copy(update={section: getattr(self, section).model_copy(update=given)})

    @model_validator(mode="after")
    def _match_not_yet_won(self) -> Self:
        if max(self.starting_score) >= self.terms.length > 0:
            raise BadSetting(
                f"tournament.starting_score must be below the match length, {self.terms.length}",
                phrase("A match must be longer than the starting score of {n}.", n=max(self.starting_score)),
            )
        return self
