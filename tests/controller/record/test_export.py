import base64
import re
from datetime import datetime
from html.parser import HTMLParser

import numpy as np
import pytest

from controller.formats import replay_text
from controller.match.events import MatchClosed, MatchStarted
from controller.record.evidence import jpeg
from controller.record.export import ExportError, render, save
from controller.rules import Side
from tests.controller.record.happenings import eventful_match
from vision.frame import Frame

PICTURE = jpeg(np.zeros((720, 1280, 3), np.uint8), 1280, 80)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.words = [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]


@pytest.mark.parametrize("suffix", [".mat", ".SGF"])
def test_a_match_file_holds_what_finally_stood(suffix):
    replay = replay_text(render(suffix, eventful_match(), datetime(2026, 3, 9, 19, 30)))
    assert (replay.score, replay.illegal, len(replay.record.games[0].actions)) == ((3, 0), (), 6)
    assert re.fullmatch("2026.03.09", dict(replay.record.tags)["EventDate"])


@pytest.mark.parametrize("suffix", [".mat", ".sgf"])
def test_a_match_with_no_play_yet_is_still_a_match_file(suffix):
    assert replay_text(render(suffix, eventful_match()[:1])).record.terms.length == 3


def test_a_forfeit_is_named_in_the_mat_file():
    assert '[Result "Bob wins the match by forfeit."]' in render(
        ".mat", [*eventful_match()[:3], MatchClosed(9, Side.DARK)]
    )


def test_the_report_tells_everything_in_order():
    story = Page(render(".html", eventful_match())).text.partition("Game 1 0–0")[2]  # noqa: RUF001
    said = [
        "0:03 22: The opening roll is a tie.",
        "0:10 Ann 31: 8/5 6/5 Legal.",
        "Bob 42: 8/4 6/4 Illegal play, corrected. Wrong distance",
        "First played as 8/4 6/3.",
        "0:40 Ruling: the turn is played again. Both players agree",
        "Unsure of the dice. The dice looked like 64.",
        "Taken back. Bob 21: 13/9 - Illegal play.",
        "Hidden checkers were inferred.",
        "Bob takes. Legal. Entered or confirmed by a person.",
        "Unsure of the result.",
        "Crawford game",
        "That double is not allowed.",
        "1:03:20 Ruling: the play stands. No appeal.",
    ]
    places = [story.find(words) for words in said]
    assert -1 not in places and places == sorted(places), dict(zip(said, places, strict=True))


def test_the_report_is_self_contained_and_its_links_lead_somewhere():
    page = Page(render(".html", eventful_match(), pictures=lambda t: PICTURE))
    assert {link.removeprefix("#") for link in page.values("href")} <= set(page.values("id"))
    assert len(page.values("id")) == len(set(page.values("id")))
    widths = [Frame(0, base64.b64decode(source.partition(",")[2])).picture.shape[1] for source in page.values("src")]
    assert widths == [640, 640, 640, 1280, 1280, 1280, 1280, 1280, 1280, 640, 640, 640, 1280]


def test_names_and_notes_stay_text():
    name = '"><script>alert(1)</script>{dark}{{ 7*7 }}'
    page = Page(render(".html", eventful_match(name, name), pictures=lambda t: b"broken"))
    assert f"says {name}." in page.text and "script" not in dict(page.elements)


def test_a_match_with_no_play_has_a_report():
    assert "Light" in Page(render(".html", [MatchStarted(0)])).text


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder.mat").mkdir()
    with pytest.raises(ExportError, match=r"folder\.mat: cannot be written"):
        save(tmp_path / "folder.mat", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["folder.mat"]
