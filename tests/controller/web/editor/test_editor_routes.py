import io

import av
import httpx
import pytest

from controller.formats import replay_text
from controller.library.match_lock import MatchLock
from controller.match.details import SourceFile
from controller.match.orders import CorrectOutcome
from controller.rules import Roll, Side, Win
from controller.table.orders import NewMatch
from controller.web.editor import saving
from tests.controller.formats.xg_files import records_of, xg_file
from tests.controller.match.test_written import WHOLE
from tests.controller.record.typed import PLAYS, edited, played
from tests.controller.web.editor.films import counting_film, number_shown
from tests.controller.web.served import LIMIT_S

SHORT = [*PLAYS[:4], "double", "drop"]
NEW_ROLL = {"do": "correct-turn", "game": 0, "index": 1, "roll": [4, 3]}


def plays(client, text, start=0, stop=0):
    query = {"start": start, "stop": stop, "side": "light", "text": text}
    return client.get("/matches/1/games/0/plays", params=query).raise_for_status().json()["choices"]


@pytest.mark.parametrize(
    ("text", "first", "count"),
    [
        ("31", "8/5 6/5", 16),
        ("1-3: 24/2", "24/23 8/5", 8),
        ("31 24/21/20", "24/20", 1),
        ("31 6/5 8/5", "8/5 6/5", 1),
        ("31 13/7", "13/7", 1),
    ],
)
def test_typing_narrows_the_plays_of_a_roll(two_games, text, first, count):
    found = plays(two_games.client, text, stop=1)
    assert (len(found), first) == (count, found[0]["words"][0])
    assert (found[0]["note"] or {}).get("text") == {"8/5 6/5": "fits the next turn", "13/7": "illegal"}.get(first)


@pytest.mark.parametrize("text", ["", "7", "71", "312", "31 99/1", "31 2/1", "abc", "٣١"])
def test_text_that_is_no_play_finds_none(two_games, text):
    assert plays(two_games.client, text) == []


@pytest.mark.parametrize(
    ("edit", "warning"),
    [
        (NEW_ROLL, "Bob 43: 8/4 6/4 - Illegal play. Wrong distance"),
        ({"do": "correct-outcome", "game": 1, "winner": "dark", "win": 1}, "gives another result"),
        ({"do": "set-details", "terms": {"length": 1}}, "The match is won before game 2"),
        (
            {
                "do": "replace-entries",
                "game": 0,
                "start": 1,
                "stop": 1,
                "entries": [{"side": "light", "cube": "double"}],
            },
            "Ann doubles. - It is the other player's turn.",
        ),
    ],
)
def test_what_the_rules_forbid_is_warned_of_and_asking_saves_nothing(two_games, edit, warning):
    served = two_games
    before = served.state()
    (found,) = served.client.post("/matches/1/warnings", json=edit).json()
    assert warning in found and served.state() == before
    assert served.client.post("/matches/1/warnings", json=NEW_ROLL | {"roll": [4, 2]}).json() == []


def test_changing_a_winner_asks_about_the_later_games(review):
    resigned = edited(played(PLAYS[:4]), CorrectOutcome(0, Side.LIGHT, Win.SINGLE))
    client = review([*resigned, *played(SHORT, PLAYS[:2])[-3:]]).client
    same, other = ({"do": "correct-outcome", "game": 0, "winner": side, "win": 1} for side in Side)
    assert client.post("/matches/1/warnings", json=same).json() == []
    asked = client.post("/matches/1/warnings", json=other).json()
    assert asked == ["Later games change too: game 2 would begin at 0-1, not 1-0."]


def test_details_reach_the_match_files_as_text(review):
    client = review(played(SHORT)).client
    details = {"event": "Open]\n[x", "round": "Final", "site": "Brno", "date": "2026-03-09", "transcriber": "Cy"}
    edit = {"do": "set-details", "light": "Žofie", "terms": {"length": 7}, "score": [1, 2], "details": details}
    client.post("/matches/1/corrections", json=edit).raise_for_status()
    for kind in ("mat", "sgf"):
        record = replay_text(client.get(f"/matches/1/match.{kind}").text).record
        tags = dict(record.tags)
        assert (record.light, record.terms.length, record.score) == ("Žofie", 7, (2, 2))
        assert [tags[tag] for tag in ("Round", "Site", "Transcriber")] == ["Final", "Brno", "Cy"]
        assert tags["EventDate"] == {"mat": "2026.03.09", "sgf": "2026-03-09"}[kind]
    assert client.post("/matches/1/corrections", json=edit | {"details": {"date": "2026-02-30"}}).status_code == 422
    assert client.post("/matches/1/corrections", json=edit | {"score": [7, 0]}).status_code == 409


