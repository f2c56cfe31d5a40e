import json
import re

from controller.feedback.buttons import Button
from controller.feedback.view import Role
from controller.match.orders import Resign
from controller.match.transcript import as_json
from controller.table import orders
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.served import CREDENTIAL, LIMIT_S, tournament
from tests.rigs.waiting import wait_until


def events(response):
    lines = filter(None, response.iter_lines())
    return ((name.removeprefix("event: "), json.loads(next(lines).removeprefix("data: "))) for name in lines)


def test_the_feed_is_the_transcript_and_follows_the_match(serve):
    table = serve(tournament())
    anyone = table.visitor(Role.SPECTATOR)
    with anyone.stream("GET", "/api/v1/events") as response:
        table.misplay()
        last = next(data for _, data in events(response) if data["games"] and len(data["games"][0]["turns"]) == 2)
    assert last == anyone.get("/api/v1/match").json()
    assert last.items() >= json.loads(json.dumps(as_json(table.view().state))).items()
    assert (last["version"], last["on_roll"], last["games"][0]["turns"][1]["illegal"]) == (1, "light", "stood")
    assert anyone.post("/api/v1/match").status_code == 405


def test_the_clock_is_an_event_of_its_own_for_those_who_ask(serve):
    table = serve(tournament(clock={"enabled": True}))
    with table.visitor(Role.SPECTATOR).stream("GET", "/api/v1/events?clock=yes") as response:
        first, second = next(heard := events(response)), next(heard)
    assert first[0] == "message"
    assert second == ("clock", {"light": 840, "dark": 840, "delay": 12, "turn": None, "running": False})


def test_the_last_position_stays_up_when_a_match_ends(serve):
    table = serve(tournament(match={"length": 1})).open()
    last = list(table.view().state.position.light)
    table.loop.submit(Resign(DARK), Role.DIRECTOR).result(LIMIT_S)
    anyone = table.visitor(Role.SPECTATOR)
    match = wait_until(lambda: (match := anyone.get("/api/v1/match").json())["over"] and match)
    assert match["winner"] == LIGHT
    assert match["position"]["light"] == table.shown(anyone, Role.SPECTATOR)["table"]["board"]["light"] == last


def test_the_overlay_fits_long_names_with_pips_and_the_directors_chances(serve, visit, program):
    from playwright.sync_api import expect

    program("gnubg")
    table = serve(tournament(clock={"enabled": True}))
    table.loop.submit(orders.NewMatch(light="W" * 40, dark="M" * 40), Role.DIRECTOR).result(LIMIT_S)
    table.wait(3)
    table.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    table.press(Button.BOTTOM)
    table.wait()
    assert table.visitor().get("/overlay/chances").status_code == 403
    page = visit(f"{table.site.watch_url}overlay?pips=yes&chances=yes", (420, 640))
    page.get_by_label("The director's credential").fill(CREDENTIAL)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".player").last).to_contain_text(re.compile("163 pips5[3-7]%"))
    for address, width in (("overlay?pips=yes", 420), ("watch", 360)):
        page = visit(table.site.watch_url + address, (width, 640))
        for points in (page.locator(".points").nth(0), page.locator(".points").nth(1)):
            box = points.bounding_box()
            assert box["x"] + box["width"] <= width
