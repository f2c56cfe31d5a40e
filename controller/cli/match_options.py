"""Reads what `transcribe` is told about a match: times, score, date and starting position."""

import re
from dataclasses import replace
from datetime import date

from controller.cli.consoles import messages
from controller.cli.positions import given_position
from controller.cli.refusal import Refusal
from controller.formats import FormatError, Situation
from controller.formats.errors import quoted
from controller.formats.writing import one_line
from controller.match.details import LONGEST_DETAIL, MatchDetails
from controller.rules import Match, Score, Terms


def parse_time(option: str, text: str) -> float:
    """The seconds in a time that is given as seconds, `m:ss` or `h:mm:ss`, each perhaps with a fraction."""
    if not re.fullmatch(r"[0-9]{1,7}(:[0-5]?[0-9]){0,2}([.,][0-9]*)?", text.strip()):
        raise Refusal(f"{option}: {quoted(text)} is not a time. Give seconds, such as 90, or h:mm:ss, such as 1:02:30.")
    parts = text.strip().replace(",", ".").split(":")
    return sum(float(part) * 60.0**power for power, part in enumerate(reversed(parts)))


def parse_score(text: str) -> Score:
    if not (found := re.fullmatch(r"\s*([0-9]{1,4})\s*[-:\u2013]\s*([0-9]{1,4})\s*", text)):
        raise Refusal(f"--score: {quoted(text)} is not a score. Give light's points and then dark's, such as 3-1.")
    return Score(int(found[1]), int(found[2]))


def checked_details(given: MatchDetails) -> MatchDetails:
    texts = {name: one_line(getattr(given, name)) for name in ("event", "round", "site", "transcriber")}
    for name, text in texts.items():
        if len(text) > LONGEST_DETAIL:
            raise Refusal(f"--{name} is longer than {LONGEST_DETAIL} letters. Shorten it.")
    return MatchDetails(date=_day(given.date.strip()), **texts)


def _day(text: str) -> str:
    """A day as YYYY-MM-DD. The year must come first, since 01/02/2024 is two different days."""
    try:
        parts = re.fullmatch("([0-9]{4})[-./]([0-9]{1,2})[-./]([0-9]{1,2})", text)
        return text and (date(*map(int, parts.groups())) if parts else date.fromisoformat(text)).isoformat()
    except ValueError:
        raise Refusal(f"--date: {quoted(text)} is not a day. Give the year first, as in 2025-11-08.") from None


def starting_match(terms: Terms, score: Score, *, post_crawford: bool) -> Match:
    match = Match.starting(terms, score)
    if match.winner:
        raise Refusal(f"a match to {terms.length} is already over at {score.light}-{score.dark}. Check --length.")
    if post_crawford and (terms.money or terms.length - 1 not in score):
        raise Refusal("--post-crawford needs a --score at which a player is one point from winning.")
    return replace(match, crawford=match.crawford and not post_crawford)


def starting_situation(
    text: str, length: int | None, rules: Terms, score: Score | None, *, post_crawford: bool
) -> Situation:
    """The ID's position and cube. Its length, score and rules hold where the options say nothing else."""
    try:
        situation = given_position(text)
    except FormatError as error:
        raise Refusal(f"--start: {error}") from None
    given = situation.match
    if situation.position.winner:
        raise Refusal("--start: the game is already over there. Check the XGID.")
    if length not in (None, given.terms.length) and not given.terms.money:
        messages.print(f"The XGID's length is {given.terms.length}; going by --length {length}.")
    if given.cube.value > 1 and not rules.cube:
        raise Refusal("--start has a cube that has been turned, and --no-cube says that there is none.")
    length = given.terms.length if length is None else length
    terms = replace(rules, length=length, jacoby=rules.jacoby or given.terms.jacoby)
    score = given.score if score is None else score
    same_game = (length, score) == (given.terms.length, given.score)
    # The Crawford game has no cube, so one that has been turned at match point says that it is past.
    past = not terms.money and length - 1 in score and (given.cube.value > 1 or (same_game and not given.crawford))
    match = starting_match(terms, score, post_crawford=post_crawford or past)
    return replace(situation, match=replace(match, cube=given.cube))
