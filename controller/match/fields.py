"""The values that orders carry, with the limits that hold when one arrives from a page or another program."""

import datetime
from dataclasses import astuple
from typing import Annotated

from pydantic import AfterValidator, Field, GetPydanticSchema, PlainSerializer

from controller.formats.errors import phrase
from controller.formats.writing import one_line
from controller.match.details import LONGEST_DETAIL, MatchDetails
from controller.rules import BAR, CHECKERS, Cube, Position, Roll, Score, Terms

LONGEST_MATCH = 99
LONGEST_NAME = 40
LONGEST_NOTE = 1000
LONGEST_XGID = 4000
"""The most letters in an XGID, with the description that eXtreme Gammon copies after it."""
MOST_POINTS = 9999
"""The highest score in a money session. A match has its own length."""
MOST_SECONDS = 4 * 3600
"""The most seconds that one ruling may add to a clock or take from it."""
MOST_AUTOMATIC_DOUBLES = 6
STAKES = (1, 2, 4, 8, 16, 32, 64)


def sent_as(kind: object) -> GetPydanticSchema:
    """Marks a value that arrives as another kind. A validator after it makes the one of the other."""
    return GetPydanticSchema(lambda _, schema_of: schema_of.generate_schema(kind))


def _position(position: Position) -> Position:
    for counts in position:
        if len(counts) != BAR or not 0 <= min(counts) <= max(counts) <= CHECKERS:
            raise ValueError(phrase("No game can reach that position."))
    return position


def _terms(terms: Terms) -> Terms:
    if not 0 <= terms.length <= LONGEST_MATCH:
        raise ValueError(phrase("The length must be a whole number up to {n}.", n=LONGEST_MATCH))
    if not 0 <= terms.automatic_doubles <= MOST_AUTOMATIC_DOUBLES:
        raise ValueError(phrase("There are at most {n} automatic doubles.", n=MOST_AUTOMATIC_DOUBLES))
    return terms


def _cube(cube: Cube) -> Cube:
    if cube.value not in STAKES:
        raise ValueError(phrase("The cube shows one of {stakes}.", stakes=", ".join(map(str, STAKES))))
    return cube if cube.value > 1 else Cube()


def _is_date(text: str) -> bool:
    try:
        return str(datetime.date.fromisoformat(text)) == text
    except ValueError:
        return False


def _details(details: MatchDetails) -> MatchDetails:
    if max(map(len, astuple(details))) > LONGEST_DETAIL:
        raise ValueError(phrase("Use at most {max_length} characters.", max_length=LONGEST_DETAIL))
    if details.date and not _is_date(details.date):
        raise ValueError(phrase("Write the date as YYYY-MM-DD."))
    return MatchDetails(*map(one_line, astuple(details)))


Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(one_line)]
Note = Annotated[str, Field(max_length=LONGEST_NOTE), AfterValidator(one_line)]
Face = Annotated[int, Field(ge=1, le=6)]
Index = Annotated[int, Field(ge=0, lt=2**63)]
Points = Annotated[int, Field(ge=0, le=MOST_POINTS)]
Seconds = Annotated[float, Field(ge=-MOST_SECONDS, le=MOST_SECONDS)]
CheckedRoll = Annotated[Roll, sent_as(tuple[Face, Face]), AfterValidator(lambda faces: Roll(*faces))]
CheckedScore = Annotated[Score, sent_as(tuple[Points, Points]), AfterValidator(lambda points: Score(*points))]
CheckedPosition = Annotated[Position, AfterValidator(_position), PlainSerializer(Position._asdict)]
CheckedTerms = Annotated[Terms, AfterValidator(_terms)]
CheckedCube = Annotated[Cube, AfterValidator(_cube)]
CheckedDetails = Annotated[MatchDetails, AfterValidator(_details)]
