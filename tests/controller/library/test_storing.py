"""Each match is stored once and whole, whatever files it comes in, and in whatever order."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from string import ascii_lowercase

import pytest

from controller.feedback.language import LANGUAGES, language
from controller.formats import read_match, replay_text, write_mat, write_sgf
from controller.library import journal as journal_module
from controller.library.catalogue import Catalogue
from controller.library.conversion import events_of
from controller.library.journal import Journal, JournalError
from controller.library.names import players_of
from controller.library.paths import find_paths
from controller.library.storing import Fate, import_match
from controller.match import orders
from controller.match.edits import edit
from controller.match.state import fold
from controller.match.transcript import as_record
from controller.progress.store import PracticeTry, ProgressStore
from controller.record.export import render
from controller.rules import Side, Terms
from tests.controller.formats.records import random_record
from tests.controller.progress.stored import BLUNDERS
from tests.controller.record.typed import PLAYS, played

SWAPPED = """
 5 point match
 Game 1
 Robert : 0                     ann : 0
  1)                             13: 6/5 8/5
  2) 24: 8/4 6/4                 61: 8/7 8/2
  3)  Doubles => 2                Drops
      Wins 1 point
 Game 2
 Robert : 1                     ann : 0
  1)                             31: 6/5 6/3
  2) 65: 24/18 18/13              Wins 1 point
"""


WHOLE = replace(random_record(3, Terms(25), games=4, errors=0.0), light="Ann", dark="Bob")


def beginning(games, actions=None):
    *earlier, last = WHOLE.games[:games]
    return replace(
        WHOLE, games=(*earlier, replace(last, actions=last.actions[:actions], result=None) if actions else last)
    )


@pytest.fixture
def catalogue(gammoneye):
    with Journal(find_paths().journal) as journal:
        yield Catalogue(journal)


def fates(catalogue, *records, name=None):
    stored = [import_match(catalogue, record, name or f"{index}.mat") for index, record in enumerate(records)]
    return [(each.match.number, each.fate) for each in stored]


def correct(catalogue, order, number=1):
    match = catalogue.journal.match(number)
    catalogue.journal.append(number, edit(match.state, order, match.events[-1].t))


def games_of(catalogue, number=1):
    return as_record(catalogue.journal.match(number).state).games


def listed(gammoneye, *words):
    return json.loads(gammoneye("matches", "--json", *words)[1])


def test_format_columns_and_names_make_no_other_match(catalogue):
    record = read_match(BLUNDERS).record
    others = [replay_text(text).record for text in (write_sgf(record), SWAPPED)]
    found = fates(catalogue, record, *others, replace(record, light="Cy", dark="Di"))
    assert found == [(1, Fate.NEW), *[(1, Fate.KNOWN)] * 3]
    assert catalogue.journal.match(1).state.light == "Ann"
    assert catalogue.journal.delete(1) and fates(catalogue, record) == [(2, Fate.NEW)]


def test_matches_that_share_only_their_first_game_are_two(catalogue):
    other = replace(
        WHOLE,
        games=(WHOLE.games[0], replace(random_record(4, Terms(25), games=1).games[0], match=WHOLE.games[1].match)),
    )
    assert fates(catalogue, WHOLE, other) == [(1, Fate.NEW), (2, Fate.NEW)] and not catalogue.copies()


def test_a_play_too_short_to_tell_needs_the_same_players_and_the_same_end(catalogue):
    forfeit = " 1 point match\n Game 1\n Ann : 0     {} : 0\n  1) 31: 8/5 6/5 {}\n      Wins 1 point\n"
    cases = [("Bob", ""), ("Cy", ""), ("Cy", ""), ("Cy", "             42: 8/4 6/4")]
    found = fates(catalogue, *(replay_text(forfeit.format(*case)).record for case in cases))
    assert [number for number, _ in found] == [1, 2, 2, 3]


@pytest.mark.parametrize("order", list(permutations(range(4)))[::5], ids=str)
def test_a_match_and_its_beginnings_leave_the_whole_in_any_order(catalogue, order):
    records = [beginning(1, 3), beginning(2), beginning(3, 9), WHOLE]
    assert {number for number, _ in fates(catalogue, *(records[index] for index in order))} == {1}
    assert games_of(catalogue) == as_record(fold(events_of(WHOLE, "a.mat"))).games


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
@pytest.mark.parametrize("plays", [3, 10])
def test_a_tables_own_export_is_the_tables_match(catalogue, suffix, plays):
    events = played(PLAYS[:plays])
    events[0] = replace(events[0], light="Ann (CZ)", dark="Bob [DK]")
    stored = catalogue.journal.match(catalogue.journal.begin(events))
    assert fates(catalogue, replay_text(render(suffix, events, stored.started)).record) == [(1, Fate.KNOWN)]
    assert catalogue.journal.match(1) == stored


def test_two_matches_at_a_table_are_never_one(catalogue):
    for _ in range(2):
        catalogue.journal.begin(played(PLAYS))
    catalogue.refresh()
    assert len(catalogue.matches()) == 2 and not catalogue.copies()


def test_a_corrected_match_is_known_in_every_state_and_keeps_its_corrections(catalogue):
    fates(catalogue, WHOLE)
    correct(catalogue, orders.ReplaceEntries(0, 2, 4))
    halfway = replay_text(render(".mat", catalogue.journal.match(1).events)).record
    correct(catalogue, orders.RemoveGame(3))
    correct(catalogue, orders.ReplaceEntries(1, 4, 6))
    corrected = catalogue.journal.match(1)
    assert fates(catalogue, WHOLE, halfway, name="0.mat") == [(1, Fate.KNOWN)] * 2
    assert catalogue.journal.match(1) == corrected


@pytest.mark.parametrize("known", [(2, None), (2, 11)])
@pytest.mark.parametrize("swapped", [False, True])
def test_a_corrected_beginning_gains_the_rest_and_keeps_its_corrections(catalogue, known, swapped):
    fates(catalogue, beginning(*known))
    correct(catalogue, orders.SetDetails("Ann Lee"))
    correct(catalogue, orders.CorrectTurn(0, 0))
    text = write_sgf(WHOLE)
    longer = replay_text(other_way_round(text) if swapped else text).record
    assert fates(catalogue, longer, longer) == [(1, Fate.COMPLETED), (1, Fate.KNOWN)]
    state = catalogue.journal.match(1).state
    assert games_of(catalogue) == as_record(fold(events_of(WHOLE, "a.mat"))).games
    assert (state.light, state.dark, state.games[0].entries[0].by_hand) == ("Ann Lee", "Bob", True)


def test_a_ruling_in_the_rest_of_a_match_stays_a_ruling(catalogue):
    fates(catalogue, beginning(2))
    correct(catalogue, orders.CorrectTurn(0, 0))
    ruled = replace(WHOLE, games=(*WHOLE.games[:3], replace(WHOLE.games[3], score_ruled=True)))
    assert fates(catalogue, ruled) == [(1, Fate.COMPLETED)]
    assert [game.score_ruled for game in games_of(catalogue)] == [False, False, False, True]


def other_way_round(sgf):
    """Black plays what White did, and each point's letter is seen from the other end."""
    mirror = str.maketrans(ascii_lowercase[:24], ascii_lowercase[:24][::-1])
    other = {"B": "W", "W": "B"}
    sgf = re.sub(r"(?<=;[BW]\[\d\d)[a-z]+", lambda found: found[0].translate(mirror), sgf)
    sgf = re.sub(r"(?<=;)[BW](?=\[)|(?<=P)[BW](?=\[)|(?<=RE\[)[BW]", lambda found: other[found[0]], sgf)
    return re.sub(r"\[([wb])s:", lambda found: f"[{other[found[1].upper()].lower()}s:", sgf)


