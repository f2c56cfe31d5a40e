from dataclasses import astuple

import pytest

from controller.feedback.language import language
from controller.hall.floor import TableCard
from controller.hall.pairings import UnreadablePairings, read_pairings
from controller.hall.preview import Preview
from controller.hall.records import MatchSoFar
from controller.match.state import fold
from tests.controller.hall.test_floor import STARTED, STATUS

CLEAN = "Table,Light,Dark,Length,Round\n1,Søren Å,Bo,7,1\n2,José,Di,9,1\n"


def read(data, code="en"):
    return [astuple(pairing)[1:] for pairing in read_pairings(data, language(code))]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", " , ").replace("\n", "\n,,,,\n\n").encode(),
        f"sep=;\nSpring Open;May\n\n{CLEAN.replace(',', ';')}".encode(),
        CLEAN.replace(",1\n", ",1.0\n").replace("7", "\N{FULLWIDTH DIGIT SEVEN}").encode(),
        CLEAN.partition("\n")[2].encode(),
        "ROUND,Player A,Club,Player B,Table no.,Match length\n1,Søren Å,x,Bo,1,7\n1,José,y,Di,2,9".encode(),
        "Stůl,Hráč,Hráč,Délka,Kolo\n1,Søren Å,Bo,7,1\n2,José,Di,9,1".encode(),
        'table,players,length,round\n1,Søren Å vs. Bo,7,1\n2,"José - Di",9,1'.encode(),
        "Table,Player 1,Points,Player 2,Points,Length,Round\n1,Søren Å,3,Bo,2,7,1\n2,José,0,Di,1,9,1".encode(),
        CLEAN.replace("Length", "Points").encode(),
        CLEAN.replace("Søren Å", '"Søren\nÅ"').replace("Round", 'Round,"Notes,\nif any"').encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(data):
    assert read(data) == [("1", "Søren Å", "Bo", "7", "1"), ("2", "José", "Di", "9", "1")]


@pytest.mark.parametrize(
    "text", ["Table,Player 1,Points,Player 2,Points\n1,Ann,3,Bo,2", "Table,Player 1,Pts,Player 2\n1,Ann,3,Bo"]
)
def test_standings_are_not_taken_for_the_length(text):
    assert read(text.encode()) == [("1", "Ann", "Bo", "", "")]


def test_a_nickname_in_quotes_is_no_stray_quote():
    assert read(b'1,Ann "Ace" Lee,"Doc" Bo\n2,Cy,Di') == [
        ("1", 'Ann "Ace" Lee', "Doc Bo", "", ""),
        ("2", "Cy", "Di", "", ""),
    ]


def test_commas_in_names_and_a_czech_spreadsheet():
    assert read("1;Dvořák, Jiří;Černý, Aleš".encode("cp1250"), "cs") == [("1", "Dvořák, Jiří", "Černý, Aleš", "", "")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No pairings"),
        (b"Table,Home,Away,Length\n1,a,b,7", "Line 1: head"),
        (b"PK\x03\x04", "not a CSV"),
        (b"1,a,b\n" * 10_001, "more than"),
        (b'1,"' + b"a" * 200_000, "Line 1: a quotation mark"),
        (b"1," + b"a" * 200_000, "cannot be read"),
        (b'Table,Light,Dark\n1,Ann,Bo\n2,"Cy,Di\n3,Eva,Fin', "Line 3: a quotation mark"),
        (b'1;Ann;Bo\r\n2;"Cy;Di', "Line 2: a quotation mark"),
        (b'"1,Ann,Bo\n2,Cy,Di\n', "Line 1: a quotation mark"),
        (b'1,"Ann,Bo\n2,Cy,Di\n3,"Eva",Fin\n', "Line 1: a quotation mark"),
        (b'1,Ann,Bo,7,1\n2,Cy,Di,7,"\n3,Eva,Fin,7,"\n', "Line 2: a quotation mark"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_a_file_that_cannot_be_used_says_why(data, cause):
    with pytest.raises(UnreadablePairings, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("text", "words", "length"),
    [
        ("table 07,Ann,Bo,", "Starts now.", 5),
        ("7.0,Ann,Bo,11 points", "Starts now.", 11),
        ("7,Ann,Bo,11 points with doubling cube and Crawford rule (final)", "Starts now.", 11),
        pytest.param(f"7,Ann,Bo,11 {'points' * 20_000} 2", "whole number", None, id="a long length"),
        pytest.param(f"{'0' * 100_000}x,Ann,Bo,7", "No single table", None, id="a long table"),
        ("7,Ann,Bo,-7", "whole number", None),
        ("7b,Ann,Bo,7", "No single table", None),
        ("8,Ann,Bo,7", "No single table", None),
        ("7,Ann,BYE,7", "no opponent", None),
        ("7,Ann,Bo,7.5", "whole number", None),
        (f"7,Ann,{'o' * 41},7", "40 letters", None),
        ("7,Ann,Bo\nTable 7,Cy,Di", "two matches", None),
        ("7,Ann,Bo\nStage 8,ann,Di", "Ann is listed twice", None),
    ],
)
def test_the_preview_says_what_each_row_would_do(text, words, length):
    cards = [
        TableCard(name, STATUS, MatchSoFar(fold([STARTED])), silent=False) for name in ("Table 7", "Table 8", "Stage 8")
    ]
    row = Preview(cards, [], 5, language()).rows(read_pairings(text.encode(), language()))[0]
    assert words in row["words"] and (row["form"] and row["form"]["length"]) == length
