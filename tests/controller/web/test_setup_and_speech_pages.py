from playwright.sync_api import expect

from controller.table.settings_file import load_settings
from tests.rigs.playing import free_port, playing

RECORD_SPEECH = """
window.heard = [];
speechSynthesis.speak = (utterance) => heard.push(`${utterance.lang}: ${utterance.text}`);
"""


def test_settings_are_checked_saved_and_applied_from_a_phone(visit, tmp_path):
    with playing(tmp_path, "--camera=phone", f"--port={free_port()}") as terminal:
        page = visit(terminal.says(r"http://\S+token=\S+"), (390, 760))
        page.get_by_role("link", name="Set-up").click()
        assert page.locator("#phone-link").get_attribute("href") == terminal.says(r"https://\S+")
        page.get_by_label("Brightness").fill("99")
        page.get_by_label("Points to win").fill("5")
        page.get_by_role("button", name="Save and restart").click()
        expect(page.locator("#settings .error")).to_have_text("Brightness, 1 to 31: Give at most 31.")
        assert not (tmp_path / "settings.toml").exists()
        page.get_by_label("Brightness").fill("9")
        with page.expect_navigation():
            page.get_by_role("button", name="Save and restart").click()
        terminal.says("Match to 5")
        expect(page.get_by_label("Brightness")).to_have_value("9")
    assert load_settings(tmp_path / "settings.toml").model_fields_set == {"version", "match", "leds"}


def test_the_page_speaks_only_once_it_is_asked_to(serve, visit):
    table = serve()
    page = visit(table.site.control_url)
    page.evaluate(f"() => {{ {RECORD_SPEECH} }}")
    table.open()
    expect(page.locator("#headline")).to_contain_text("Light to roll")
    assert page.evaluate("heard") == []
    page.get_by_role("button", name="Speak").click()
    table.throw(table.view().progress.side, 6, 3)
    expect(page.locator("#headline")).to_contain_text("Light to play")
    assert page.evaluate("heard") == ["en: The table will speak.", "en: Light rolls 6 and 3."]
