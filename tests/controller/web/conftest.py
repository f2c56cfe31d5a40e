import pytest

from tests.controller.web.served import LIMIT_S, Served

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture
def serve(tmp_path_factory):
    tables = []

    def start(settings=None):
        tables.append(Served(tmp_path_factory.mktemp("table"), settings))
        return tables[-1]

    yield start
    for table in tables:
        table.close()


@pytest.fixture(scope="package")
def browser(program):
    from playwright.sync_api import expect, sync_playwright

    path = program("chromium")
    expect.set_options(timeout=LIMIT_S * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a page as a new visitor. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_page(url, size=(1280, 900), **device):
        viewport = dict(zip(("width", "height"), size, strict=True))
        contexts.append(browser.new_context(viewport=viewport, reduced_motion="reduce", **device))
        page = contexts[-1].new_page()
        page.set_default_timeout(LIMIT_S * 1000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