@pytest.mark.parametrize(("name", "encoding"), [("Jiří", "cp1250"), ("Иван", "cp1251")])
@pytest.mark.parametrize("mended_as", ["a.mat", "b.mat"])
def test_a_mended_file_replaces_garbled_names_and_never_the_reverse(gammoneye, name, encoding, mended_as):
    text = write_mat(replace(WHOLE, light=name))
    garbled = text.encode(encoding)
    names = []
    for file, data in (("a.mat", garbled), (mended_as, text.encode()), ("a.mat", garbled)):
        Path(file).write_bytes(data)
        gammoneye("import", file)
        names += [match["names"]["light"] for match in listed(gammoneye)]
    assert names[0] != name and names[1:] == [name, name]


@pytest.mark.parametrize("garbled", ["Søren".encode().decode("cp1252"), "S?ren"])
def test_a_name_that_another_program_garbled_is_mended(catalogue, garbled):
    fates(catalogue, *(replace(WHOLE, light=name) for name in (garbled, "Søren", garbled)))
    assert catalogue.journal.match(1).state.light == "Søren"


def test_the_same_file_with_a_name_retyped_renames_and_a_name_set_in_the_editor_stays(catalogue):
    assert fates(catalogue, WHOLE, replace(WHOLE, light="Anne"), name="a.mat")[1] == (1, Fate.REPLACED)
    correct(catalogue, orders.SetDetails("Søren"))
    assert fates(catalogue, replace(WHOLE, light="Иван"), name="a.mat") == [(1, Fate.KNOWN)]


@pytest.mark.parametrize("row", [2, 12])
def test_a_file_with_an_unrecorded_play_is_the_match_of_the_mended_file(catalogue, row):
    broken = replay_text(
        re.sub(rf"(?m)^( *{row}\) \d\d:).{{22}}", r"\1 ???" + " " * 18, write_mat(WHOLE), count=1)
    ).record
    found = fates(catalogue, broken, broken, WHOLE, broken)
    assert found == [(1, Fate.NEW), (1, Fate.KNOWN), (1, Fate.REPLACED), (1, Fate.KNOWN)]


