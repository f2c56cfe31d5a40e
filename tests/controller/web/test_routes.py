import pytest

from controller.feedback.view import Role, Trouble
from controller.formats import replay_text
from controller.rules import OPENING, Roll
from controller.table.orders import ReportCamera
from controller.table.visibility import BEAT_S
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.served import tournament
from tests.rigs.waiting import wait_until

RECORD = ["", "/1", "/1/record", "/current/record", "/1/games/0/entries/1", "/1/match.mat", "/1/match.html", "/1/log"]
KEEPERS_ONLY = ["/camera", "/camera/reading.jpg", "/camera/finding", "/coach", *(f"/matches{path}" for path in RECORD)]


def order(client, do, **details):
    return client.post("/orders", json={"do": do, **details})


def test_watching_is_free_and_everything_else_needs_the_token(serve):
    table = serve().open()
    stranger, player = table.visitor(Role.SPECTATOR), table.visitor()
    picture = player.get("/matches/1/games/0/entries/0").json()["figures"][0]["url"]
    assert [stranger.get(path).status_code for path in ("/", "/watch", "/overlay")] == [200] * 3
    wait_until(lambda: len(table.shown(stranger, Role.SPECTATOR)["turns"]["entries"]) == 2)
    for path in [*KEEPERS_ONLY, "/camera/picture.jpg", picture]:
        assert (path, stranger.get(path).status_code, player.get(path).status_code) == (path, 403, 200)
    assert stranger.get("/events/player").status_code == 403
    assert order(stranger, "undo").status_code == 403
    assert stranger.post("/camera/corners", json={"corners": None}).status_code == 403
    assert len(table.view().state.game.entries) == 2


def test_the_token_is_on_the_display_but_on_no_page_and_a_wrong_one_opens_nothing(serve):
    table = serve()
    stranger = table.visitor(Role.SPECTATOR)
    assert table.view().link == table.site.control_url
    assert table.site.token not in stranger.get("/").text + str(table.shown(stranger, Role.SPECTATOR))
    stranger.get("/?token=wrong")
    assert order(stranger, "pause").status_code == 403


def test_a_refused_order_is_answered_in_the_visitors_words(serve):
    player = serve().visitor()
    answer = order(player, "take")
    assert (answer.status_code, answer.json()["detail"]) == (409, "No double is on offer.")


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ({"do": "set-dice", "roll": [7, 1]}, "The roll: Give at most 6."),
        ({"do": "new-match", "light": "x" * 41}, "Light: Use at most 40 characters."),
        ({"do": "new-match", "xgid": "XGID=nonsense"}, "XGID"),
        ({"do": "set-position", "position": {"light": [1], "dark": []}}, "No game can reach that position."),
        ({"do": "new-match", "length": 100}, "The length must be a whole number up to 99."),
        ({"do": "rule", "ruling": "clock", "seconds": 99999}, "Seconds to add: Give at most 14400."),
        ({"do": "fly"}, "That cannot be used."),
    ],
)
def test_a_malformed_order_names_what_is_wrong(serve, message, named):
    answer = serve().visitor().post("/orders", json=message)
    assert answer.status_code == 422 and named in answer.json()["detail"]


def test_a_match_starts_from_an_xgid_with_names_on_one_line(serve):
    table = serve()
    xgid = " XGID=-b----E-C---eE---c-e----B-:1:1:-1:52:2:3:0:7:10\n"
    assert order(table.visitor(), "new-match", light=" A\nB\x1b", dark="Žofie", xgid=xgid).is_success
    state = table.view().state
    assert (state.light, state.dark, state.on_roll, state.roll) == ("A B", "Žofie", DARK, Roll(5, 2))
    assert (state.match.terms.length, tuple(state.match.score), state.match.cube.value) == (7, (2, 3), 2)


def test_a_new_match_has_the_terms_of_the_settings_unless_it_names_others(serve):
    table = serve({"match": {"length": 5}})
    player = table.visitor()
    assert order(player, "new-match", length=3, cube=False).is_success
    shown = wait_until(lambda: (now := table.shown(player)["table"])["terms"]["length"] == 3 and now)
    assert (shown["usual_terms"]["length"], shown["usual_terms"]["cube"]) == (5, False)
    assert order(player, "new-match").is_success and table.view().state.match.terms.length == 5