def test_review_beside_a_running_table_changes_the_table(serve, review):
    table = serve().misplay()
    beside = review(home=table.paths.home).client
    beside.post("/matches/1/corrections", json=NEW_ROLL).raise_for_status()
    assert table.view().state.game.entries[1].roll == Roll(4, 3)
    assert beside.get("/matches/1/match.mat").text == table.visitor().get("/matches/1/match.mat").text
    refused = beside.post("/matches/1/corrections", json=NEW_ROLL | {"index": 9})
    assert (refused.status_code, refused.json()["detail"]) == (409, "There is no such turn.")


def test_a_table_takes_edits_only_from_whoever_can_read_its_private_address(serve):
    table = serve().misplay()
    address = MatchLock(table.paths.journal, 1).holders_address()
    assert httpx.post(f"{address}x/1", json=NEW_ROLL).status_code == 404
    assert httpx.post(f"{address}/2", json=NEW_ROLL).status_code == 404
    assert table.view().state.game.entries[1].roll == Roll(4, 2)
    assert (table.paths.home / "live" / "1.address").stat().st_mode & 0o077 == 0


def test_a_table_resumes_its_own_match_after_an_older_one_was_corrected(serve):
    table = serve().misplay()
    table.loop.submit(NewMatch(light="Eva")).result(LIMIT_S)
    table.visitor().post("/matches/1/corrections", json=NEW_ROLL).raise_for_status()
    table.close()
    table.switch_on()
    assert (table.archive.number, table.view().state.light) == (2, "Eva")


def test_a_match_that_is_still_being_transcribed_is_left_alone(review, monkeypatch):
    monkeypatch.setattr(saving, "ANSWER_S", 0.2)
    served = review(played(SHORT))
    before, transcriber = served.state(), MatchLock(served.journal.path, 1)
    transcriber.acquire()
    assert "still writing this match" in served.client.post("/matches/1/corrections", json=NEW_ROLL).json()["detail"]
    transcriber.release()
    assert served.state() == before


def test_a_match_that_does_not_exist_has_no_downloads(two_games):
    answer = two_games.client.get("/matches/7")
    assert answer.status_code == 404 and "match.mat" not in answer.text


def test_a_video_that_no_browser_plays_is_served_as_h264_clips(review, tmp_path):
    film = counting_film(tmp_path / "camera.avi", "mjpeg", range(100))
    served = review(played(SHORT, sources=(SourceFile(str(film)), SourceFile("/gone/second.mp4", 10.0))))
    first, second = served.client.get("/matches/1/video").json()
    assert (first["as_it_is"], first["duration"], first["frame_s"]) == (False, 10, pytest.approx(0.1))
    assert (second["found"], second["name"]) == (False, "second.mp4")
    with av.open(io.BytesIO(served.client.get("/matches/1/video/0/clips/1").content)) as clip:
        assert clip.streams.video[0].codec.name == "h264"
        frames = [(round(frame.time, 1), number_shown(frame.to_ndarray(format="gray"))) for frame in clip.decode()]
    assert frames == [(round(step / 10, 1), 80 + step) for step in range(20)]
    for missing in ("0", "0/clips/2", "1", "1/clips/0", "2"):
        assert served.client.get(f"/matches/1/video/{missing}").status_code == 404
    assert httpx.get(f"{served.site.watch_url}matches/1/video/0/clips/1").status_code == 403


def test_an_xg_file_is_imported_with_its_findings_and_opens_in_the_editor(review):
    served, record = review(), replay_text(WHOLE.replace("65: 24/13", "65: 24/18").replace("????", "13/6")).record
    answer = served.client.post("/drop?name=final.xg", content=xg_file(records_of(record))).json()
    assert [line.split(":")[0] for line in answer["findings"]] == ["Illegal in game 1, turn 9"]
    entries = served.client.get(f"{answer['link']}/record").json()["games"][0]["entries"]
    assert [entry["index"] + 1 for entry in entries if entry.get("illegal")] == [9]
