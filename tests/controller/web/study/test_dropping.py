"""What becomes of dropped files, and of the transcription of a video."""

import os
import shutil
import socket
from pathlib import Path
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest

from controller.feedback.language import LANGUAGES
from controller.transcribing.inbox import background, inbox
from controller.web import site as site_module
from controller.web.serving.visitors import LANGUAGE_COOKIE
from tests.controller.progress.stored import BLUNDERS
from tests.controller.web.editor.films import counting_film
from tests.rigs.waiting import wait_until

DETAILS = {"length": 5, "light": "Ann", "dark": "Bob"}


def drop(site, name, content):
    return site.client.post("/drop", params={"name": name}, content=content)


def videos(site):
    return site.client.get("/videos").raise_for_status().json()["videos"]


def order(site, video, name, body=None):
    return site.client.post(f"/videos/{video['id']}/{name}", json=body)


def uploads(site):
    return sorted(path.name for path in (site.journal.path.parent / "videos").glob("*/*/*"))


def test_a_file_is_known_by_what_it_holds_and_its_name_leads_nowhere(site, film, photograph):
    files = {"image": photograph, "../../../escaped": film, "match.txt": BLUNDERS}
    kinds = [drop(site, name, path.read_bytes()).json()["kind"] for name, path in files.items()]
    assert (kinds, uploads(site)) == (["position", "video", "match"], ["_.._.._escaped"])


BLANK = cv2.imencode(".jpg", np.full((480, 640, 3), 90, np.uint8))[1].tobytes()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cat.jpg", BLANK, "shows no backgammon board"),
        ("cut.jpg", BLANK[:700], "is cut short"),
        ("cut.mp4", b"\0\0\0\x18ftypmp42" + bytes(99), "cannot be played"),
        ("empty.mat", b"", "it is empty"),
        ("match.zip", b"PK\x03\x04", "it is a compressed file"),
        ("notes.txt", b"shopping list", "it is not a match"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_of_no_use_is_refused_in_each_language_and_not_kept(site, name, content, cause):
    said = []
    for code in LANGUAGES:
        site.client.cookies.set(LANGUAGE_COOKIE, code)
        refused = drop(site, name, content)
        assert refused.status_code == 422 and name in refused.json()["detail"]
        said.append(refused.json()["detail"])
    assert [cause in words for words in said] == [True, False, False, False] and uploads(site) == []


def test_a_video_is_refused_before_it_is_sent_if_it_is_too_large_or_the_disk_too_full(site, monkeypatch):
    def asked(size):
        answer = site.client.get("/drop/room", params={"name": "final.mov", "size": size})
        return answer.status_code, (answer.json() or {}).get("detail")

    monkeypatch.setattr(inbox.shutil, "disk_usage", lambda _: SimpleNamespace(free=12 * 10**9 + inbox.SPARE_BYTES))
    assert asked(10 * 10**9) == (200, None)
    assert asked(13 * 10**9) == (507, "final.mov needs 13 GB, and the disk has room for 12 GB. Delete a video first.")
    assert asked(51 * 10**9) == (413, "final.mov has 51 GB, and a file may have 50 GB.")

    url, cookie = httpx.URL(site.site.watch_url), site.client.build_request("GET", "/").headers["cookie"]
    with socket.create_connection((url.host, url.port)) as phone:
        head = f"POST /drop?name=a.mov HTTP/1.1\r\nHost: {url.netloc.decode()}\r\nCookie: {cookie}\r\n"
        phone.sendall(f"{head}Content-Length: {10**10}\r\n\r\n".encode() + bytes(5 << 20))
        wait_until(lambda: uploads(site))
        assert asked(10 * 10**9)[0] == 507, "the room that an upload will need is not promised twice"
    wait_until(lambda: asked(10 * 10**9)[0] == 200 and not uploads(site))


def test_what_an_upload_left_when_the_power_failed_is_cleared_away(site):
    (left := site.journal.path.parent / "videos" / ("a" * 12) / ("a" * 12)).mkdir(parents=True)
    (left / "half.mov").write_bytes(b"half")
    drop(site, "a.mat", BLUNDERS.read_bytes())
    assert uploads(site) == ["half.mov"], "another program may be receiving it"
    for path in (left / "half.mov", left, left.parent):
        os.utime(path, (0, 0))
    drop(site, "a.mat", BLUNDERS.read_bytes())
    assert uploads(site) == []


def workers():
    mine = (pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split())
    return [int(pid) for pid in mine if b"inbox.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def test_a_transcription_runs_at_the_lowest_priority_can_be_cancelled_and_goes_on(site, film):
    drop(site, film.name, film.read_bytes())
    (video,) = videos(site)
    order(site, video, "start", DETAILS).raise_for_status()
    assert order(site, video, "start", DETAILS).status_code == 409
    (worker,) = wait_until(workers)
    wait_until(lambda: os.getpriority(os.PRIO_PROCESS, worker) == background.NICENESS)
    assert os.getsid(worker) == os.getsid(0)
    order(site, video, "cancel").raise_for_status()
    wait_until(lambda: not Path(f"/proc/{worker}").exists())
    assert videos(site)[0]["stage"] == "cancelled"

    order(site, video, "start", DETAILS).raise_for_status()
    wait_until(lambda: videos(site)[0]["stage"] == "done", 180)
    assert videos(site)[0]["match"]["turns"] == 4 and len(site.journal.matches()) == 1


def test_two_files_become_one_recording_and_one_with_no_board_says_so(site, tmp_path):
    film = counting_film(tmp_path / "a.mp4", "libx264", range(3)).read_bytes()
    for name in ("GH01.MP4", "GH02.MP4"):
        drop(site, name, film).raise_for_status()
    second, first = videos(site)
    order(site, first, "join", {"video": second["id"]}).raise_for_status()
    (video,) = videos(site)
    assert (video["name"], video["duration"], video["outline"]) == ("GH01.MP4 + GH02.MP4", 0.6, None)
    order(site, video, "start", DETAILS).raise_for_status()
    assert "No backgammon board was found" in wait_until(lambda: videos(site)[0]["failure"])
    order(site, video, "delete").raise_for_status()
    assert (uploads(site), order(site, video, "delete").status_code) == ([], 404)


def test_a_video_that_is_used_where_it_lies_is_never_deleted(site, film, tmp_path):
    own = Path(shutil.copy(film, tmp_path))
    inbox.Inbox(site.paths).add(own)
    (video,) = videos(site)
    order(site, video, "delete").raise_for_status()
    assert (video["size"], videos(site), own.exists()) == (None, [], True)


def test_a_phone_is_let_in_only_when_that_is_asked_for_and_needs_the_token(site, monkeypatch):
    monkeypatch.setattr(site_module, "reached_at", lambda _: "127.0.0.2")
    assert site.client.post("/home/phone").json() is None
    link = site.client.post("/home/phone?letting_in=true").json()["link"]
    with httpx.Client(base_url=link.partition("/home")[0], follow_redirects=True) as phone:
        assert link.startswith("http://127.0.0.2:")
        assert phone.post("/drop?name=a.mat", content=BLUNDERS.read_bytes()).status_code == 403
        assert "Drop a video" in phone.get(link).text
        assert phone.post("/drop?name=a.mat", content=BLUNDERS.read_bytes()).json()["link"] == "/matches/1"