def test_a_stored_match_is_corrected_and_exported_again(serve):
    table = serve().misplay()
    player = table.visitor()
    correction = {"do": "correct-turn", "game": 0, "index": 1, "roll": [4, 3]}
    order(player, "new-match")
    assert player.post("/matches/1/corrections", json=correction).is_success
    replay = replay_text(player.get("/matches/1/match.mat").text)
    assert not replay.illegal and replay.record.games[0].actions[1].roll == Roll(4, 3)
    assert player.post("/matches/1/corrections", json=correction | {"index": 9}).status_code == 409
    assert player.get("/matches/7/record").status_code == player.get("/matches/1/games/0/entries/9").status_code == 404


def test_a_dead_camera_has_no_picture_and_is_announced(serve):
    table = serve()
    player = table.visitor()
    table.loop.submit(ReportCamera(Trouble.CAMERA_DEAD), Role.DIRECTOR).result()
    assert player.get("/camera/picture.jpg").status_code == 204
    wait_until(lambda: table.shown(player)["table"]["caption"]["headline"] == "No camera")


def test_corners_that_cross_are_refused(serve):
    crossed = [[0.1, 0.1], [0.9, 0.9], [0.9, 0.1], [0.1, 0.9]]
    assert serve().visitor().post("/camera/corners", json={"corners": crossed}).status_code == 422


def test_in_a_tournament_players_may_only_pause_and_call_the_director(serve):
    table = serve(tournament()).misplay()
    player, director = table.visitor(), table.visitor(Role.DIRECTOR)
    for path in [*KEEPERS_ONLY, "/director"]:
        assert (path, player.get(path).status_code, director.get(path).status_code) == (path, 403, 200)
    assert player.get("/events/director").status_code == 403
    for do in ("undo", "hint", "accept-board", "end-turn", "new-match", "mark-seen"):
        assert order(player, do).status_code == 403
    assert order(player, "rule", ruling="stands").status_code == 403
    assert all(order(player, do).is_success for do in ("pause", "resume", "call-director"))
    assert table.view().director_called
    director.post("/director/sign-out")
    assert director.get("/director").status_code == 403


def test_a_tournament_page_has_no_aids(serve):
    table = serve(tournament(coach={"pip_counts": True}))
    table.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    table.throw(DARK, 4, 2)
    player = table.visitor()
    shown = wait_until(lambda: (now := table.shown(player)["table"])["board"]["dice"] == [4, 2] and now)
    assert not any([shown["plays"], shown["pips"], shown["board"]["arrows"], *shown["aids"].values()])


def test_without_a_chosen_credential_one_is_made_and_never_shown(serve, capfd):
    table = serve({"tournament": {"enabled": True}})
    visitor, credential = table.visitor(), table.paths.director_credential.read_text()
    assert credential not in visitor.get("/director").text + str(table.view(Role.DIRECTOR)) + str(capfd.readouterr())
    assert visitor.post("/director/sign-in", json={"credential": table.site.token}).status_code == 403
    assert visitor.post("/director/sign-in", json={"credential": credential}).is_success


def test_a_silent_table_answers_every_route_alike_after_a_legal_play_and_an_illegal_one(serve):
    def everything_public(table):
        answers = []
        for role in (Role.SPECTATOR, Role.PLAYER):
            client = table.visitor(role)
            shown = wait_until(lambda: (now := table.shown(client, role))["turns"]["entries"] and now)  # noqa: B023
            pages = ["/", "/watch", "/overlay", "/api/v1/match", "/director", "/camera/picture.jpg", *KEEPERS_ONLY]
            answers += [shown, *((answer.status_code, answer.content) for answer in map(client.get, pages))]
            answers += [order(client, do).text for do in ("end-turn", "undo", "accept-board", "double")]
        return answers

    legal, illegal = serve(tournament("silent")).open(), serve(tournament("silent")).misplay()
    for table in (legal, illegal):
        table.throw(LIGHT, 2, 1)
        table.wait(2 * BEAT_S)
    assert everything_public(legal) == everything_public(illegal)
    director = illegal.visitor(Role.DIRECTOR)
    alerts = wait_until(lambda: illegal.shown(director, Role.DIRECTOR)["alerts"]["alerts"])
    assert [alert["concern"] for alert in alerts] == ["illegal"]
    assert "llegal" not in str(illegal.shown(director, Role.SPECTATOR)), "the director may stream the spectators' view"


def test_undo_takes_the_play_back(serve):
    table = serve()
    table.turn(LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    assert order(table.visitor(), "undo").is_success
    assert table.view().state.position == OPENING
