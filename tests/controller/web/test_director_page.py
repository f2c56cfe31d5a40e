"""The director's dialogs, in a real browser."""

import re

from controller.feedback.buttons import Button
from controller.feedback.view import Role
from controller.rules import Score
from tests.controller.table.players import DARK, LIGHT
from tests.controller.web.served import CREDENTIAL, tournament


def clocked_turn(table, side, *play, **how):
    table.turn(side, *play, **how)
    table.press(Button.BOTTOM if side is LIGHT else Button.TOP)
    table.wait(2)


def test_the_dialogs_do_what_they_say(serve, visit):
    from playwright.sync_api import expect

    def press(words):
        page.get_by_role("button", name=words, exact=True).last.click()

    settings = tournament("silent", clock={"enabled": True, "seconds_per_point": 6, "delay_s": 0})
    settings["tournament"]["starting_score"] = (1, 0)
    table = serve(settings)
    page = visit(f"{table.site.watch_url}director")
    page.get_by_label("The director's credential").fill(CREDENTIAL)
    press("Sign in")

    press("New match")
    expect(page.get_by_label("Light starts with")).to_have_value("1")
    page.get_by_label("Light starts with").fill("0")
    press("Start")
    expect(page.locator("dialog")).to_have_count(0)
    assert table.view().state.match.score == Score(0, 0)

    table.wait(3)
    clocked_turn(table, LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    clocked_turn(table, DARK, (4, 2), (8, 4), (6, 3))
    page.locator("#alerts button").click()
    expect(page.locator("dialog")).to_contain_text("turn 2")
    clocked_turn(table, LIGHT, (6, 5), (24, 13))
    press("Make a ruling")
    page.locator("[name=ruling]").select_option("replay")
    press("Record the ruling")
    expect(page.locator("dialog .error")).to_have_text("The record has changed meanwhile. Look again.")
    press("Cancel")

    table.wait(42)
    page.get_by_role("button", name="Dark is out of time.").click()
    press("Make a ruling")
    expect(page.locator("[name=ruling]")).to_have_value("forfeit")
    expect(page.locator("[name=side]")).to_have_value("dark")
    press("Record the ruling")
    expect(page.locator("dialog").last).to_contain_text("Light wins the match by forfeit.")
    assert not table.view().state.over
    press("End the match")
    expect(page.locator("#rulings")).to_have_text("Ruling: Dark forfeits the match.")
    assert len(table.view(Role.DIRECTOR).state.game.entries) == 3
    assert "Light wins the match by forfeit." in table.visitor(Role.DIRECTOR).get("/matches").text


def signed_in(table, visit):
    page = visit(f"{table.site.watch_url}director")
    page.get_by_label("The director's credential").fill(CREDENTIAL)
    page.get_by_role("button", name="Sign in").click()
    return page, lambda words: page.get_by_role("button", name=words, exact=True).last.click()


def test_an_alert_that_is_opened_late_and_a_question_that_is_left_open(serve, visit):
    from playwright.sync_api import expect

    table = serve(tournament("silent", clock={"enabled": True}, match={"length": 1}))
    page, press = signed_in(table, visit)
    dialog, ruling = page.locator("dialog").last, page.locator("[name=ruling]")
    clocked_turn(table, LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    clocked_turn(table, DARK, (4, 2), (8, 4), (6, 3))
    clocked_turn(table, LIGHT, (6, 5), (24, 13))
    expect(page.locator("#turns li")).to_have_count(3)
    expect(page.locator("#alerts time")).to_have_text(re.compile(r"\d:\d\d:\d\d"))
    expect(visit(f"{table.site.watch_url}overlay").locator("#behind")).to_be_visible()

    press("Make a ruling")
    expect(dialog.locator("p").first).to_contain_text("Dark 42")
    expect(ruling).to_have_value("stands")
    ruling.select_option("rewind")
    page.get_by_label("Note for the record").fill("Seen late.")
    press("Record the ruling")
    expect(dialog).to_contain_text("2 turns are taken back.")
    clocked_turn(table, DARK, (2, 1), (13, 11), (24, 23))
    expect(page.locator("#turns li")).to_have_count(4)
    press("Go back")
    expect(page.locator("dialog .error")).to_have_text(["The record has changed meanwhile. Look again."])
    ruling.select_option("stands")
    press("Record the ruling")
    expect(page.locator("#rulings")).to_have_text("Ruling: the play by Dark stands. Seen late.")
    assert len(table.view(Role.DIRECTOR).state.game.entries) == 4

    press("Stop the clock")
    press("Make a ruling")
    ruling.select_option("clock")
    page.locator("[name=side]").select_option("dark")
    press("Record the ruling")
    expect(page.locator("#banner")).to_contain_text("The clock is stopped.")
    press("Resume")
    expect(page.locator(".clock.ticking")).to_be_visible()

    press("Resign")
    press("Resign")
    press("End the match")
    expect(page.locator("#headline")).to_have_text("Match over")
    press("Make a ruling")
    ruling.select_option("score")
    page.locator("[name=dark]").fill("0")
    press("Record the ruling")
    expect(dialog).to_contain_text("This result is withdrawn: Dark wins the match.")
    press("Reopen the match")
    expect(page.locator("dialog")).to_have_count(0)
    press("Undo")
    expect(dialog).to_contain_text("End the match?")
    table.sweep()
    clocked_turn(table, LIGHT, (3, 1), (8, 5), (6, 5), opening=True)
    press("End the match")
    expect(page.locator("#toast")).to_have_text("The record has changed meanwhile. Look again.")
    assert [len(game.entries) for game in table.view(Role.DIRECTOR).state.games] == [4, 1]
