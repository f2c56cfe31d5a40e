import re
import tomllib

import pytest

from controller.feedback.view import Aids
from controller.library.paths import find_paths
from controller.table.settings import Settings
from controller.table.settings_file import SettingsError, load_settings

CLEAN = 'version = 1\nlanguage = "cs"\n[match]\nlength = 5\nlight = "Žofie"\n[tournament]\nalerts = "at-once"\n'


@pytest.fixture
def loaded(tmp_path):
    def load(content, **more):
        path = tmp_path / "settings.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(path, **more)

    return load


def test_with_no_file_the_defaults_suit_a_home(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMMONEYE_HOME", str(tmp_path))
    settings = load_settings()
    assert find_paths().settings == tmp_path / "settings.toml"
    assert settings.terms.money and not settings.clock.enabled and not settings.options.right_half_only
    assert settings.web.host == "127.0.0.1"


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("[match]", "\n\n  [Match]  ").replace("length =", "LENGTH="),
        CLEAN.replace('"cs"', '"CS"').replace("at-once", "At once").replace("= 5", '= "5"'),
        CLEAN.replace("version = 1", "# Table 3"),
        CLEAN.replace(" ", "\u00a0"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(loaded, variant):
    settings = loaded(variant)
    assert (settings.language, settings.match.length, settings.match.light) == ("cs", 5, "Žofie")
    assert settings == loaded(CLEAN)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        pytest.param(f"[match]\nlength = {'9' * 5000}", "in the value of length", id="long-number"),
        pytest.param(f"version = 0x{'f' * 5000}", "version is far too large", id="long-hexadecimal"),
        ("[match]\nlenght = 5", "match.lenght is not a setting (did you mean length under [match]?)"),
        ("length = 5", "did you mean length under [match]?"),
        ("[match]\nlanguage = 'da'", "did you mean language above the first section?"),
        ("[match]\nlength = -1", "match.length: should be greater than or equal to 0"),
        ("[match]\nlight = Ann", "line 2 col 8, in the value of light"),
        ("[match]\nlength = 5\nLength = 7", "length is given twice"),
        ("[match]\nlight = \u201cAnn\u201d", "straight quotes"),
        ("[tournament]\ndirector_credential = 1234", "director_credential: should have at least 8 characters"),
        ("clock = true", "clock is a section"),
        ("[tournament]\nalerts = 'quiet'", "tournament.alerts: should be 'at-once' or 'silent'"),
        ("[tournament]\nenabled = true\nstarting_score = [7, 0]", "tournament.starting_score must be below"),
        ("[buttons]\nundo = 5", "buttons.undo is GPIO5, and so is buttons.top"),
        ("version = 2", "reads version 1"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        ("#" * 200_000, "larger than"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_and_the_key(loaded, content, words):
    with pytest.raises(SettingsError, match=r"settings\.toml") as error:
        loaded(content)
    assert words in str(error.value)


def test_a_name_or_secret_of_digits_needs_no_quotes(loaded):
    settings = loaded("[table]\nname = 7\n[tournament]\ndirector_credential = 12345678")
    assert (settings.table.name, settings.tournament.director_credential.get_secret_value()) == ("7", "12345678")


@pytest.mark.parametrize("value", ['"hunter2"', "hunter2hunter2", '"hunter2hunter2'])
def test_a_faulty_credential_is_not_repeated(loaded, value):
    with pytest.raises(SettingsError) as error:
        loaded(f"[tournament]\ndirector_credential = {value}\n")
    assert "hunter2" not in str(error.value)


def test_the_event_file_lies_under_the_tables_own_and_flags_over_both(loaded, tmp_path):
    event = (
        "[match]\nlength = 9\ncrawford = false\n[tournament]\nenabled = true\nalerts = 'silent'\n[clock]\ndelay_s = 8"
    )
    (tmp_path / "event.toml").write_text(event)
    settings = loaded(
        "[tournament]\nevent_file = 'event.toml'\n[clock]\ndelay_s = 10", overrides={"match": {"length": 3}}
    )
    assert (settings.silent, settings.match.crawford, settings.clock.delay_s, settings.terms.length) == (
        True,
        False,
        10,
        3,
    )


def test_a_mistake_in_the_event_file_names_that_file(loaded, tmp_path):
    (tmp_path / "event.toml").write_text("[clock]\ndelay = 8")
    with pytest.raises(SettingsError, match=r"event\.toml: clock\.delay is not a setting"):
        loaded("[tournament]\nevent_file = 'event.toml'")


def test_the_manual_names_every_key_and_its_examples_load(loaded, pytestconfig, tmp_path):
    docs = pytestconfig.rootpath / "docs"
    manual = (docs / "builder/settings.md").read_text()
    sections = ("table", "match", "tournament", "clock", "coach", "storage", "programs", "web")
    defaults = Settings().model_dump(mode="json", include=set(sections) | {"language"})
    defaults["match"]["length"] = Settings().terms.length
    del defaults["tournament"]["director_credential"]
    assert tomllib.loads(re.findall(r"(?s)```toml(.*?)```", manual)[-1]) == defaults
    assert set(re.findall(r"\w+", (docs / "director/hall.md").read_text())) >= {key for key, _ in Settings().hall}
    (tmp_path / "event.toml").touch()
    examples = re.findall(r"```toml\n(.*?)```", manual + (docs / "director/tournaments.md").read_text(), re.DOTALL)
    assert [loaded(example).silent for example in examples] == [False, False, True]


def test_a_tournament_has_no_aids_whatever_the_coach_says():
    assert Settings(tournament={"enabled": True}, coach={"pip_counts": True}).aids == Aids()


def test_an_event_file_may_not_name_a_program_to_run(loaded, tmp_path):
    (tmp_path / "event.toml").write_text("[programs]\ngnubg = 'anything'")
    with pytest.raises(SettingsError, match=r"event\.toml: \[programs\] belongs in each computer's own"):
        loaded("[tournament]\nevent_file = 'event.toml'")


@pytest.mark.parametrize("path", [r"C:\Program Files\gnubg", r"D:\backgammon\tools"])
def test_a_windows_path_in_double_quotes_is_explained(loaded, path):
    with pytest.raises(SettingsError, match="single quotes"):
        loaded(f'[programs]\ngnubg = "{path}"')
    assert loaded(f"[programs]\ngnubg = '{path}'").programs.gnubg == path
