"""The manual's links lead somewhere, the README reaches every page, and the examples are true."""

import re
import tomllib
from pathlib import Path

from controller.devices.settings import DeviceSettings
from controller.rules import Roll
from controller.table.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "hardware.md", *MANUAL]


def links(page):
    """Each link within the repository, as a file and the heading in it, if any."""
    for target, heading in re.findall(r"\]\((?![a-z]+:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")):
        yield (page.parent / target).resolve() if target else page, heading


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = [
        f"{page.relative_to(ROOT)}: {target.name}#{heading}"
        for page in PAGES
        for target, heading in links(page)
        if not target.exists() or (heading and heading not in headings(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(MANUAL) - {target for target, _ in links(ROOT / "README.md")} == set()


def test_the_manual_shows_every_setting_with_its_default():
    shown = tomllib.loads(
        re.findall(r"(?s)```toml(.*?)```", (ROOT / "docs/builder/settings.md").read_text("utf-8"))[-1]
    )
    elsewhere = {"version", "hall", *DeviceSettings.model_fields}
    defaults = Settings().model_dump(mode="json", exclude=elsewhere)
    defaults["match"]["length"] = Settings().terms.length
    del defaults["tournament"]["director_credential"]
    assert shown == defaults


def test_the_manuals_python_runs():
    [example] = [code for page in PAGES for code in re.findall(r"(?s)```python(.*?)```", page.read_text("utf-8"))]
    exec(example, names := {})
    assert names["at"].roll == Roll(6, 5)