def test_imports_at_once_store_each_match_once(gammoneye, tmp_path):
    files = [tmp_path / f"{seed}.mat" for seed in range(12)]
    for seed, file in enumerate(files):
        file.write_text(write_mat(random_record(seed, Terms(1), games=1)))
    command = [sys.executable, "-c", "from controller.cli.main import main; main()", "import"]
    runs = [subprocess.Popen([*command, *order], stdout=subprocess.DEVNULL) for order in (files, files, files[::-1])]
    assert [run.wait(300) for run in runs] == [0, 0, 0]
    assert sorted(match["source"] for match in listed(gammoneye)) == sorted(file.name for file in files)


def test_an_import_that_cannot_be_written_is_refused_and_stores_nothing_later(catalogue, monkeypatch):
    fates(catalogue, beginning(2))
    monkeypatch.setattr(journal_module, "PATIENCE_S", 0)
    with Journal(catalogue.journal.path) as other, other.transaction(), pytest.raises(JournalError, match="written"):
        fates(catalogue, read_match(BLUNDERS).record)
    catalogue.journal.flush()
    assert len(catalogue.journal.matches()) == 1


def test_copies_that_are_stored_already_count_once_and_the_corrected_one_counts(gammoneye, catalogue):
    for record in (WHOLE, WHOLE, beginning(2), replace(WHOLE, dark="Robert")):
        catalogue.journal.begin(events_of(record, "old.mat"))
    correct(catalogue, orders.ReplaceEntries(0, 2, 4), number=2)
    assert [match["copy_of"] for match in listed(gammoneye)] == [2, None, 2, 2]
    history = json.loads(gammoneye("progress", "Ann", "--json", "--no-analysis")[1])["history"]
    assert [match["id"] for match in history] == [2]


@pytest.mark.parametrize("code", LANGUAGES)
def test_players_without_a_name_are_nobody_until_a_file_names_them(gammoneye, catalogue, code):
    light, dark = map(language(code).gettext, ("Light", "Dark"))
    events = played(PLAYS)
    catalogue.journal.begin([replace(events[0], light=light, dark=dark), *events[1:]])
    status, _, err = gammoneye("progress", light)
    assert status == 2 and "named player" in err
    assert fates(catalogue, replay_text(render(".mat", events)).record) == [(1, Fate.COMPLETED)]
    assert [catalogue.journal.match(1).state.name(side) for side in Side] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("names", "players"),
    [
        (("Mørk", "Ann"), ("mørk", "ann")),
        (("Ann", "Mørk"), ("ann", "")),
        (("White", "Ann"), ("white", "ann")),
        (("Black", "White"), ("", "")),
        (("Player 1", "?"), ("", "")),
    ],
)
def test_stand_ins_for_names_are_told_from_surnames(names, players):
    assert players_of(*names) == players


def test_a_deleted_match_leaves_no_name_and_others_keep_their_practice(gammoneye, catalogue):
    fates(catalogue, replace(WHOLE, dark="Zebedee"), read_match(BLUNDERS).record)
    store = ProgressStore(find_paths().progress, catalogue)
    gammoneye("progress", "Zebedee", "--no-analysis")
    for player in ("zebedee", "ann"):
        store.keep_attempt(player, PracticeTry("XGID", 0.0, solved=True))
    assert gammoneye("matches", "--delete", 1)[0] == 0
    files = [path for path in find_paths().home.rglob("*") if path.is_file()]
    assert not [path for path in files if b"zebedee" in path.read_bytes().lower()] and store.attempts("ann")


def test_the_last_match_is_one_that_was_played(gammoneye, catalogue):
    gammoneye("import", BLUNDERS)
    assert gammoneye("export", "--last", "-o", "x.mat")[0] == 2
    catalogue.journal.begin(played(PLAYS))
    fates(catalogue, WHOLE)
    assert "Wrote match 2 " in gammoneye("export", "--last", "-o", "x.mat")[2]


def test_the_list_has_pages_and_a_search_and_replays_only_what_has_changed(gammoneye, catalogue, monkeypatch):
    for number in range(1, 8):
        catalogue.journal.begin([replace(played()[0], light="Jiří Novák" if number % 2 else "Cy")])
    assert [match["id"] for match in listed(gammoneye, "--name", "novak JIRI", "--most", 3, "--page", 2)] == [1]
    correct(catalogue, orders.SetDetails("Di"), number=4)
    replayed, match = [], Journal.match
    monkeypatch.setattr(Journal, "match", lambda self, number: replayed.append(number) or match(self, number))
    assert [[match["id"] for match in listed(gammoneye, "--name", name)] for name in ("di", "cy")] == [[4], [2, 6]]
    assert replayed == [4]
